"""What a file of a body or of motion holds, whatever its format."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from walkon.arrays import Floats
from walkon.body.model import Skin
from walkon.body.skeleton import Skeleton
from walkon.motion.clip import Clip


@dataclass(frozen=True, slots=True, eq=False)
class Site:
    """A named point that moves with a joint."""

    name: str  # "" for the bare end of a chain, such as BVH's End Site
    joint: int
    offset: Floats  # (3,) from the joint, at rest


@dataclass(frozen=True, slots=True, eq=False)
class Limit:
    """How far a file lets a joint turn."""

    joint: str
    line: int
    axis: Floats | None  # (3,) in the joint's own axes; None for a limit of another kind, as on a position
    degrees: tuple[float, float] = (0.0, 0.0)  # the least and the most, from the pose of rest


@dataclass(frozen=True, slots=True)
class Stated:
    """What a file or its format says of itself. Files are often wrong, so only `joints` is taken on trust."""

    unit: float | None = None  # metres
    up: str | None = None  # such as "+y"
    forward: str | None = None
    joints: Mapping[str, int] = field(default_factory=dict)  # by H-Anim 2 name, where the format fixes the meaning
    loa: int | None = None  # H-Anim's level of articulation
    # "joints" and "vertices" as the format's users count them, where a reader adds, splits or drops some
    counts: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, slots=True, eq=False)
class Figure:
    """A joint tree, with or without a skin, and its clips. It need not be human.

    A reader gives it in the file's own unit and axes; `recognise` turns it to walkon's.
    """

    source: str  # the file, for messages
    format: str  # such as "BVH" or "X3D 4.0"
    skeleton: Skeleton  # with distinct names
    skin: Skin | None = None
    clips: Mapping[str, Clip] = field(default_factory=dict)  # in the file's order
    sites: tuple[Site, ...] = ()
    stated: Stated = Stated()
    notes: tuple[str, ...] = ()  # sentences on what was mended or left out
    limits: tuple[Limit, ...] = ()
