NOT_OUR_SERVER = "That address does not answer like an Action Blocks server."


class BenchError(Exception):
    """Its text is one line, for a person."""
