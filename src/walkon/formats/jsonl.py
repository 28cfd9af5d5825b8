"""Writes a take's events as JSON Lines."""

import json
from collections.abc import Iterable
from pathlib import Path

from walkon.motion.take import Event, Take

VERSION = 1  # on the first line

# JSON allows these raw, but many readers end a line at them.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def write_jsonl(take: Take, path: Path) -> None:
    write_events(take.events, path)


def write_events(events: Iterable[Event], path: Path) -> None:
    # Half a surrogate pair, as from an undecodable file name, has no UTF-8; its backslash form is JSON's own escape.
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="\n") as file:
        for number, event in enumerate(events):
            line = json.dumps(
                {**event, **({} if number else {"walkon": VERSION})}, ensure_ascii=False, allow_nan=False, default=float
            )
            file.write(line.translate(_LINE_BREAKS) + "\n")
