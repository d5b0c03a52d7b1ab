"""The commands: the hub's methods, with named arguments."""

from collections.abc import Callable, Mapping
from typing import Any

from pydantic import create_model

from ..dtos.arguments import Action, Level, Number, Text
from ..lobbies import Reply, Session
from .requests import BadRequest, checked


class Command:
    def __init__(self, name: str, domain: str, method: Callable[..., object], /, **parameters: Any) -> None:
        self.name = name
        self.domain = domain
        self.method = method
        self._arguments = create_model(name, **parameters)

    def call(self, session: Session, payload: Mapping[str, Any]) -> Reply[Any]:
        return session.call(self.method, *vars(checked(self._arguments, payload)).values())


_COMMANDS = {
    command.name.lower(): command
    for command in (
        Command("CreateLobby", "lobby", Session.create_lobby, name=Text),
        Command("JoinLobby", "lobby", Session.join_lobby, code=Text, name=Text),
        Command("LeaveLobby", "lobby", Session.checked_leave_lobby),
        Command("StartGame", "lobby", Session.start_game),
        Command("HoldSeat", "lobby", Session.hold_seat),
        Command("Rejoin", "lobby", Session.rejoin, token=Text),
        Command("SetGameSpeed", "lobby", Session.set_game_speed, speed=Number),
        Command("AddBot", "lobby", Session.add_bot, level=Level),
        Command("Kick", "lobby", Session.kick, playerId=Text),
        Command("Input", "match", Session.checked_input, action=Action),
        Command("SelectTarget", "match", Session.checked_select_target, targetId=Text),
    )
}


def find_command(name: object, domain: object) -> Command:
    """As on the hub, a name may be in any case."""
    command = _COMMANDS.get(name.lower()) if isinstance(name, str) else None
    if command is None:
        raise BadRequest(f"command must be one of {', '.join(each.name for each in _COMMANDS.values())}.")
    if domain != command.domain:
        raise BadRequest(f"domain must be {command.domain} for {command.name}.")
    return command
