"""Gather frames into a take."""

from collections.abc import Iterable

import numpy as np

from walkon.arrays import Floats
from walkon.behavior.stage import Stage
from walkon.geometry.mesh import Mesh
from walkon.motion.clip import Clip
from walkon.motion.effects import Effect, Tint
from walkon.motion.take import Actor, Event, Gear, Placed, Take
from walkon.scene.backdrop import backdrop
from walkon.scene.frame import Frame
from walkon.scene.markers import props_of
from walkon.scene.wardrobe import with_shared_skins


class Recorder:
    def __init__(self, stage: Stage, frame: Frame, fps: float) -> None:
        self._stage, self._frame, self._fps = stage, frame, fps
        self._began = stage.now
        self._poses: list[tuple[Floats, Floats, Floats]] = []
        self._pieces: dict[tuple[int, str, Mesh], dict[int, Placed]] = {}  # each by frame
        self._events: list[Event] = []

    @property
    def frames(self) -> int:
        return len(self._poses)

    def add(self, events: Iterable[Event]) -> None:
        """Pose everybody as they are now, and keep that as the next frame."""
        stage, frame = self._stage, self._frame
        if stage.people:
            frame.pose(stage)
        for piece in (*stage.held.placed(), *stage.chairs.placed(), *stage.seats.placed()) if stage.people else ():
            self._pieces.setdefault((piece.person, piece.name, piece.mesh), {})[self.frames] = piece
        for layer in stage.added.values():
            layer.record(self._began, self.frames)
        self._poses.append((frame.roots.rows.copy(), frame.rotations.rows.copy(), frame.faces.rows.copy()))
        self._events += events

    def take(self) -> Take:
        stage, bodies = self._stage, self._stage.bodies
        roots, rotations, faces = (np.stack(part, axis=1) for part in zip(*self._poses, strict=True))
        gear: list[list[Gear]] = [[] for _ in bodies]
        for (person, name, mesh), seen in self._pieces.items():
            gear[person].append(self._gear(name, mesh, seen))
        actors = [
            Actor(name, bodies[row], Clip(self._fps, roots[row], rotations[row], faces[row]), tuple(gear[row]))
            for name, row in stage.people.items()
        ]
        actors, place = with_shared_skins(actors, stage.members), stage.walkers.place
        props = props_of(stage.things, place) + backdrop(
            place, roots if actors else np.zeros((1, self.frames, 3)), self._fps
        )
        # With nobody in it, a take's rate and length are its effects', which the last layer fills in.
        clock = Effect("", Tint((1.0, 1.0, 1.0)), (0.0, 0.0, 0.0), self._fps, np.zeros((self.frames, 0, 3)))
        take = Take(tuple(actors), tuple(props), tuple(self._events), effects=() if actors else (clock,))
        for layer in stage.added.values():
            take = layer.complete(take, self._began)
        return take

    def _gear(self, name: str, mesh: Mesh, seen: dict[int, Placed]) -> Gear:
        frames, pieces = np.array(list(seen)), list(seen.values())
        nearest = np.minimum(np.searchsorted(frames, np.arange(self.frames)), len(frames) - 1)
        scales = np.zeros(self.frames)
        scales[frames] = [piece.scale for piece in pieces]
        positions, rotations = (
            np.array([getattr(piece, field) for piece in pieces]) for field in ("position", "rotation")
        )
        return Gear(name, mesh, positions[nearest], rotations[nearest], scales)
