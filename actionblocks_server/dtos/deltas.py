"""Patches between two payloads of the same shape.

A client goes one level down where a patch holds an object and its state holds an object or a list.
Any other value replaces the old one.
"""

from collections.abc import Mapping
from typing import Any

Patch = dict[str, Any]


def difference(old: Mapping[str, Any], new: Mapping[str, Any]) -> Patch:
    patch = {}
    for key, value in new.items():
        was = old[key]
        if was is value or was == value:
            continue
        if type(value) is dict and was is not None:
            value = difference(was, value)
        elif type(value) is list and value and type(value[0]) is dict and len(was) == len(value):
            pairs = enumerate(zip(was, value, strict=True))
            value = {str(index): difference(before, after) for index, (before, after) in pairs if before != after}
        patch[key] = value
    return patch
