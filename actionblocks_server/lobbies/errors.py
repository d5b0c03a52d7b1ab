"""How a call is refused."""


class LobbyError(Exception):
    """A refused call, which changed nothing. Its text is for the player."""
