"""Typed reading of a behaviour's attributes."""

import math
from collections.abc import Iterable

from walkon.behavior.acts.act import Refusal
from walkon.behavior.script import CANNOT_CREATE_BEHAVIOR, Behavior
from walkon.errors import suggest


class Attributes:
    """Each getter takes the name and then its spellings in other dialects. It notes what was asked for."""

    def __init__(self, behavior: Behavior, source: str | None = None) -> None:
        self.kind, self.source = behavior.kind, source
        self._values = behavior.attributes
        self.children = [item for item in behavior.content if not isinstance(item, str)]
        self.known: list[str] = []

    def unread(self) -> list[str]:
        known = {prefix + name.lower() for name in self.known for prefix in ("", "walkon:")}
        return [name for name in self._values if name not in known]

    def text(self, *names: str) -> str | None:
        self.known += names
        keys = (prefix + name.lower() for name in names for prefix in ("", "walkon:"))
        return next((self._values[key] for key in keys if self._values.get(key)), None)

    def number(self, *names: str, low: float, high: float) -> float | None:
        if (text := self.text(*names)) is None:
            return None
        value = as_number(text)
        if value is None or not low <= value <= high:
            hint = " Write decimals with a point." if "," in text else ""
            raise self.refusal(f"{names[0]} is '{text}'; it must be a number from {low:.3g} to {high:.4g}.{hint}")
        return value

    def choice(self, *names: str, among: Iterable[str]) -> str | None:
        if (text := self.text(*names)) is None:
            return None
        word, choices = text.upper().replace("-", "_"), list(among)
        if word not in choices:
            raise self.refusal(f"there is no {names[0]} '{text}' for <{self.kind}>. {suggest(word, choices)}")
        return word

    def missing(self, name: str) -> Refusal:
        return self.refusal(f"<{self.kind}> needs a {name}.")

    @staticmethod
    def refusal(message: str) -> Refusal:
        return Refusal(CANNOT_CREATE_BEHAVIOR, message)


def as_number(text: str) -> float | None:
    try:
        value = float(text)
    except ValueError:
        return None
    return value if math.isfinite(value) else None
