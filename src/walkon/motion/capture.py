"""Motion as a laboratory's files hold it: what the readers give to gait analysis, and what it gives the writers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from walkon.arrays import Floats
from walkon.body.skeleton import Skeleton

MOST_FRAMES = 250_000
MOST_BYTES = 256 * 2**20


@dataclass(frozen=True, slots=True, order=True)
class FootEvent:
    time: float  # seconds from the first frame
    side: int  # 0 left, 1 right
    strike: bool  # or else the foot leaves the ground


@dataclass(frozen=True, slots=True, eq=False)
class Markers:
    """Labelled points, in the file's own axes and units."""

    fps: float
    labels: tuple[str, ...]
    positions: Floats  # (frames, labels, 3), NaN where a marker was not seen
    units: str  # as written, such as "mm"
    events: tuple[FootEvent, ...] = ()
    angles: Mapping[str, Floats] = field(default_factory=dict)  # each (frames,) degrees, such as "left_knee_flexion"
    leg_length: float | None = None  # metres; only walkon writes it, and its markers are exact


@dataclass(frozen=True, slots=True, eq=False)
class Coordinates:
    """A table of an OpenSim model's coordinates, with OpenSim's names and signs."""

    fps: float
    columns: Mapping[str, Floats]  # each (frames,)
    in_degrees: bool | None  # None if the file does not say
    sizes: Mapping[str, float] = field(default_factory=dict)  # metres: the body's, which only walkon writes


@dataclass(frozen=True, slots=True, eq=False)
class MeanCurves:
    """Angles over one cycle, with no time or distance."""

    groups: Mapping[str, Mapping[str, Floats]]  # by group and variable, each (3, samples): per cent, mean and SD


@dataclass(frozen=True, slots=True, eq=False)
class SkeletonMotion:
    """A skeleton and its motion, without a body. The arrays are those of a `Clip`."""

    skeleton: Skeleton
    fps: float
    root: Floats
    rotations: Floats
