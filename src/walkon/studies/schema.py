"""What a study file may hold. Places, points, people and populations have readers of their own."""

from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator

from walkon.documents import EmptyIsNothing, Flag, Number, Section, Text, Whole, between, counted, truth
from walkon.scene.schema import PersonEntry

MOST_PEOPLE, MOST_JOURNEYS, MOST_VARIANTS, MOST_SEEDS, MOST_IN_A_CROWD = 500, 200, 20, 200, 5000


def _section_or_truth(value: object) -> object:
    """`true` is the section with its defaults, and `false` is none."""
    return ({} if truth(value) else None) if isinstance(value, str) else value


def _short_for(key: str) -> Callable[[object], object]:
    return lambda value: {key: value} if isinstance(value, str) else value


_Price = Annotated[Number, between(0.0, 1e12)]
_Weight = Annotated[Number, between(1e-6, 1e6)]
_Count = Annotated[Whole, between(0, MOST_IN_A_CROWD)]
_Seconds = Annotated[Number, between(0.0, 3600.0)]


class Costs(Section):
    """Round guesses in euros, for a planner to replace."""

    widen_door: _Price = 2500.0
    widen_passage: _Price = 1500.0  # a metre, as are the next three
    widen_path: _Price = 150.0
    resurface: _Price = 200.0
    ramp: _Price = 900.0  # with its landings
    widen_gate: _Price = 1200.0
    level_threshold: _Price = 600.0
    drop_kerb: _Price = 2000.0
    lift: _Price = 40000.0
    lift_stop: _Price = 12000.0
    enlarge_lift: _Price = 60000.0
    move_furniture: _Price = 100.0
    seat: _Price = 700.0
    lower_control: _Price = 400.0
    longer_green: _Price = 1000.0


class Sizes(Section):
    """Metres, and rise per metre. One that a study leaves out grows as its people or its code need."""

    door_width: Annotated[Number, between(0.6, 3.0)] = 0.9
    passage_width: Annotated[Number, between(0.6, 5.0)] = 1.2
    ramp_width: Annotated[Number, between(0.9, 5.0)] = 1.2
    ramp_slope: Annotated[Number, between(0.02, 0.2)] = 1.0 / 12.0
    ramp_rise: Annotated[Number, between(0.1, 2.0)] = 0.75  # between landings
    landing: Annotated[Number, between(1.0, 4.0)] = 1.55
    car_width: Annotated[Number, between(0.8, 3.0)] = 1.1
    car_depth: Annotated[Number, between(1.0, 3.0)] = 1.4
    car_door: Annotated[Number, between(0.6, 3.0)] = 0.9


class Adapting(Section):
    costs: Costs = Field(default_factory=Costs.model_construct)
    sizes: Sizes = Field(default_factory=Sizes.model_construct)
    currency: Text = "EUR"
    worth: _Price = 1e6  # of putting right all that the study finds
    budget: _Price | None = None
    most: Annotated[Whole, between(1, 500)] = 20  # sets of changes to try


class PersonInStudy(PersonEntry):
    share: _Weight = 1.0
    chair: dict[str, Number] | None = None
    description: Text | None = None

    @field_validator("chair", mode="before")
    @classmethod
    def _a_mapping(cls, chair: object) -> object:
        if not isinstance(chair, dict | None):
            raise ValueError("write its size in metres, such as {width: 0.8, length: 1.4}")
        return chair


class JourneyEntry(Section):
    id: Text | None = None
    start: Any = Field(alias="from")
    to: Any
    back: Flag = False
    weight: _Weight = 1.0


class SampleEntry(Section):
    draw: Any = "design"
    count: Annotated[Whole, between(1, MOST_PEOPLE)] = 40


class CrowdEntry(Section):
    count: _Count
    population: Any = "design"
    over: _Seconds = 60.0
    start: Any = Field(None, alias="from")
    to: Any = None


class EvacuationEntry(Section):
    occupants: _Count = 0
    population: Any = "design"
    over: _Seconds = 30.0
    to: Any = None


class StudyEntry(Section):
    walkon: Whole
    place: Any
    journeys: Annotated[tuple[JourneyEntry, ...], EmptyIsNothing, counted(0, MOST_JOURNEYS, "entries")] = ()
    people: Annotated[tuple[PersonInStudy, ...], EmptyIsNothing, counted(0, MOST_PEOPLE, "entries")] = ()
    population: Annotated[SampleEntry | None, BeforeValidator(_short_for("draw"))] = None
    crowd: Annotated[CrowdEntry | None, BeforeValidator(_short_for("count"))] = None
    evacuation: Annotated[EvacuationEntry | None, BeforeValidator(_section_or_truth)] = None
    adaptations: Annotated[Adapting | None, BeforeValidator(_section_or_truth)] = Adapting.model_construct()
    variants: Annotated[tuple[Any, ...], EmptyIsNothing, counted(0, MOST_VARIANTS, "entries")] = ()
    first_visits: Flag = False
    code: Text | None = None
    seed: Annotated[Whole, between(0, 2**32 - 1)] = 0
    seeds: Annotated[Whole, between(1, MOST_SEEDS)] = 5
