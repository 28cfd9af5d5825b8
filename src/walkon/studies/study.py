"""What a study asks, read and checked."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any

import shapely
from pydantic import BaseModel

from walkon.geometry.rigid import Vec
from walkon.studies.codes.code import Code
from walkon.studies.results import Journey, Person
from walkon.studies.schema import Adapting
from walkon.world.crowd.populations import Population
from walkon.world.site import Site
from walkon.world.travel import Traveller


@dataclass(frozen=True, slots=True)
class Throng:
    """Other people, who are drawn anew for each seed."""

    draws: Mapping[int, tuple[Traveller, ...]]  # by seed
    population: Population
    over: float  # the seconds in which they set off
    start: Vec | None = None
    goals: tuple[Vec, ...] = ()

    @property
    def count(self) -> int:
        return max(map(len, self.draws.values()), default=0)


@dataclass(frozen=True, slots=True)
class Study:
    name: str
    site: Site
    people: tuple[Person, ...]
    journeys: tuple[Journey, ...]
    journeys_chosen: bool  # by walkon, since the study names none
    variants: Mapping[str, Site]
    code: Code | None
    code_chosen: bool  # likewise
    adapting: Adapting | None
    crowd: Throng | None
    evacuation: Throng | None  # its goals are the exits
    seed: int
    first_visits: bool = False
    paths: tuple[Path, ...] = field(default=(), compare=False)

    def digest(self) -> str:
        """Of what is asked, and not of how it was written or where its files are."""
        return hashlib.sha256(json.dumps(_content(self), default=str).encode()).hexdigest()


def _content(value: Any) -> Any:
    if isinstance(value, Person):
        return [value.id, value.description, value.share, _content(value.traveller), _content(value.mind)]
    if is_dataclass(value):
        left_out = ("name", "paths") if isinstance(value, Study) else ("source",) * isinstance(value, Site)
        return [_content(getattr(value, each.name)) for each in fields(value) if each.name not in left_out]
    if isinstance(value, BaseModel):
        return [value.model_dump_json(), value.model_dump_json(exclude_unset=True)]  # A size that is given is kept.
    if isinstance(value, Mapping):
        return [[key, _content(each)] for key, each in value.items()]
    if isinstance(value, list | tuple):
        return [_content(each) for each in value]
    return value.wkb_hex if isinstance(value, shapely.Geometry) else value
