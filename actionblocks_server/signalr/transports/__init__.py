"""The three ways in which bytes travel between a client and its `Connection`."""
