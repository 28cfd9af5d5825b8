"""Populations as data: the kinds of people in a crowd, and how closely they follow one another."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import BeforeValidator, Field, ValidationError, field_validator, model_validator

from walkon.arrays import Floats
from walkon.documents import Document, Number, Section, Text, Whole, between
from walkon.errors import InputError, suggest

_FOLDER = Path(__file__).parent / "mixes"
POPULATIONS = tuple(sorted(path.stem for path in _FOLDER.glob("*.yaml")))
_LARGEST_GROUP = 8


class Spread(Section):
    """Even from `least` to `most`; or normal, and cut off at them, if it has a mean."""

    least: Number
    most: Number
    mean: Number | None = None
    sd: Annotated[Number, Field(ge=0.0)] = 0.0

    @model_validator(mode="after")
    def _is_ordered(self) -> "Spread":
        if not self.least <= (self.least if self.mean is None else self.mean) <= self.most:
            raise ValueError("least must not be over most, and any mean must lie between them")
        return self

    def at(self, chances: Floats) -> Floats:
        """The values that these shares of people are below."""
        if self.mean is None:
            return self.least + chances * (self.most - self.least)
        if not self.sd:
            return np.full(len(chances), self.mean)
        from scipy.special import ndtr, ndtri

        low, high = ndtr((np.array([self.least, self.most]) - self.mean) / self.sd)
        return np.asarray(np.clip(self.mean + self.sd * ndtri(low + chances * (high - low)), self.least, self.most))


def _spread(value: object) -> object:
    if isinstance(value, list) and len(value) == 2:
        return {"least": value[0], "most": value[1]}
    if isinstance(value, list):
        raise ValueError("write one number, [least, most], or {mean, sd, least, most}")
    return {"least": value, "most": value} if isinstance(value, str) else value


_Spread = Annotated[Spread, BeforeValidator(_spread)]


class Kind(Section):
    """What is left out is as for any person in a scene. With no speed, each goes at their own body's pace."""

    id: Text
    share: Annotated[Number, Field(gt=0.0)] = 1.0
    age: _Spread | None = None
    height: _Spread | None = None
    speed: _Spread | None = None
    sex: Text | None = None  # either, by chance, if None
    aid: Text | None = None
    impairments: tuple[Text, ...] = ()

    @model_validator(mode="after")
    def _can_move(self) -> "Kind":
        if self.speed and not 0.05 <= self.speed.least <= self.speed.most <= 3.0:
            raise ValueError("speed must be from 0.05 to 3 metres a second")
        return self


class Manner(Section):
    """The defaults of `jam_density` and `gamma` make Weidmann's curve of speed against density."""

    time_gap: Annotated[Number, Field(ge=0.2, le=3.0)] = 1.05  # seconds kept to the body in front
    jam_density: Annotated[Number, Field(ge=2.0, le=10.0)] = 5.4  # people per square metre
    gamma: Annotated[Number, Field(ge=0.5, le=10.0)] = 1.913  # the higher, the longer they keep up their speed
    shoulders: Annotated[Number, Field(ge=0.0, le=1.0)] = 1.0  # less than 1 if they turn them to fit between others


def _groups(value: object) -> object:
    if not isinstance(value, dict):
        raise ValueError("write each size of group with the share of people who walk in one, as {2: 0.3, 3: 0.1}")
    for size in value:
        if size not in map(str, range(2, _LARGEST_GROUP + 1)):
            raise ValueError(f"a group has from 2 to {_LARGEST_GROUP} people, and not {size[:40]}")
    return value


class Population(Section):
    walkon: Whole | None = None
    manner: Manner = Manner()
    kinds: tuple[Kind, ...] = ()
    # By size, the share of people who walk in such a group.
    groups: Annotated[dict[Whole, Annotated[Number, between(0, 1)]], BeforeValidator(_groups)] = {}  # noqa: RUF012

    @field_validator("groups")
    @classmethod
    def _are_shares(cls, groups: dict[int, float]) -> dict[int, float]:
        if (whole := sum(groups.values())) > 1.0 + 1e-9:
            raise ValueError(f"the shares must add up to at most 1, and make {whole:g}")
        return groups

    @model_validator(mode="after")
    def _are_distinct(self) -> "Population":
        if len({kind.id for kind in self.kinds}) < len(self.kinds):
            raise ValueError("two kinds have the same id")
        return self


PopulationLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Population


def read_population(given: PopulationLike) -> Population:
    """A built-in one's name, a file, or a mapping like a file's. One with no kinds has those of `design`."""
    if isinstance(given, Population):
        population = given
    elif isinstance(given, Mapping):
        population = _from_mapping(given)
    elif (name := os.fspath(given).strip().casefold()) in POPULATIONS:
        population = _built_in(name)
    elif Path(given).suffix or Path(given).is_file():
        population = Document(given).read(Population)
    else:
        raise InputError(f"there is no population '{given}'. {suggest(name, POPULATIONS)}")
    return population if population.kinds else population.model_copy(update={"kinds": _built_in("design").kinds})


@cache
def _built_in(name: str) -> Population:
    return Document(_FOLDER / f"{name}.yaml").read(Population)


def _from_mapping(given: Mapping[str, Any]) -> Population:
    try:
        return Population.model_validate(_as_written(given))
    except ValidationError as error:
        fault = error.errors()[0]
        cause = fault.get("ctx", {}).get("error")
        keys = (*fault["loc"], *([cause.key] if cause is not None and hasattr(cause, "key") else []))
        place = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys)
        raise InputError(f"population{place}: {cause or fault['msg']}") from None


def _as_written(value: object) -> object:
    if isinstance(value, Mapping):
        return {str(key).lower(): _as_written(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_as_written(each) for each in value]
    return None if value is None else str(value)
