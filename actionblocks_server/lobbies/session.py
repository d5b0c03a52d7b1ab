"""The one way into the lobbies: everything that a client can ask for, and who may ask for it."""

import secrets
from asyncio import Future
from collections.abc import Callable
from itertools import count
from typing import TYPE_CHECKING, TypeAlias, TypeVar, TypeVarTuple

from ..dtos.arguments import Action, Level, Number, Text
from ..dtos.payloads import JoinResult, LobbyState, MatchState, PlayerState
from ..engine import InputAction, PlayerGame
from . import names
from .errors import LobbyError
from .lobby import Lobby
from .member import Member
from .runner import MatchRunner
from .seat import Seat

if TYPE_CHECKING:
    from .manager import LobbyManager

HOLD_SECONDS = 30
_SOFT_DROP = (InputAction.SOFT_DROP_START, InputAction.SOFT_DROP_STOP)

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")
Reply: TypeAlias = Result | Future[Result]


class Session:
    """One client, from connecting to disconnecting. It sits in at most one lobby at a time."""

    def __init__(self, manager: "LobbyManager", member: Member, address: str) -> None:
        self.manager = manager
        self.member = member
        self.address = address
        self.next_player_id = names.new_player_id()
        self._place: tuple[Lobby, Seat] | None = None

    def call(self, method: "Callable[[Session, *Arguments], Result]", *arguments: *Arguments) -> Reply[Result]:
        """Runs one of the methods below where the lobby is. In a cluster that may be another node, and take time."""
        return method(self, *arguments)

    @property
    def place(self) -> tuple[Lobby, Seat] | None:
        """Where we sit, unless we have been kicked or replaced since."""
        return self._place if self._place and self._place[1].member is self.member else None

    @property
    def playing(self) -> bool:
        place = self.place
        return place is not None and place[0].runner is not None

    def close(self) -> None:
        if place := self.place:
            lobby, seat = place
            if seat.token:
                self._hold(lobby, seat)
            else:
                lobby.leave(seat)
        self.manager.disconnect(self)

    # Coming and going

    def create_lobby(self, name: Text) -> JoinResult:
        self._check_unseated()
        return self.sit_down(self.manager.open_lobby(), name)

    def join_lobby(self, code: Text, name: Text) -> JoinResult:
        self._check_unseated()
        self.manager.limits.check_attempts(self.address)
        lobby = self.manager.lobbies.get(names.clean_code(code))
        if lobby is None:
            raise self._failed_attempt("Lobby not found.")
        return self.sit_down(lobby, name)

    def rejoin(self, token: Text) -> JoinResult:
        self.manager.limits.check_attempts(self.address)
        lobby = self.manager.lobbies.get(names.code_of_seat_token(token))
        seats = lobby.seats if lobby and token and token.isascii() else []
        seat = next((seat for seat in seats if seat.token and secrets.compare_digest(seat.token, token or "")), None)
        if lobby is None or seat is None:
            raise self._failed_attempt("Seat not found.")
        if seat.member is not self.member:
            self._check_unseated()
            lobby.hand_over(seat, self.member)
            self._place = lobby, seat
        return {"playerId": seat.id, "lobby": lobby.state}

    def hold_seat(self) -> str:
        lobby, seat = self._seated()
        seat.token = seat.token or names.new_seat_token(lobby.code)
        return seat.token

    def leave_lobby(self) -> None:
        if place := self.place:
            lobby, seat = place
            lobby.leave(seat)
        self._place = None

    def checked_leave_lobby(self) -> None:
        self._seated()
        self.leave_lobby()

    # For the host

    def start_game(self) -> None:
        lobby = self._hosted("start the game")
        if lobby.runner:
            raise LobbyError("A game is already running.")
        self.manager.check_not_draining()
        lobby.start_match(self.manager.game_settings())

    def set_game_speed(self, speed: Number) -> None:
        self._hosted("change the game speed").set_speed(speed)

    def add_bot(self, level: Level) -> None:
        lobby, limits = self._hosted("add bots"), self.manager.limits
        lobby.check_room()
        if self.manager.bot_count >= limits.max_bots:
            raise limits.refusal("bots", LobbyError("The server has no room for more bots."))
        taken = {seat.name for seat in lobby.seats}
        name = next(name for number in count(1) if (name := f"{level} Bot {number}") not in taken)
        self.manager.make_bot(self.manager, level).sit_down(lobby, name, is_bot=True)

    def kick(self, player_id: Text) -> None:
        lobby = self._hosted("kick players")
        seat = next((seat for seat in lobby.seats if seat.id == player_id), None)
        if seat is None:
            raise LobbyError("Player not found.")
        if seat is lobby.host:
            raise LobbyError("You cannot kick yourself.")
        lobby.kick(seat)

    # In a match

    def input(self, action: Action) -> None:
        """Does nothing where `checked_input` would refuse."""
        if action and (place := self.place):
            lobby, seat = place
            runner = lobby.runner
            # A key that is let go during a pause must not stay down.
            if runner and seat.id in runner.players and (not runner.paused or action == InputAction.SOFT_DROP_STOP):
                runner.input(seat, action)

    def checked_input(self, action: Action) -> PlayerState:
        """Returns the caller's own state after the move."""
        runner, player = self._playing()
        if action is None:
            raise LobbyError("There is no action with that number.")
        if runner.match.phase == "countdown" and action not in _SOFT_DROP:
            raise LobbyError("The countdown is still running.")
        if runner.paused and action != InputAction.SOFT_DROP_STOP:
            raise LobbyError("The match is paused.")
        self.input(action)
        return runner.view.snapshot().seen_by(player.id).players[runner.match.players.index(player)].state

    def select_target(self, target_id: Text) -> None:
        """An unknown target selects the caller."""
        if place := self.place:
            lobby, seat = place
            if lobby.runner and (player := lobby.runner.players.get(seat.id)):
                lobby.runner.match.select_target(player, target_id)

    def checked_select_target(self, target_id: Text) -> None:
        runner, _ = self._playing()
        target = runner.players.get(target_id or "")
        if target is None:
            raise LobbyError("No player in this match has that id.")
        if not target.alive:
            raise LobbyError("That player is out of the match.")
        self.select_target(target_id)

    def look(self) -> tuple[LobbyState | None, MatchState | None]:
        """The lobby and the match, as this client may see them."""
        if not (place := self.place):
            return None, None
        lobby, seat = place
        return lobby.state, lobby.runner.view.snapshot().seen_by(seat.id).state if lobby.runner else None

    # Steps of the calls above

    def sit_down(self, lobby: Lobby, name: Text, is_bot: bool = False) -> JoinResult:
        seat = lobby.join(self.member, self.next_player_id, name, is_bot)
        self._place = lobby, seat
        self.renew_player_id()
        return {"playerId": seat.id, "lobby": lobby.state}

    def renew_player_id(self) -> None:
        self.next_player_id = names.new_player_id()

    def _check_unseated(self) -> None:
        if self.place:
            raise LobbyError("You are already in a lobby.")

    def _failed_attempt(self, message: str) -> LobbyError:
        self.manager.limits.attempt_failed(self.address)
        return LobbyError(message)

    def _seated(self) -> tuple[Lobby, Seat]:
        if place := self.place:
            return place
        raise LobbyError("You are not in a lobby.")

    def _hosted(self, deed: str) -> Lobby:
        lobby, seat = self._seated()
        if seat is not lobby.host:
            raise LobbyError(f"Only the host can {deed}.")
        return lobby

    def _playing(self) -> tuple[MatchRunner, PlayerGame]:
        lobby, seat = self._seated()
        if not lobby.runner or lobby.runner.match.phase == "finished":
            raise LobbyError("No match is running.")
        player = lobby.runner.players.get(seat.id)
        if player is None:
            raise LobbyError("You are watching this match.")
        if not player.alive:
            raise LobbyError("You are out of this match.")
        return lobby.runner, player

    def _hold(self, lobby: Lobby, seat: Seat) -> None:
        limits, address = self.manager.limits, self.address

        def end_hold() -> None:
            timer.cancel()
            limits.give_back(address)

        lobby.hand_over(seat, None)
        limits.take(address)
        timer = self.manager.loop.call_later(HOLD_SECONDS, lobby.leave, seat)
        seat.end_hold = end_hold
