"""What clients are sent: the payloads, and the mapping from a match to snapshots and deltas."""
