"""The mapping from the engine's objects to payloads."""

import secrets
from functools import lru_cache

from ..engine import ITEMS, SECOND, Eliminated, GameSettings, ItemUsed, Match, Piece, PlayerGame
from .payloads import ItemInfo, MatchEvent, MatchHeader, MatchResult, PieceState, PlayerState
from .snapshot import Fragment, Snapshot


class MatchView:
    """Takes snapshots of one match, and maps a player again only when that player has changed."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._versions = [_version(player, match.now) for player in match.players]
        fragments = [Fragment(player_state(player, match.now)) for player in match.players]
        # Random, because snapshots from other nodes meet ours in one connection.
        self._latest = Snapshot(secrets.randbits(63), _header(match), fragments)

    def snapshot(self) -> Snapshot:
        """The present state without events: the same object as last time, if nothing has changed."""
        match, latest = self._match, self._latest
        now = match.now
        fragments = latest.players
        versions = [_version(player, now) for player in match.players]
        if versions != self._versions:
            fragments = [
                fragment if version == known else Fragment(player_state(player, now))
                for player, fragment, version, known in zip(
                    match.players, fragments, versions, self._versions, strict=True
                )
            ]
            self._versions = versions
        header = latest.header
        if match.phase != header["phase"] or match.phase == "countdown":
            header = _header(match)
        if fragments is not latest.players or header is not latest.header:
            self._latest = Snapshot(latest.match_id, header, fragments)
        return self._latest

    def take_snapshot_with_events(self) -> Snapshot:
        events = self._match.events
        if not events:
            return self.snapshot()
        snapshot = self.snapshot().with_events(tuple(map(_event, events)))
        events.clear()
        return snapshot


def _version(player: PlayerGame, now: int) -> object:
    """Differs whenever the player's state does. A running effect shows its time left."""
    return (player.revision, now) if player.blind_until or player.transformed_until else player.revision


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


def player_state(player: PlayerGame, now: int) -> PlayerState:
    active = player.active
    return {
        "id": player.id,
        "name": player.name,
        "alive": player.alive,
        "place": player.place,
        "board": player.board.visible_text(),
        "items": [{"x": x, "y": y, "itemId": item_id} for x, y, item_id in player.board.visible_items()],
        "active": {**_piece_state(active.piece), "cells": active.cells()} if active else None,
        "ghost": player.ghost_cells() if active else None,
        "hold": _piece_state(player.hold) if player.hold else None,
        "holdUsed": player.hold_used,
        "next": list(map(_piece_state, player.preview)),
        "inventory": list(player.inventory),
        "score": player.score,
        "lines": player.lines,
        "level": player.level,
        "pendingGarbage": player.pending_garbage,
        "invisibleRemaining": _seconds(player.blind_until - now),
        "transformedRemaining": _seconds(player.transformed_until - now),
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
