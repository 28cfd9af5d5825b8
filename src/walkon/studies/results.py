"""What a study finds. A field has the same name in `results.json`, unless it is marked `unwritten`."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Literal, TypeAlias

from walkon.arrays import Floats
from walkon.documents import VERSION
from walkon.geometry.rigid import Vec
from walkon.mind.settings import Settings
from walkon.mind.visits import Visit
from walkon.studies.codes.code import Code
from walkon.world.site import Site, Source
from walkon.world.travel import Barrier, Route, Traveller, Verdict

CodeVerdict: TypeAlias = Literal["meets", "unknown", "fails"]
SERVED: tuple[Verdict, ...] = ("passes", "difficult")  # they get there by themselves

_UNWRITTEN = {"unwritten": True}
_DECIMALS = 4


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    description: str  # such as "manual wheelchair, 0.70 x 1.20 m"
    share: float  # of the population; all add up to 1
    traveller: Traveller
    arguments: Mapping[str, Any] = field(metadata=_UNWRITTEN)  # of `Scene.add_person`, without the id
    mind: Settings = field(default=Settings(), metadata=_UNWRITTEN)


@dataclass(frozen=True, slots=True)
class Journey:
    """The way back is a journey of its own. It starts at the goal that an unimpaired walker chooses."""

    id: str
    start: Vec
    goals: tuple[Vec, ...]  # the best for each person wins
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class Finding:
    """A rule of a code that a route breaks, or may."""

    rule: str
    clause: str  # with the code and its edition
    element: str
    at: Vec
    measured: float | None
    required: float | None
    verdict: CodeVerdict
    source: Source = "measured"
    checked: bool = True  # against the code's own text


@dataclass(frozen=True, slots=True)
class Crossing:
    element: str
    seconds: float
    green_seconds: float | None


@dataclass(frozen=True, slots=True)
class InCrowd:
    """Seconds, over all seeds in which they arrived. The figures are None if there was no such seed."""

    seeds: int
    stalls: int  # seeds in which the simulation failed to bring them there: the tool's fault, and not the place's
    delay_median: float | None
    delay_95: float | None
    standing_median: float | None
    standing_95: float | None
    lift_wait_median: float | None
    lift_wait_95: float | None


@dataclass(frozen=True, slots=True)
class Row:
    """One person on one journey."""

    journey: str
    person: str
    verdict: Verdict
    seconds: float | None  # None only when blocked, as are metres and detour
    metres: float | None
    barriers: tuple[Barrier, ...]
    avoided: tuple[Barrier, ...]
    rests: int
    detour: float | None  # metres more than an unimpaired walker goes
    route: Route = field(metadata=_UNWRITTEN)
    crossings: tuple[Crossing, ...] = ()
    code_verdict: CodeVerdict | None = None  # of this route; None if no code was chosen
    findings: tuple[Finding, ...] = ()
    crowd: InCrowd | None = None


@dataclass(frozen=True, slots=True)
class Served:
    """Shares of the population on one journey."""

    journey: str
    share: float  # who get there by themselves
    unknown: float  # who may, as far as the file says
    code_verdict: CodeVerdict | None = None  # of the best route there, for a code asks for one and not for all


@dataclass(frozen=True, slots=True)
class Access:
    """Where a person can get to from the first journey's start."""

    person: str
    storeys: Mapping[str, Verdict]  # by id, of those that have a floor
    spaces: Mapping[str, Verdict] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Unknown:
    """A figure to measure on site, because a verdict hangs on it."""

    kind: str
    element: str
    at: Vec
    rule: str  # what to measure
    measured: float | None  # what the file suggests
    source: Source
    required: float | None  # enough for everybody below
    people: tuple[str, ...]
    journeys: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Change:
    kind: str  # widen-door, ramp, drop-kerb, lift, move-furniture, seat, lower-control, longer-green and others
    element: str  # what is changed, or the barrier that is got round
    at: Vec
    dimensions: Mapping[str, float]  # metres, seconds or rise per metre
    description: str
    cost: float
    outline: tuple[tuple[float, float], ...] = ()  # what it takes of the plan, as (x, z)


