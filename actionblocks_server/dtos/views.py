"""The mapping from the engine's objects to payloads."""

import secrets
from functools import lru_cache

from ..engine import ITEMS, SECOND, Eliminated, GameSettings, ItemUsed, Match, Piece, PlayerGame
from .fragment import Fragment, Part
from .payloads import ItemInfo, MatchEvent, MatchHeader, MatchResult, PieceState, PlayerMotion, PlayerStanding
from .snapshot import Snapshot


class MatchView:
    """Takes snapshots of one match, and maps a player again only when that player has changed."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._players = [_PlayerView(player, match.now) for player in match.players]
        self._taken_at = match.now
        # Random, because snapshots from other nodes meet ours in one connection.
        self._latest = Snapshot(secrets.randbits(63), _header(match), [view.fragment for view in self._players])

    def snapshot(self) -> Snapshot:
        """The present state without events: the same object as last time, if nothing has changed."""
        match, latest = self._match, self._latest
        now, header = match.now, latest.header
        time_passed, self._taken_at = now != self._taken_at, now
        changed = False
        blinded: tuple[str, ...] = ()
        for view in self._players:
            player = view.player
            shows_timer = player.blind_until or player.transformed_until
            if player.revision != view.revision or (shows_timer and time_passed):
                view.update(now)
                changed = True
            if shows_timer and view.fragment.motion.fields()["invisibleRemaining"]:
                blinded += (player.id,)
        if match.phase != header["phase"] or match.phase == "countdown":
            header = _header(match)
        if changed or header is not latest.header:
            self._latest = Snapshot(latest.match_id, header, [view.fragment for view in self._players], (), blinded)
        return self._latest

    def take_snapshot_with_events(self) -> Snapshot:
        events = self._match.events
        if not events:
            return self.snapshot()
        snapshot = self.snapshot().with_events(tuple(map(_event, events)))
        events.clear()
        return snapshot


class _PlayerView:
    __slots__ = ("_standing", "_standing_revision", "fragment", "player", "revision")

    def __init__(self, player: PlayerGame, now: int) -> None:
        self.player = player
        self._standing_revision = -1
        self.update(now)

    def update(self, now: int) -> None:
        player = self.player
        self.revision = player.revision
        if player.revision - player.moves != self._standing_revision:
            self._standing_revision = player.revision - player.moves
            self._standing = Part(_standing(player))
        self.fragment = Fragment(self._standing, Part(_motion(player, now)))


def _seconds(microseconds: int) -> float:
    return round(microseconds / SECOND, 2) if microseconds > 0 else 0


def _header(match: Match) -> MatchHeader:
    return {
        "phase": match.phase,
        "countdown": _seconds(match.countdown_left),
        "winnerId": match.winner.id if match.winner else None,
        "width": match.settings.board_width,
        "height": match.settings.visible_rows,
    }


@lru_cache(maxsize=4096)
def _piece_state(piece: Piece) -> PieceState:
    index, item_id = next(((index, item) for index, item in enumerate(piece.items) if item), (-1, None))
    return {"type": piece.type, "items": list(piece.items), "itemIndex": index, "itemId": item_id}


def _standing(player: PlayerGame) -> PlayerStanding:
    return {
        "id": player.id,
        "name": player.name,
        "alive": player.alive,
        "place": player.place,
        "board": player.board.visible_text(),
        "items": [{"x": x, "y": y, "itemId": item_id} for x, y, item_id in player.board.visible_items()],
        "hold": _piece_state(player.hold) if player.hold else None,
        "holdUsed": player.hold_used,
        "next": list(map(_piece_state, player.preview)),
        "inventory": list(player.inventory),
        "lines": player.lines,
        "level": player.level,
        "pendingGarbage": player.pending_garbage,
    }


def _motion(player: PlayerGame, now: int) -> PlayerMotion:
    active = player.active
    return {
        "active": {**_piece_state(active.piece), "cells": active.cells()} if active else None,
        "ghost": player.ghost_cells(),
        "score": player.score,
        "invisibleRemaining": player.blind_until and _seconds(player.blind_until - now),
        "transformedRemaining": player.transformed_until and _seconds(player.transformed_until - now),
    }


def _event(event: ItemUsed | Eliminated) -> MatchEvent:
    if isinstance(event, ItemUsed):
        return {
            "type": "itemUsed",
            "playerId": None,
            "place": None,
            "targetId": event.target.id,
            "itemId": event.item.id,
            "itemName": event.item.name,
        }
    return {
        "type": "eliminated",
        "playerId": event.player.id,
        "place": event.place,
        "targetId": None,
        "itemId": None,
        "itemName": None,
    }


def results(match: Match) -> list[MatchResult]:
    rows: list[MatchResult] = [
        {"id": player.id, "name": player.name, "place": player.place, "score": player.score, "lines": player.lines}
        for player in match.players
        if player.place
    ]
    return sorted(rows, key=lambda row: row["place"])


def item_catalogue(settings: GameSettings) -> list[ItemInfo]:
    total_weight = sum(item.weight for item in settings.items.values())
    return [
        {
            "id": item.id,
            "name": item.name,
            "share": settings.items[item.id].weight / total_weight if total_weight else 0,
            "durationSeconds": settings.items[item.id].duration_seconds,
        }
        for item in ITEMS.values()
    ]
