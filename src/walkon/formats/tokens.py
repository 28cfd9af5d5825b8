"""What the text formats of motion capture share: words that know their line, and the limits of size."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from walkon.errors import InputError
from walkon.motion.capture import MOST_FRAMES
from walkon.text import read_number

MOST_JOINTS = 1000
LARGEST = 1e9
_MOST_POSES = 20_000_000  # frames times joints


class Tokens:
    """Reads the words of numbered lines in order, and no further than it is asked to."""

    def __init__(self, lines: Iterable[tuple[int, list[str]]]) -> None:
        self._lines = iter(lines)
        self._words: list[str] = []  # what is left of the line being read, backward
        self._ahead = self.line = 1

    def peek(self) -> str:
        """The next word in lower case, or "" at the end."""
        while not self._words:
            if (found := next(self._lines, None)) is None:
                return ""
            self._ahead, self._words = found[0], found[1][::-1]
        return self._words[-1].casefold()

    def take(self, wanted: str) -> str:
        """The next word as it is written. `wanted` says what should come, for the message if nothing does."""
        if not self.peek():
            raise self.error(f"the file is cut short: it ends where {wanted} should be")
        self.line = self._ahead
        return self._words.pop()

    def skip(self, *words: str) -> bool:
        """Pass the next word if it is one of these."""
        return self.peek() in words and bool(self.take(""))

    def expect(self, word: str) -> None:
        if (found := self.take(f"'{word}'")).casefold() != word.casefold():
            raise self.error(f"'{word}' should be here, and not '{found[:40]}'")

    def rest_of_line(self, until: str = "") -> list[str]:
        words = []
        while self._words and self._ahead == self.line and self._words[-1] != until:
            words.append(self._words.pop())
        return words

    def at_number(self) -> bool:
        return self.peek().lstrip("+-.\u2212")[:1].isdigit()

    def number(self, wanted: str) -> float:
        word = self.take(wanted)
        return number_in(word, wanted, self.line)

    def numbers(self, count: int, wanted: str) -> list[float]:
        return [self.number(wanted) for _ in range(count)]

    def count(self, wanted: str) -> int:
        value = self.number(wanted)
        if value < 0 or not value.is_integer():
            raise self.error(f"{wanted} must be a whole number from 0 up, and is {value:g}")
        return int(value)

    def error(self, cause: str) -> InputError:
        return InputError(cause, line=self.line)


def number_in(word: str, wanted: str, line: int) -> float:
    """Exporters that follow the computer's language write decimal commas."""
    try:
        value = read_number(word.replace(",", "."))
    except InputError:
        raise InputError(f"{wanted} should be here, and '{word[:40]}' is not a number", line=line) from None
    if abs(value) >= LARGEST:
        raise InputError(f"{word[:40]} is beyond the limit of {LARGEST:g}", line=line)
    return value


def check_size(joints: int, frames: float, line: int) -> None:
    if joints > MOST_JOINTS:
        raise InputError(f"the skeleton is beyond the limit of {MOST_JOINTS:,} joints", line=line)
    if frames > MOST_FRAMES or frames * joints > _MOST_POSES:
        limit = f"{MOST_FRAMES:,} frames, and {_MOST_POSES:,} frames times joints"
        raise InputError(f"{frames:,.0f} frames of {joints} joints are beyond the limit of {limit}", line=line)


def siblings(path: Path, suffix: str) -> list[Path]:
    """The files in the same folder that have a suffix, in any letter case."""
    try:
        found = [each for each in path.parent.iterdir() if each.suffix.lower() == suffix and each.is_file()]
    except OSError:
        return []
    return sorted(each for each in found if not each.name.startswith("._"))  # macOS leaves those on shared disks.


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name on errors that have none."""
    try:
        yield
    except InputError as error:
        raise InputError(error.cause, source=error.source or str(path), line=error.line) from None
