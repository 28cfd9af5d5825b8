"""All that a writer is given: who moved how, among which things, and what happened when."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from walkon.arrays import Floats, Ints
from walkon.body.model import Body
from walkon.geometry import quat
from walkon.geometry.mesh import Mesh
from walkon.motion.clip import Clip
from walkon.motion.effects import Effect

# Holds "t", "person" and "event", and then the fields of that kind of event.
Event: TypeAlias = Mapping[str, Any]

_BELOW_SCENERY = 0.004  # metres, or the two floors would flicker through each other


@dataclass(frozen=True, slots=True, eq=False)
class Placed:
    """A rigid piece of someone's equipment, in one frame."""

    person: int
    name: str  # such as "cane" or "l_wheel"
    mesh: Mesh  # the same object in every frame
    position: tuple[float, float, float]
    rotation: tuple[float, float, float, float]
    scale: float = 1.0  # below 1 while it appears or is put away


@dataclass(frozen=True, slots=True, eq=False)
class Gear:
    """A rigid piece of someone's equipment, in the world, in every frame of their clip."""

    name: str
    mesh: Mesh
    positions: Floats  # (frames, 3)
    rotations: Floats  # (frames, 4)
    scales: Floats  # (frames,), 0 where it is absent

    def place(self, points: Floats, frames: Ints) -> Floats:
        """Where points (n, 3) of the mesh are in some frames, (frames, n, 3)."""
        turns = quat.to_matrix(self.rotations[frames]) * self.scales[frames, None, None]
        return np.asarray(points @ turns.transpose(0, 2, 1) + self.positions[frames, None])


@dataclass(frozen=True, slots=True, eq=False)
class Actor:
    id: str
    body: Body
    clip: Clip
    gear: tuple[Gear, ...] = ()
    own_names: bool = False  # a file names the joints as the skeleton does, without the actor's id
    extra: bool = False  # one of a large crowd, whom a file gives a lighter body


@dataclass(frozen=True, slots=True, eq=False)
class Prop:
    """A thing. It stands still unless somebody moves it."""

    id: str
    at: tuple[float, float, float]
    mesh: Mesh  # about `at`
    scenery: bool = False  # part of the place, which a camera neither frames nor hides
    positions: Floats | None = None  # (frames, 3) in place of `at`, with the next, if it moves
    rotations: Floats | None = None  # (frames, 4)

    def pose(self, frame: int) -> tuple[Floats, Floats]:
        """Its place, and the matrix (3, 3) that turns it."""
        place = np.array(self.at, dtype=float) if self.positions is None else self.positions[frame]
        return place, np.eye(3) if self.rotations is None else quat.to_matrix(self.rotations[frame])


@dataclass(frozen=True, slots=True, eq=False)
class Utterance:
    """What somebody says, or a sound that they play."""

    person: str
    start: float  # seconds from the take's first frame; below 0 if it began earlier
    rate: int  # samples a second
    samples: Floats  # (samples,) float32 from -1 to 1, empty if silent
    words: tuple[tuple[str, float, float], ...]  # each as written, with its start and end in seconds from `start`


@dataclass(frozen=True, slots=True, eq=False)
class Take:
    """At least one frame. Every clip and effect has the same rate and length."""

    actors: tuple[Actor, ...]
    props: tuple[Prop, ...] = ()
    events: tuple[Event, ...] = ()  # in time order
    utterances: tuple[Utterance, ...] = ()  # in time order
    ground: float = 0.0  # where there is no scenery; a file's floor is not always at 0
    effects: tuple[Effect, ...] = ()
    views: Floats | None = None  # (frames, 7) for a video: the eye, the target and the degrees of view; else planned

    @property
    def fps(self) -> float:
        return self.actors[0].clip.fps if self.actors else self.effects[0].fps if self.effects else 30.0

    @property
    def frames(self) -> int:
        return self.actors[0].clip.frames if self.actors else len(self.effects[0].states) if self.effects else 1

    @property
    def seconds(self) -> float:
        return (self.frames - 1) / self.fps

    @property
    def floor(self) -> float:
        """The height at which viewers draw their endless floor: `ground`, or just below the lowest floor of a place."""
        scenery = [prop for prop in self.props if prop.scenery]
        tops = (
            prop.at[1] + prop.mesh.positions[prop.mesh.normals[:, 1] > 0.9, 1].min(initial=np.inf) for prop in scenery
        )
        return float(min(0.0, *tops)) - _BELOW_SCENERY if scenery else self.ground
