"""Every kind of mobility aid, with its figures. They are design targets, and no clinical criteria."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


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
    agility: float = 1.0  # the most that is left of a step's turn, and of a step to the side or back


class Demand(NamedTuple):
    """What an aid asks of an arm."""

    strength: float  # the least share of a healthy arm's
    stiffness: float  # the most
    # Degrees. The joint's range must start at or below the first, and end at or above the second.
    elbow: tuple[float, float]
    shoulder: tuple[float, float]
    abduction: float = 35.0  # the least that the shoulder must have
    rotation: tuple[float, float] = (0.0, 42.0)


@dataclass(frozen=True, slots=True)
class Kind:
    works_as: str  # the built-in aid whose way of moving it has
    description: str
    model: str | None = None  # "module:function" for the meshes of one that is held or worn
    demand: Demand | None = None
    # By pattern, with the default first, or under None. Pairs are for the leg that it spares, and then the other.
    assistance: Mapping[str | None, Assistance] = field(default_factory=dict)
    # From above, two discs, at the station and ahead: the first's radius, and the second's place and radius.
    discs: tuple[float, float, float] = (0.28, 0.1, 0.25)
    wider: tuple[float, float] = (0.0, 0.0)  # metres added to their width as they go, and to the narrowest gap
    ahead: float = 0.0  # leg lengths by which it stops them sooner
    between_rests: float = math.inf  # metres

    @property
    def patterns(self) -> tuple[str, ...]:
        return tuple(filter(None, self.assistance))


UNAIDED = Kind("none", "walks unaided")
_LEANING = Demand(0.55, 0.75, (45, 75), (-40, 20))
_MODELS = "walkon.gait.held.models"

KINDS = {
    "cane": Kind(
        "cane",
        "cane",
        f"{_MODELS}:cane",
        _LEANING._replace(strength=0.4),
        {
            "two-point": Assistance(
                (0.15, 0.0), (0.5, 0.0), 0.3, top_speed=0.45, pace=0.9, longest_stride=1.3, agility=0.55
            ),
            "step-to": Assistance(
                (0.25, 0.0),
                (0.6, 0.0),
                0.4,
                top_speed=0.15,
                pace=0.8,
                longest_stride=0.55,
                both_down=0.55,
                step_to=0,
                agility=0.45,
            ),
        },
        discs=(0.36, 0.25, 0.3),
        wider=(0.15, 0.05),
        between_rests=400.0,
    ),
    "crutches": Kind(
        "crutches",
        "crutches",
        f"{_MODELS}:crutches",
        _LEANING,
        {
            "two-point": Assistance(
                (0.3, 0.3), (0.6, 0.6), 0.55, top_speed=0.3, pace=0.8, longest_stride=1.1, stoop=6.0, agility=0.4
            ),
            "three-point": Assistance(
                (0.7, 0.0), (0.8, 0.0), 0.55, top_speed=0.32, pace=0.8, longest_stride=1.1, stoop=7.0, agility=0.4
            ),
            "four-point": Assistance(
                (0.35, 0.35),
                (0.7, 0.7),
                0.7,
                top_speed=0.15,
                pace=0.8,
                longest_stride=0.85,
                both_down=0.55,
                stoop=8.0,
                agility=0.35,
            ),
            "swing-through": Assistance(
                (1.0, 0.0), (1.0, 0.0), 0.4, top_speed=0.38, pace=0.85, longest_stride=1.3, stoop=6.0, agility=0.4
            ),
        },
        discs=(0.45, 0.3, 0.42),
        wider=(0.35, 0.15),
        between_rests=200.0,
    ),
    "walker": Kind(
        "walker",
        "walking frame",
        f"{_MODELS}:frame",
        _LEANING._replace(shoulder=(-15, 60)),
        {
            None: Assistance(
                (0.5, 0.3),
                (0.8, 0.8),
                0.85,
                top_speed=0.078,
                pace=0.7,
                longest_stride=0.36,
                both_down=0.6,
                step_to=0,
                stoop=12.0,
                agility=0.35,
            )
        },
        discs=(0.33, 0.35, 0.35),
        ahead=0.3,
        between_rests=60.0,
    ),
    "rollator": Kind(
        "rollator",
        "rollator",
        f"{_MODELS}:rollator",
        _LEANING._replace(strength=0.4, shoulder=(-15, 35)),
        {
            None: Assistance(
                (0.12, 0.12), (0.45, 0.45), 0.65, top_speed=0.4, pace=0.88, longest_stride=1.2, stoop=10.0, agility=0.35
            )
        },
        discs=(0.33, 0.5, 0.35),
        ahead=0.55,
        between_rests=300.0,
    ),
    "wheelchair": Kind(
        "wheelchair",
        "manual wheelchair",
        demand=Demand(0.45, 0.75, (45, 70), (-25, 10), 25.0, (0, 0)),
        discs=(0.4, 0.55, 0.3),
        between_rests=1000.0,
    ),
    "power-chair": Kind(
        "power-chair",
        "powered wheelchair",
        demand=Demand(0.1, 0.9, (110, 55), (20, -10), 0.0, (30, -30)),
        discs=(0.42, 0.5, 0.32),
        between_rests=15000.0,
    ),
    "white-cane": Kind(
        "white-cane",
        "white cane",
        f"{_MODELS}:white_cane",
        Demand(0.2, 0.85, (40, 85), (0, 35)),
        {None: Assistance(top_speed=0.5, pace=0.85, agility=0.7)},
        discs=(0.3, 0.7, 0.35),
        wider=(0.15, 0.0),
    ),
    "ankle-brace": Kind("ankle-brace", "ankle brace", "walkon.gait.held.brace:braces"),
}
