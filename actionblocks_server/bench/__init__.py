"""The load generator behind `actionblocks bench`. `docs/bench.md` is its manual.

It must cost less than the server that it measures, so it reads by callback and parses as little as it can.
"""
