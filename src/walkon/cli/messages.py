"""What the commands tell the user."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any

from walkon.errors import locate


def say(message: str) -> None:
    """Write a line to standard error, as it is."""
    print(message, file=sys.stderr, flush=True)


def describe(event: Mapping[str, Any], severity: str = "warning") -> str:
    """A warning event as `file:line: warning TYPE: message`."""
    return locate(f"{severity} {event['type']}: {event['message']}", event.get("source"), event.get("line"))


def say_warnings(events: Iterable[Mapping[str, Any]]) -> None:
    """Say each warning once, however many people share the script."""
    for line in dict.fromkeys(describe(event) for event in events if event["event"] == "warning"):
        say(line)
