"""A part of what a user wrote about a place, checked as it is read."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any, TypeAlias, TypeVar

import numpy as np

from walkon.documents import TRUTHS
from walkon.errors import InputError, suggest
from walkon.text import read_number

Keys: TypeAlias = tuple[str | int, ...]
HIGHEST = 10_000.0
_Word = TypeVar("_Word", bound=str)


class PlaceError(InputError):
    """`keys` lead from the top of a document to the value at fault, so that a file can give its line."""

    def __init__(self, fault: str, keys: Keys) -> None:
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")
        super().__init__(f"{path}: {fault}" if path else fault)
        self.fault, self.keys = fault, keys

    def __reduce__(self) -> tuple[Any, ...]:
        return PlaceError, (self.fault, self.keys)


class Given:
    """A value and the keys that lead to it. Numbers from a file are still text."""

    def __init__(self, value: Any, keys: Keys) -> None:
        self.value, self.keys = value, keys

    def error(self, fault: str) -> PlaceError:
        return PlaceError(fault, self.keys)

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Place here an InputError that has no place yet."""
        try:
            yield
        except InputError as error:
            if error.source is not None or isinstance(error, PlaceError):
                raise
            raise self.error(error.cause) from None

    def mapping(self, known: Sequence[str]) -> "Given":
        if not isinstance(self.value, Mapping):
            raise self.error(f"it must be a mapping with keys from {', '.join(known)}")
        for key in self.value:
            if key not in known:
                hint = "Put an ordinary space after the colon." if ":" in str(key) else suggest(str(key), known)
                raise PlaceError(f"there is no such key. {hint}", (*self.keys, str(key)))
        return self

    def has(self, *keys: str) -> bool:
        """Whether any of them has a value."""
        return any(self.value.get(key) is not None for key in keys)

    def get(self, key: str, default: object = None) -> "Given":
        if not self.has(key) and default is None:
            raise self.error(f"the key '{key}' is missing")
        return Given(self.value[key] if self.has(key) else default, (*self.keys, key))

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list | tuple) or (isinstance(self.value, np.ndarray) and self.value.ndim > 0)

    def items(self, least: int, most: int, what: str) -> list["Given"]:
        if not self.is_list or not least <= len(self.value) <= most:
            raise self.error(f"it must be {what}")
        return [Given(item, (*self.keys, number)) for number, item in enumerate(self.value)]

    def number(self, low: float, high: float) -> float:
        try:
            value = read_number(self.value) if isinstance(self.value, str) else self.value
        except ValueError as error:
            raise self.error(str(error)) from None
        if isinstance(value, bool) or not isinstance(value, Real) or not low <= value <= high:  # type: ignore[operator]
            raise self.error(f"it is {str(self.value)[:40]}, and must be a number from {low:g} to {high:g}")
        return float(value)

    def whole(self, low: int, high: int) -> int:
        if not (value := self.number(low, high)).is_integer():
            raise self.error(f"it must be a whole number, and is {value:g}")
        return int(value)

    def flag(self) -> bool:
        if (truth := TRUTHS.get(str(self.value).casefold())) is None:
            raise self.error(f"it is {str(self.value)[:40]}, and must be true or false")
        return truth

    def choice(self, words: Sequence[_Word]) -> _Word:
        said = str(self.value)[:40]
        for word in words:
            if word == said.casefold():
                return word
        raise self.error(f"it cannot be '{said}'. {suggest(said, words)}")

    def name(self) -> str:
        """A whole number is a name too, as those of rooms and of a map's nodes are."""
        name = str(self.value) if isinstance(self.value, Integral) and not isinstance(self.value, bool) else self.value
        if not isinstance(name, str) or not 0 < len(name) <= 100 or name != name.strip() or not name.isprintable():
            raise self.error(f"an id or a name is printable text of 1 to 100 characters, not {str(name)[:40]!r}")
        return name
