"""A code's rules, from a file that comes with walkon or from the user's own."""

import os
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import model_validator

from walkon.documents import Document, Number, Section, Text, Whole, is_yaml, one_of
from walkon.errors import InputError, suggest
from walkon.paths import named

_FOLDER = Path(__file__).parent
BUILT_IN = ("ada", "prowag", "iso-21542", "din-18040-1", "dl-163-2006")
_CHECKS = ("text", "summary", "no")


class Measure(NamedTuple):
    words: str
    unit: str  # m, m/s, slope (rise per metre) or count
    largest: float  # a limit over this is taken for a mistake of unit


MEASURES = {
    "route-width": Measure("clear width of the route", "m", 10.0),
    "path-width": Measure("clear width of the path", "m", 10.0),
    "door-width": Measure("clear width of the door", "m", 10.0),
    "threshold": Measure("height of the threshold", "m", 0.5),
    "step": Measure("height of the step", "m", 0.5),
    "kerb": Measure("height of the kerb", "m", 0.5),
    "steps": Measure("number of steps", "count", 1000.0),
    "riser": Measure("height of the risers", "m", 0.5),
    "tread": Measure("depth of the treads", "m", 2.0),
    "stair-width": Measure("clear width of the stairs", "m", 10.0),
    "stair-handrails": Measure("handrails on the stairs", "count", 2.0),
    "slope": Measure("slope", "slope", 1.0),
    "path-slope": Measure("slope of the path", "slope", 1.0),
    "ramp-rise": Measure("rise of the ramp between landings", "m", 10.0),
    "ramp-width": Measure("clear width of the ramp", "m", 10.0),
    "ramp-landing": Measure("length of the landing between runs", "m", 10.0),
    "ramp-handrails": Measure("handrails on the ramp", "count", 2.0),
    "car-width": Measure("width of the lift car", "m", 10.0),
    "car-depth": Measure("depth of the lift car", "m", 10.0),
    "lift-door": Measure("clear width of the lift door", "m", 10.0),
    "control-height": Measure("height of the control", "m", 3.0),
    "crossing-speed": Measure("speed needed to cross on green", "m/s", 3.0),
}


Checked = Annotated[Text, one_of(_CHECKS)]


class Limits(Section):
    least: Number | None = None
    most: Number | None = None

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if self.least is None and self.most is None:
            raise ValueError("it needs 'least' or 'most'")
        if self.least is not None and self.most is not None and self.least > self.most:
            raise ValueError(f"'least' is {self.least:g}, which is more than 'most'")
        return self


class Allowance(Limits):
    """Easier limits, which hold when all of its conditions do."""

    up_to_length: Number | None = None
    up_to_rise: Number | None = None
    from_depth: Number | None = None
    only_if: Text | None = None  # a condition that walkon cannot see, so that the verdict is unknown


class Rule(Limits):
    measure: Annotated[Text, one_of(tuple(MEASURES))]
    clause: Text
    checked: Checked = "no"
    allow: tuple[Allowance, ...] = ()

    @model_validator(mode="after")
    def _in_its_unit(self) -> Self:
        measure = MEASURES[self.measure]
        unit = {"m": "in metres", "m/s": "in metres a second", "slope": "as rise per metre", "count": "as a count"}
        limits: list[Limits] = [self, *self.allow]
        for limit in (limit for each in limits for limit in (each.least, each.most)):
            if limit is not None and not 0.0 <= limit <= measure.largest:
                span = f"{unit[measure.unit]}, from 0 to {measure.largest:g}"
                raise ValueError(f"{self.measure} is given {span}, and this is {limit:g}")
        return self


class Unmeasured(Section):
    """A rule that walkon has no way to measure."""

    subject: Text
    clause: Text
    checked: Checked = "no"


class Code(Section):
    walkon: Whole
    name: Text
    edition: Text
    ramps_from: Number = 0.05  # a steeper incline is a ramp
    rules: tuple[Rule, ...]
    unmeasured: tuple[Unmeasured, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.name} ({self.edition})"


def read_code(name_or_path: str | os.PathLike[str], folder: Path = Path()) -> Code:
    """One of `BUILT_IN`, or a YAML file, which is looked for in `folder`."""
    name = os.fspath(name_or_path)
    if (plain := name.strip().casefold().replace(" ", "-").replace("/", "-")) in BUILT_IN:
        path = _FOLDER / f"{plain}.yaml"
    elif not is_yaml(path := named(folder, name_or_path)):
        raise InputError(
            f"there is no code '{name[:60]}'. {suggest(name, BUILT_IN)} A code of your own is a .yaml file."
        )
    document = Document(path)
    code = document.read(Code)
    if not code.rules:
        raise document.error("it needs at least one rule", "rules")
    if not 0.0 <= code.ramps_from <= 1.0:
        raise document.error(f"it is a rise per metre, from 0 to 1, and this is {code.ramps_from:g}", "ramps_from")
    return code
