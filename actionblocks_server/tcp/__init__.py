"""The TCP API, for programs that play: `server` offers it, and `client` speaks it. Neither loads the other."""
