"""Patches between two payloads of the same shape.

A client goes one level down where a patch holds an object and its state holds an object or a list.
Any other value replaces the old one.
"""

from collections.abc import Mapping
from typing import Any

Patch = dict[str, Any]


def difference(old: Mapping[str, Any], new: Mapping[str, Any]) -> Patch:
    return {key: _change(old[key], value) for key, value in new.items() if value != old[key]}


def _change(old: Any, new: Any) -> Any:
    if type(new) is dict and old is not None:
        return difference(old, new)
    if type(new) is list and new and type(new[0]) is dict and len(old) == len(new):
        return {
            str(index): difference(was, now)
            for index, (was, now) in enumerate(zip(old, new, strict=True))
            if was != now
        }
    return new
