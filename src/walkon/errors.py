"""The errors that walkon raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches


class WalkonError(Exception):
    """A job cannot be done, for a reason that the message gives in full."""


class InputError(WalkonError, ValueError):
    """Bad input. The message names the file and line, where there is one, and the cause."""

    def __init__(self, cause: str, *, source: str | None = None, line: int | None = None) -> None:
        self.cause = cause
        self.source = source
        self.line = line
        super().__init__(locate(cause, source, line))


def locate(message: str, source: str | None, line: int | None) -> str:
    """Put `file:line:` before a message, as far as they are known."""
    if source is None:
        return message if line is None else f"line {line}: {message}"
    return f"{source}: {message}" if line is None else f"{source}:{line}: {message}"


def suggest(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the choice nearest to a mistyped word, or else lists the first few."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    listed = list(by_folded.values())
    if not listed:
        return "There are none."
    return f"Choose from: {', '.join(listed[:12])}{', ...' if len(listed) > 12 else '.'}"
