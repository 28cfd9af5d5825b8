"""The motions and blends that a scene's scripts can name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from walkon.motion.character import Character
from walkon.text import folded

Source: TypeAlias = Callable[[], Character]  # whose figure has one clip; it may read a file, and so raise InputError


@dataclass(frozen=True, slots=True, eq=False)
class Examples:
    """The motions of a blend. With no `points`, they are walks whose speed, turn and side-step are measured."""

    motions: tuple[Character, ...]
    points: tuple[tuple[float, ...], ...] | None = None
    mirror: bool = False
    gait: tuple[str, ...] = ()  # the name and side of the impairment that the walks show
    severities: tuple[float, ...] = ()  # of that gait, in each walk


@dataclass(slots=True, eq=False)
class Motions:
    walks: dict[int, str] = field(default_factory=dict)  # by person, the blend that they walk with
    fitted: dict[Any, Any] = field(default_factory=dict)  # what has been worked out from a motion for some body
    _named: dict[str, tuple[str, Source | Examples]] = field(default_factory=dict)
    _unlisted: list[Callable[[], Iterable[tuple[str, Source]]]] = field(default_factory=list)

    def add(self, name: str, entry: Source | Examples) -> None:
        self._named[folded(name)] = name, entry

    def fall_back_on(self, listing: Callable[[], Iterable[tuple[str, Source]]]) -> None:
        """For names that nothing else has. It is not called until a name is looked for."""
        self._unlisted.append(listing)

    def find(self, name: str) -> Source | Examples | None:
        while self._unlisted:
            for found, source in self._unlisted.pop(0)():
                self._named.setdefault(folded(found), (found, source))
        return self._named.get(folded(name), (name, None))[1]

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self._named.values()]
