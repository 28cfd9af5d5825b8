"""Named gaits: files that list deficits by severity. Those in `gaits/` have the form that users write."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from walkon.arguments import choice, written_number
from walkon.body.abilities import AXIS_NAMES
from walkon.body.deficits import SIDES, Deficit
from walkon.body.impairments import MODERATE, MOST_IMPAIRMENTS, read_deficit
from walkon.documents import Document, Key, Number, Section, Text, Whole, is_yaml
from walkon.errors import InputError, suggest
from walkon.paths import named

_BUILT_IN = Path(__file__).parent / "gaits"
GAITS = tuple(sorted(path.stem for path in _BUILT_IN.glob("*.yaml")))
_ALIASES = {"aging": "ageing"}
_OTHER = {"left": "right", "right": "left", "both": None}

_Entries = tuple[Any, ...]


class PresetFile(Section):
    walkon: Whole
    about: Text = ""
    side: Text = "left"
    severity: Number = MODERATE
    deficits: _Entries
    strategies: dict[str, _Entries] = {}  # noqa: RUF012  (pydantic copies it)
    forms: dict[str, _Entries] = {}  # noqa: RUF012


class Preset:
    def __init__(self, path: Path, name: str) -> None:
        document = self._document = Document(path)
        self._file = document.read(PresetFile)
        self.name, self.about = name, self._file.about
        with document.locating():
            self.side = choice("side", self._file.side, SIDES)
            self.severity = written_number("severity", self._file.severity, 0.01, 1)
        self._lists: dict[tuple[str, ...], _Entries] = {("deficits",): self._file.deficits}
        for group in ("strategies", "forms"):
            self._lists |= {(group, option): entries for option, entries in getattr(self._file, group).items()}
        if sum(map(len, self._lists.values())) > MOST_IMPAIRMENTS:
            raise document.error(f"a gait has at most {MOST_IMPAIRMENTS} deficits", "deficits")
        for keys in self._lists:  # A fault shows now, and not when somebody first picks that option.
            self._read(keys, "left", 1.0)

    def deficits(self, side: str, severity: float, strategy: object = None, form: object = None) -> tuple[Deficit, ...]:
        chosen: list[tuple[str, ...]] = [("deficits",)]
        if side != self.side and all(each.get("side") in SIDES for own in self._lists.values() for each in own):
            raise InputError(f"side is '{side}', but each deficit of this gait names its own side. Leave it out.")
        for key, group, given in (("strategy", "strategies", strategy), ("form", "forms", form)):
            options = {
                option.casefold().replace("_", "-").replace(" ", "-"): option for option in getattr(self._file, group)
            }
            if given is not None and not options:
                raise InputError(f"{key} is '{given}', but the gait {self.name} has no {group}.")
            if options:
                chosen.append((group, options[next(iter(options)) if given is None else choice(key, given, options)]))
        return tuple(deficit for keys in chosen for deficit in self._read(keys, side, severity) if severity > 0)

    def _read(self, keys: tuple[Key, ...], side: str, severity: float) -> list[Deficit]:
        sides = {"same": side, "other": _OTHER[side]} | {name: name for name in SIDES}
        deficits = []
        for place, entry in enumerate(self._lists[tuple(map(str, keys))]):
            with self._document.locating(*keys, place):
                if not isinstance(entry, dict):
                    raise InputError("a deficit is a mapping, such as {deficit: weakness, site: dorsiflexors}.")
                own = sides[choice("side", entry.get("side", "same"), sides)]
                deficit = self._at(entry | {"side": own or "both"}, severity)
            if own:
                deficits.append(deficit)
        return deficits

    def _at(self, entry: Mapping[str, Any], severity: float) -> Deficit:
        """Each value runs in straight lines from health at severity 0 through those that are given."""
        if "deficit" in entry:
            entry = {"severity": self.severity, **entry}
        curves = {key: self._curve(value) for key, value in entry.items() if key in ("severity", *AXIS_NAMES)}
        first = {**entry, **{key: next(iter(curve.values())) for key, curve in curves.items()}}
        shape = read_deficit(first)
        degree, angles = shape.severity, list(shape.angles)
        for key, curve in curves.items():
            given = {at: read_deficit({**first, key: value}) for at, value in curve.items()}
            if key == "severity":
                degree = float(np.clip(_along({0: 0, **{at: d.severity for at, d in given.items()}}, severity), 0, 1))
            else:
                axis = AXIS_NAMES.index(key)
                ends = {0: shape.healthy_angles(axis), **{at: d.angles[axis] for at, d in given.items()}}
                low, high = _along(ends, severity)
                angles[axis] = (min(low, high), high)
        return Deficit(shape.kind, shape.site, shape.side, degree, tuple(angles))

    def _curve(self, value: object) -> dict[float, object]:
        if not isinstance(value, dict):
            return {self.severity: value}
        if not value:
            raise InputError("a value by severity needs at least one pair, such as {0.5: 0.3}.")
        return {written_number("a severity", at, 0.001, 1): each for at, each in value.items()}


def find_preset(name: str, folder: Path) -> Preset:
    """A built-in gait, or a .yaml file in `folder`."""
    if is_yaml(name):
        path = named(folder, name)
        if not path.is_file():
            raise InputError(f"gait is '{name}', and there is no file {path}.")
        return Preset(path, str(path.resolve()))
    word = "-".join(name.casefold().replace("_", " ").split())
    word = _ALIASES.get(word, word)
    if word not in GAITS:
        raise InputError(f"gait is '{name}', which is neither built in nor a .yaml file. {suggest(word, GAITS)}")
    return _built_in(word)


@cache
def _built_in(name: str) -> Preset:
    return Preset(_BUILT_IN / f"{name}.yaml", name)


def _along(points: Mapping[float, Any], at: float) -> Any:
    """On the line between the two points round `at`, or beyond the last, on the line through the last two."""
    places = sorted(points)
    after = min(max(int(np.searchsorted(places, at)), 1), len(places) - 1)
    start, end = (np.array(points[places[index]], float) for index in (after - 1, after))
    return (start + (end - start) * (at - places[after - 1]) / (places[after] - places[after - 1])).tolist()
