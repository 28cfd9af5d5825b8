"""Reads what a script refers to: times such as `2.5`, `g1:stroke` and `bml1:s1:w3 - 0.2`, and files."""

import re
from pathlib import Path

from walkon.behavior.dialects import sync_point
from walkon.behavior.script import SyncRef
from walkon.errors import InputError
from walkon.paths import inside

MAX_SECONDS = 86_400.0
_MAX_LENGTH = 300

_UNSIGNED = r"(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?"
_NUMBER = re.compile(rf"[+-]?{_UNSIGNED}")
_WITH_OFFSET = re.compile(rf"(.+?)([+-])\s*({_UNSIGNED})")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")
_NOT_FINITE = re.compile(r"(^|[+-])\s*(nan|inf|infinity)$", re.IGNORECASE)
_POINT = re.compile(r"[^\s+,]*[^\s+,-]")


def read_reference(text: str, own_block: str | None = None) -> SyncRef:
    """The moment that the text names. Raises an InputError with no place if it names none."""
    text = text.strip().replace("\u2212", "-")
    if len(text) > _MAX_LENGTH:
        raise InputError(f"a time may have at most {_MAX_LENGTH} characters")
    if _NUMBER.fullmatch(text):
        return SyncRef(None, "start", _seconds(text))
    if _DECIMAL_COMMA.search(text):
        raise InputError(f"it has a decimal comma; write {_DECIMAL_COMMA.sub('.', text)}")
    if _NOT_FINITE.search(text):
        raise InputError("a time must be a finite number")

    offset = 0.0
    # Only a number after the last sign is an offset, so ids may hold hyphens.
    if shifted := _WITH_OFFSET.fullmatch(text):
        text, offset = shifted[1], _seconds(shifted[2] + shifted[3])
    *owners, point = parts = [part.strip() for part in text.split(":")]
    if not 1 <= len(owners) <= 2 or not all(parts) or not _POINT.fullmatch(point):
        raise InputError("a time is a number of seconds, such as 2.5, or a sync point, such as g1:stroke+0.2")
    point = sync_point(point) or point
    if len(owners) == 1:
        return SyncRef(owners[0], point, offset)
    if point.isdigit() and (repeated := sync_point(owners[1])):
        return SyncRef(owners[0], f"{repeated}:{point}", offset)  # the drafts' g1:stroke:2
    return SyncRef(owners[1], point, offset, None if owners[0] == own_block else owners[0])


def file_beside(source: str | None, reference: str) -> Path:
    """The path that a script names, which may not exist. Raises an InputError if it leaves the script's folder."""
    return inside(Path(source or "").parent, reference, "script")


def _seconds(number: str) -> float:
    seconds = float(number)
    if abs(seconds) > MAX_SECONDS:
        raise InputError(f"it is beyond the limit of {MAX_SECONDS:,.0f} seconds")
    return seconds
