"""Every payload that the server sends. The website's `types.ts` is generated from these."""

from typing import Literal

from typing_extensions import TypedDict  # Before Python 3.12, pydantic accepts only this one.

Cell = tuple[int, int]


class LobbyPlayer(TypedDict):
    id: str
    name: str
    isHost: bool
    isBot: bool
    connected: bool
    wins: int


class MatchResult(TypedDict):
    id: str
    name: str
    place: int
    score: int
    lines: int


class LobbyState(TypedDict):
    code: str
    hostId: str
    phase: Literal["waiting", "playing"]
    maxPlayers: int
    players: list[LobbyPlayer]
    lastResults: list[MatchResult] | None
    gameSpeed: float


class JoinResult(TypedDict):
    playerId: str
    lobby: LobbyState


class SeatLost(TypedDict):
    """`replaced`: another connection took the seat. `unreachable`: the node that runs the lobby does not answer."""

    reason: Literal["replaced", "unreachable"]
    message: str


class ItemInfo(TypedDict):
    id: str
    name: str
    share: float
    durationSeconds: float | None


class ItemCell(TypedDict):
    x: int
    y: int
    itemId: str


class PieceState(TypedDict):
    type: int
    items: list[str | None]
    itemIndex: int
    itemId: str | None


class ActivePieceState(PieceState):
    cells: list[Cell]


class PlayerStanding(TypedDict):
    """The part of a player that stays the same while a piece falls."""

    id: str
    name: str
    alive: bool
    place: int | None
    board: str
    items: list[ItemCell]
    hold: PieceState | None
    holdUsed: bool
    next: list[PieceState]
    inventory: list[str]
    lines: int
    level: int
    pendingGarbage: int


class PlayerMotion(TypedDict):
    active: ActivePieceState | None
    ghost: list[Cell] | None
    score: int
    invisibleRemaining: float
    transformedRemaining: float


class PlayerState(PlayerStanding, PlayerMotion):
    pass


class MatchEvent(TypedDict):
    type: Literal["itemUsed", "eliminated"]
    playerId: str | None
    place: int | None
    targetId: str | None
    itemId: str | None
    itemName: str | None


class MatchHeader(TypedDict):
    phase: Literal["countdown", "running", "finished"]
    countdown: float
    winnerId: str | None
    width: int
    height: int


class MatchState(MatchHeader):
    players: list[PlayerState]
    events: list[MatchEvent]
