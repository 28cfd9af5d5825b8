"""Motion as a laboratory's files hold it: what the readers give to gait analysis, and what it gives the writers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from walkon.arrays import Floats
from walkon.body.skeleton import Skeleton

MOST_FRAMES = 250_000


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
    exact: bool = False  # computed from a skeleton, so free of noise and of errors in placing


@dataclass(frozen=True, slots=True, eq=False)
class Coordinates:
    """A table of an OpenSim model's coordinates, with OpenSim's names and signs."""

    times: Floats  # (frames,) seconds, increasing
    columns: Mapping[str, Floats]  # each (frames,)
    in_degrees: bool | None  # None if the file does not say
    sizes: Mapping[str, float] = field(default_factory=dict)  # metres: the body's, which only walkon writes


@dataclass(frozen=True, slots=True, eq=False)
class SkeletonMotion:
    """A skeleton and its motion, without a body. The arrays are those of a `Clip`."""

    skeleton: Skeleton
    fps: float
    root: Floats
    rotations: Floats
