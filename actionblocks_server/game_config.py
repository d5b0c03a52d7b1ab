"""Reads the game settings from the config file and the `Game__…` variables, as ASP.NET deployments write them."""

import difflib
import json
import logging
import re
import stat
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import json5
from pydantic import ValidationError

from .engine import GameSettings

logger = logging.getLogger(__name__)

# What an ASP.NET settings file commonly holds, even when it has no "Game" section.
_HOST_SECTIONS = {"$schema", "allowedhosts", "connectionstrings", "detailederrors", "kestrel", "logging", "urls"}
_SETTING_NAMES = {name.lower() for name in GameSettings().model_dump(by_alias=True)}
_COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)


class ConfigError(Exception):
    """One line: the file or variable, the key and the cause."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.splitlines()))


class _Entry(NamedTuple):
    """One value, as the user wrote it."""

    source: str  # Where it is, for messages
    keys: tuple[str, ...]
    value: object

    def error(self, cause: str) -> ConfigError:
        return ConfigError(f"{self.source}: {cause}")


class GameConfig:
    def __init__(self, path: Path | None, environ: Mapping[str, str]) -> None:
        self._path = path
        self._variables = list(_variable_entries(environ))
        self._content = _read(path)
        self._settings = self._load()
        self._read_failure: str | None = None

    def current(self) -> GameSettings:
        """The settings in force. After a bad edit, these are the last good ones."""
        try:
            # The bytes are compared, since time stamps and sizes miss quick edits and swapped links.
            content = _read(self._path)
        except ConfigError as error:
            if str(error) != self._read_failure:
                self._read_failure = str(error)
                _log_bad_edit(error)
            return self._settings

        self._read_failure = None
        if content != self._content:
            self._content = content
            try:
                self._settings = self._load()
            except ConfigError as error:
                _log_bad_edit(error)
        return self._settings

    def _load(self) -> GameSettings:
        file_entries = _file_entries(self._path, self._content) if self._path and self._content else []
        settings = _apply(self._variables, _apply(file_entries, GameSettings()))
        if self._path and not file_entries:
            cause = "does not exist" if self._content is None else 'has no "Game" section'
            logger.warning("%s %s; using the default game settings", self._path, cause)
        return settings


def _log_bad_edit(error: ConfigError) -> None:
    logger.error("%s; keeping the last good settings", error)


def _variable_entries(environ: Mapping[str, str]) -> Iterator[_Entry]:
    for name, value in environ.items():
        keys = tuple(re.split("__|:", name))
        if len(keys) > 1 and keys[0].lower() == "game" and value.strip():
            yield _Entry(name, keys, value)


def _read(path: Path | None) -> bytes | None:
    """None if there is no file."""
    if path is None:
        return None
    try:
        mode = path.stat().st_mode
        if stat.S_ISREG(mode):  # Reading a pipe could stop the whole server.
            return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ConfigError(f"{path}: cannot be read: {error.strerror}") from None
    raise ConfigError(f"{path}: is a directory, not a file" if stat.S_ISDIR(mode) else f"{path}: is not a regular file")


def _parse(path: Path, content: bytes) -> tuple[tuple[str, object], ...]:
    """Objects come back as tuples of (key, value), which keeps duplicate keys."""
    # Keys and numbers are ASCII, so a stray byte in a comment need not refuse the file.
    text = content.decode(json.detect_encoding(content), errors="replace")
    if not _COMMENT.sub("", text).strip():
        return ()
    try:
        document = json5.loads(text, object_pairs_hook=tuple)
    except ValueError as error:
        raise ConfigError(f"{path}: is not valid JSON: {str(error).replace('<string>:', 'line ')}") from None
    except RecursionError:
        raise ConfigError(f"{path}: is nested too deeply") from None
    if not isinstance(document, tuple):
        raise ConfigError(f'{path}: should hold an object such as {{"Game": {{"CountdownSeconds": 3}}}}')
    return document


def _flatten(path: Path, pairs: Iterable[tuple[str, object]], parents: tuple[str, ...] = ()) -> Iterator[_Entry]:
    for key, value in pairs:
        keys = (*parents, *key.split(":"))  # ASP.NET also reads {"Game:CountdownSeconds": 5}.
        if isinstance(value, tuple) and value:
            yield from _flatten(path, value, keys)
        else:
            yield _Entry(f"{path}: {'.'.join(keys)}", keys, {} if value == () else value)


def _file_entries(path: Path, content: bytes) -> list[_Entry]:
    """The entries under "Game". Other sections are skipped, unless they look meant for the game."""
    entries = list(_flatten(path, _parse(path, content)))
    game_entries = [entry for entry in entries if entry.keys[0].lower() == "game"]
    for entry in entries:
        keys = [key.lower() for key in entry.keys]
        is_unknown = keys[0] != "game" and keys[0] not in _HOST_SECTIONS
        if is_unknown and (not game_entries or _SETTING_NAMES.intersection(keys)):
            raise entry.error('unknown key; game settings belong in a top-level "Game" section')
    return game_entries


def _apply(entries: Iterable[_Entry], settings: GameSettings) -> GameSettings:
    """Checks the entries one by one, so that an error names the one at fault."""
    seen: dict[str, _Entry] = {}
    for entry in entries:
        earlier = seen.setdefault(":".join(entry.keys).lower(), entry)
        if earlier is not entry and earlier.value != entry.value:
            raise entry.error(f"is set twice, to {_quote(earlier.value)} and to {_quote(entry.value)}")
        document = {"Game": settings.model_dump(by_alias=True)}
        _set(document, entry)
        try:
            settings = GameSettings.model_validate(document["Game"])
        except ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Value error, ").removeprefix("Input ")
            raise entry.error(f"{cause} (found {_quote(entry.value)})") from None
    return settings


def _set(section: dict[str, Any], entry: _Entry, depth: int = 0) -> None:
    """Writes the entry into a complete document, whose keys are therefore all that exist."""
    name = _find_key(section, entry, entry.keys[depth])
    is_last_key = depth == len(entry.keys) - 1
    if not isinstance(section[name], dict):
        if not is_last_key:
            raise entry.error(f"{name} should be a number, not a section")
        section[name] = entry.value
    elif not is_last_key:
        _set(section[name], entry, depth + 1)
    elif entry.value != {}:
        example = next(iter(section[name]))
        raise entry.error(f"should be a section with keys such as {example} (found {_quote(entry.value)})")


def _find_key(section: Mapping[str, object], entry: _Entry, key: str) -> str:
    names = {name.lower(): name for name in section}
    if key.lower() in names:
        return names[key.lower()]
    similar = difflib.get_close_matches(key.lower(), names, n=1)
    hint = f"did you mean {names[similar[0]]}?" if similar else f"the keys here are {', '.join(section)}"
    raise entry.error(f"unknown key {_quote(key)}; {hint}")


def _quote(value: object) -> str:
    text = json.dumps(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
