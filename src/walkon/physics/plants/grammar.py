"""Parametric, stochastic, context-sensitive L-systems, in the notation of Prusinkiewicz and Lindenmayer (1990)."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from walkon.physics.plants.formulas import Formula, formula
from walkon.world.given import Given

MOST_MODULES, MOST_STEPS, MOST_RULES = 40_000, 40, 50
SENSED = ("light", "soil", "height", "step")
TURNS = "+-&^\\/"
_MODULE = re.compile(r"\s*([A-Za-z\[\]+\-&^\\/])(?:\(((?:[^()]|\([^()]*\))*)\))?\s*")


class Module(NamedTuple):
    symbol: str
    values: tuple[float, ...]
    born: int


@dataclass(frozen=True, slots=True)
class _Rule:
    patterns: tuple[tuple[str, tuple[str, ...]] | None, ...]  # of the module, and of those before and after it
    when: Formula
    chance: float
    successor: tuple[tuple[str, tuple[Formula, ...]], ...]


class Grammar:
    def __init__(self, given: Given) -> None:
        self._given = given
        written = _word(given.get("axiom"), ())
        self.axiom = [Module(symbol, tuple(each({}) for each in values), 0) for symbol, values in written]
        self._rules: dict[str, list[_Rule]] = {}
        for entry in given.get("rules").items(0, MOST_RULES, f"a list of at most {MOST_RULES} rules"):
            entry.mapping(("match", "after", "before", "when", "chance", "to"))
            own = _pattern(entry.get("match"))
            patterns = own, *(_pattern(entry.get(key)) if entry.has(key) else None for key in ("after", "before"))
            names = [*SENSED, *(name for each in patterns if each for name in each[1])]
            when = formula(str(entry.get("when", "1").value), names, entry.get("when", "1"))
            rule = _Rule(patterns, when, entry.get("chance", 1).number(1e-9, 1e9), _word(entry.get("to", ""), names))
            self._rules.setdefault(own[0], []).append(rule)

    def rewrites(self, module: Module) -> bool:
        return module.symbol in self._rules

    def step(
        self, word: Sequence[Module], sensed: Mapping[int, Mapping[str, float]], born: int, random: np.random.Generator
    ) -> list[Module]:
        """`sensed` is by place in the word. Of the rules that fit a module, one is drawn by their chances."""
        grown, (below, above) = list[Module](), _neighbours(word)
        for at, module in enumerate(word):
            around = module, below.get(at), above.get(at)
            fits = [
                (rule, values)
                for rule in self._rules.get(module.symbol, ())
                if (values := _bound(rule, around, sensed[at])) is not None and rule.when(values)
            ]
            if not fits:
                grown.append(module)
                continue
            ends = np.cumsum([rule.chance for rule, _ in fits])
            rule, values = fits[int(np.searchsorted(ends, random.random() * ends[-1]))]
            # What is rewritten as itself only thickens, and keeps its age.
            age = module.born if [each[0] for each in rule.successor] == [module.symbol] else born
            grown += (Module(symbol, tuple(each(values) for each in own), age) for symbol, own in rule.successor)
            if len(grown) > MOST_MODULES:
                raise self._given.error(f"it grows past the limit of {MOST_MODULES:,} modules in step {born}")
        return grown


def _bound(rule: _Rule, around: Sequence[Module | None], sensed: Mapping[str, float]) -> dict[str, float] | None:
    values = dict(sensed)
    for pattern, module in zip(rule.patterns, around, strict=True):
        if pattern:
            if module is None or (module.symbol, len(module.values)) != (pattern[0], len(pattern[1])):
                return None
            values.update(zip(pattern[1], module.values, strict=True))
    return values


def _neighbours(word: Sequence[Module]) -> tuple[dict[int, Module], dict[int, Module]]:
    """The module toward the root from each, and the next on its own branch. Turns do not count."""
    below, above, stack = {}, {}, [-1]
    for at, module in enumerate(word):
        if module.symbol == "[":
            stack.append(~stack[-1] - 1 if stack[-1] >= 0 else stack[-1])  # A side branch is nobody's next.
        elif module.symbol == "]":
            stack.pop()
        elif module.symbol not in TURNS:
            if (last := stack[-1]) != -1:
                below[at] = word[last if last >= 0 else ~(last + 1)]
            if last >= 0:
                above[last] = module
            stack[-1] = at
    return below, above


def _modules(given: Given) -> list[tuple[str, list[str]]]:
    text, found, at, depth = str(given.value).strip(), [], 0, 0
    if not isinstance(given.value, str) or len(text) > 2000:
        raise given.error("it must be text of up to 2,000 characters. Put it in quotes")
    while at < len(text) and depth >= 0:
        if not (match := _MODULE.match(text, at)):
            raise given.error(f"'{text[at : at + 20]}' is no module, such as F(0.1, 0.01), +(30) or [")
        found.append((match[1], [each.strip() for each in match[2].split(",")] if match[2] else []))
        at, depth = match.end(), depth + (match[1] == "[") - (match[1] == "]")
    if depth:
        raise given.error("its square brackets do not pair up")
    return found


def _word(given: Given, names: Collection[str]) -> tuple[tuple[str, tuple[Formula, ...]], ...]:
    return tuple((symbol, tuple(formula(each, names, given) for each in own)) for symbol, own in _modules(given))


def _pattern(given: Given) -> tuple[str, tuple[str, ...]]:
    found = _modules(given)
    if len(found) != 1 or not found[0][0].isalpha() or not all(each.isidentifier() for each in found[0][1]):
        raise given.error("it must be one letter with the names of its values, such as A(size)")
    return found[0][0], tuple(found[0][1])
