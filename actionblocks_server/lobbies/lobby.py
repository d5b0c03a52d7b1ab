"""A group of up to eight players, and the matches that they play."""

import logging
import secrets
from asyncio import AbstractEventLoop
from collections.abc import Callable

from ..dtos import views
from ..dtos.payloads import LobbyState, MatchResult
from ..engine import MAX_GAME_SPEED, MIN_GAME_SPEED, GameSettings, Match
from .errors import LobbyError
from .member import Member
from .names import clean_name
from .pacer import Pacer
from .runner import MatchRunner
from .seat import Seat
from .ticker import Ticker

log = logging.getLogger(__name__)

MAX_PLAYERS = 8


class Lobby:
    def __init__(
        self, code: str, speed: float, loop: AbstractEventLoop, ticker: Ticker, on_closed: Callable[["Lobby"], None]
    ) -> None:
        self.code = code
        self.seats: list[Seat] = []  # In order of arrival.
        self.runner: MatchRunner | None = None
        self._speed = speed
        self._speed_chosen = False  # Until the host chooses one, each match takes the speed from the settings.
        self._last_results: list[MatchResult] | None = None
        self._loop = loop
        self._ticker = ticker
        self._on_closed = on_closed
        self._pacer = Pacer(loop, self._announce_now)

    @property
    def host(self) -> Seat:
        return next(seat for seat in self.seats if not seat.is_bot)

    @property
    def state(self) -> LobbyState:
        host = self.host
        return {
            "code": self.code,
            "hostId": host.id,
            "phase": "playing" if self.runner else "waiting",
            "maxPlayers": MAX_PLAYERS,
            "players": [
                {
                    "id": seat.id,
                    "name": seat.name,
                    "isHost": seat is host,
                    "isBot": seat.is_bot,
                    "connected": seat.member is not None,
                    "wins": seat.wins,
                }
                for seat in self.seats
            ],
            "lastResults": self._last_results,
            "gameSpeed": 0 if self.runner and self.runner.paused else self._speed,
        }

    def check_room(self) -> None:
        if len(self.seats) >= MAX_PLAYERS:
            raise LobbyError("Lobby is full.")

    def join(self, member: Member, player_id: str, name: str | None, is_bot: bool = False) -> Seat:
        self.check_room()
        seat = Seat(player_id, clean_name(name, len(self.seats) + 1), member, is_bot)
        self.seats.append(seat)
        log.info("lobby %s: %r joined", self.code, seat.name)
        self._announce(skip=seat)
        return seat

    def leave(self, seat: Seat) -> None:
        was_host = seat is self.host
        seat.hand_to(None)
        self.seats.remove(seat)
        log.info("lobby %s: %r left", self.code, seat.name)
        if all(other.is_bot for other in self.seats):
            self.close()
            return
        if self.runner:
            self.runner.paused = self.runner.paused and not was_host
            self.runner.forfeit(seat)
        self._announce()

    def kick(self, seat: Seat) -> None:
        member = seat.member
        self.leave(seat)
        if member:
            member.kicked()

    def hand_over(self, seat: Seat, member: Member | None) -> None:
        """Gives a seat to a new connection, or holds it for one. Keys that the old one held down are let go."""
        previous = seat.hand_to(member)
        log.info("lobby %s: %r %s", self.code, seat.name, "rejoined" if member else "lost the connection")
        if self.runner:
            self.runner.release_keys(seat)
        if previous and member:
            previous.seat_lost({"reason": "replaced", "message": "Your seat was taken over by another connection."})
        else:
            self._announce(skip=seat)

    def start_match(self, settings: GameSettings) -> None:
        match = Match(settings, secrets.randbits(64), {seat.id: seat.name for seat in self.seats})
        if not self._speed_chosen:
            self._speed = settings.game_speed
        self.runner = MatchRunner(self._loop, match, self.seats, self._speed, self._match_ended)
        self._ticker.add(self.runner.tick)
        log.info("lobby %s: a match of %d started", self.code, len(self.seats))
        self._announce_now()

    def set_speed(self, speed: float) -> None:
        if speed == 0:
            if not self.runner or self.runner.match.phase != "running":
                raise LobbyError("Only a running match can be paused.")
            self.runner.paused = True
        elif MIN_GAME_SPEED <= speed <= MAX_GAME_SPEED:
            self._speed, self._speed_chosen = speed, True
            if self.runner:
                self.runner.speed, self.runner.paused = speed, False
        else:
            raise LobbyError(f"The game speed must be from {MIN_GAME_SPEED:g} to {MAX_GAME_SPEED:g}, or 0 to pause.")
        self._announce()

    def close(self) -> None:
        """Ends the lobby. Whoever is still in it, usually bots, is kicked."""
        self._stop_match()
        self._pacer.cancel()
        members = [seat.hand_to(None) for seat in self.seats]
        self.seats.clear()
        for member in filter(None, members):
            member.kicked()
        log.info("lobby %s: closed", self.code)
        self._on_closed(self)

    def _stop_match(self) -> None:
        if self.runner:
            self._ticker.remove(self.runner.tick)
            self.runner.stopped = True
            self.runner = None

    def _match_ended(self, completed: bool) -> None:
        assert self.runner
        match = self.runner.match
        self._stop_match()
        if completed and match.winner:
            log.info("lobby %s: the match ended, and %r won", self.code, match.winner.name)
            self._last_results = views.results(match)
            for seat in self.seats:
                if seat.id == match.winner.id and len(match.players) > 1:
                    seat.wins += 1
        else:
            log.error("lobby %s: the match was ended by a fault", self.code)
            self._last_results = None
            for member in filter(None, [seat.member for seat in self.seats]):
                member.notice("The match was ended by an error on the server.")
        self._announce_now()

    def _announce(self, skip: Seat | None = None) -> None:
        """Paced, or one who came and went in a loop could overflow the queue of a member who is a little behind."""
        if self._pacer.allows():
            self._announce_now(skip)

    def _announce_now(self, skip: Seat | None = None) -> None:
        state = self.state
        for seat in self.seats:
            if seat.member and seat is not skip:
                seat.member.lobby_updated(state)