@dataclass(frozen=True, slots=True)
class Outcome:
    """A row that an adaptation changes."""

    journey: str
    person: str
    before: Verdict
    after: Verdict
    metres_before: float | None
    metres_after: float | None
    seconds_before: float | None
    seconds_after: float | None


@dataclass(frozen=True, slots=True)
class Adaptation:
    """Changes that were made together to a copy of the place, in which the journeys were then made again."""

    id: str
    description: str
    changes: tuple[Change, ...]
    cost: float
    gain: float  # in shares of all journeys by all of the population
    verdicts: tuple[Outcome, ...]  # the rows whose verdict changes
    shortened: tuple[Outcome, ...]  # those that keep their verdict and lose a detour
    served: float  # the share of all journeys by all of the population, afterwards
    site: Site = field(metadata=_UNWRITTEN)
    rows: tuple[Row, ...] = field(metadata=_UNWRITTEN)  # all of them, afterwards
    benefit: float = 0.0  # what the gain is worth, less the cost: the ranking follows it


@dataclass(frozen=True, slots=True)
class Unfitted:
    """A barrier for which no change was found."""

    kind: str
    element: str
    at: Vec
    reason: str


@dataclass(frozen=True, slots=True, eq=False)
class Density:
    """People a square metre on one level."""

    level: float
    corner: tuple[float, float]  # the least x and z
    cell: float
    values: Floats  # rows along z, columns along x


@dataclass(frozen=True, slots=True)
class Escape:
    """One person's way out of one storey, from its furthest room, with lifts off."""

    person: str
    storey: str
    verdict: Verdict
    seconds: float | None
    barriers: tuple[Barrier, ...]


@dataclass(frozen=True, slots=True)
class Refuge:
    storey: str
    people: tuple[str, ...]  # who cannot leave by themselves
    places: int
    square_metres: float


@dataclass(frozen=True, slots=True)
class Evacuation:
    escapes: tuple[Escape, ...]
    refuges: tuple[Refuge, ...]
    occupants: int
    seconds_median: float | None  # until the last who can leave has left, over the seeds
    seconds_95: float | None
    stalls: int = 0
    density: tuple[Density, ...] = field(default=(), metadata=_UNWRITTEN)


@dataclass(frozen=True, slots=True)
class Visits:
    journey: str
    person: str
    first: Visit
    regular: Visit


@dataclass(frozen=True, slots=True)
class Variant:
    """A version of the place that the study file describes."""

    id: str
    journeys: tuple[Row, ...]
    served: tuple[Served, ...]
    site: Site = field(metadata=_UNWRITTEN)
    evacuation: Evacuation | None = None


@dataclass(frozen=True, slots=True)
class Results:
    name: str  # of the study's file, with no folder
    version: str  # of walkon
    input_hash: str
    seed: int
    site: Site = field(metadata=_UNWRITTEN)
    people: tuple[Person, ...]
    itinerary: tuple[Journey, ...]
    journeys: tuple[Row, ...]  # by journey, then by person
    served: tuple[Served, ...] = ()
    access: tuple[Access, ...] = ()
    adaptations: tuple[Adaptation, ...] = ()  # best first
    unfitted: tuple[Unfitted, ...] = ()
    survey: tuple[Unknown, ...] = ()
    variants: tuple[Variant, ...] = ()
    evacuation: Evacuation | None = None
    code: str | None = None
    currency: str = "EUR"
    crowd: int = 0
    seeds: int = 0  # of the crowd
    failures: tuple[str, ...] = ()  # sentences on what the tool failed to work out
    notes: tuple[str, ...] = ()  # sentences on what was assumed
    rules: Code | None = field(default=None, metadata=_UNWRITTEN)
    density: tuple[Density, ...] = field(default=(), metadata=_UNWRITTEN)  # of the crowd
    visits: tuple[Visits, ...] = ()

    def to_json(self) -> str:
        return json.dumps({"walkon": VERSION, **plain(self)}, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def plain(value: Any) -> Any:
    """As JSON holds it. Numbers are rounded, so that the last bits of a sum change no file."""
    if is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in fields(value) if not each.metadata}
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    value = value.item() if hasattr(value, "item") else value
    return round(value, _DECIMALS) + 0.0 if isinstance(value, float) else value
