"""The Action Blocks server."""
