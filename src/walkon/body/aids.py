"""Mobility aids: which there are, who can use them, and how each changes the walk."""

from dataclasses import dataclass

from walkon.arrays import Row
from walkon.errors import InputError, suggest

AIDS = ("cane", "crutches", "walker", "rollator", "wheelchair", "power-chair", "white-cane", "ankle-brace")
CHAIRS = ("wheelchair", "power-chair")


@dataclass(frozen=True, slots=True)
class Aid:
    name: str
    side: str | None = None
    pattern: str | None = None


@dataclass(frozen=True, slots=True)
class Assistance:
    """All that the gait model knows of an aid. Pairs are for the left leg and the right."""

    relief: tuple[float, float] = (0.0, 0.0)  # share of body weight that the hands take while that leg stands
    propping: tuple[float, float] = (0.0, 0.0)  # share of that hip's abductor moment that the aid supplies
    steadying: float = 0.0  # share of imbalance that it takes away
    braced: tuple[bool, bool] = (False, False)  # the ankle is held square
    top_speed: float | None = None  # dimensionless; a person's own pace is then at most 0.75 of it
    pace: float = 1.0  # a factor on their own pace
    longest_stride: float | None = None  # leg lengths
    both_down: float = 0.0  # the least share of each step with both feet down, for an aid that moves first
    step_to: int | None = None  # the side that steps ahead, while the other only comes up beside it
    stoop: float = 0.0  # degrees of forward lean


def read_aid(spec: object) -> Aid | None:
    """From NAME[:SIDE][:PATTERN], a mapping of `name`, `side` and `pattern`, or None or "none" for no aid."""
    if spec is None or spec == "none":
        return None
    name, *rest = str(spec).split(":")
    if name not in AIDS:
        raise InputError(f"aid is '{name}', which walkon does not know. {suggest(name, AIDS)}")
    return Aid(name, *rest)


def fit_aid(aid: Aid, abilities: Row) -> tuple[Aid | None, str | None]:
    """The aid as this person would use it, with its side and pattern chosen, or None; and a warning if one is due."""
    return aid, None


def assistance_of(aid: Aid | None, abilities: Row) -> Assistance:
    """For an aid that has been fitted."""
    return Assistance()
