"""Lobby codes, player ids, seat tokens and players' names."""

import re
import secrets

MAX_NAME_LENGTH = 16
_CODE_LENGTH = 6
_CODE_ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # Nothing that is easily misread: no I, O, 0 or 1.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def new_code() -> str:
    return "".join(secrets.choice(_CODE_ALPHABET) for _ in range(_CODE_LENGTH))


def clean_code(code: str | None) -> str:
    return (code or "").strip().upper()


def is_code(text: str) -> bool:
    return len(text) == _CODE_LENGTH and all(character in _CODE_ALPHABET for character in text)


def new_player_id() -> str:
    return secrets.token_hex(6)


def new_seat_token(code: str) -> str:
    """It starts with the lobby's code, so that any node can tell where the seat is."""
    return code + secrets.token_urlsafe(24)


def code_of_seat_token(token: str | None) -> str:
    return (token or "")[:_CODE_LENGTH]


def clean_name(name: str | None, seat_number: int) -> str:
    return _CONTROL_CHARACTERS.sub("", name or "").strip()[:MAX_NAME_LENGTH].rstrip() or f"Player {seat_number}"
