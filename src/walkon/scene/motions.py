"""A motion that can be edited, saved and given to a scene."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from walkon import arguments
from walkon.arrays import Floats
from walkon.behavior.acts.act import SEVEN_POINTS
from walkon.body.hanim_levels import standard_name
from walkon.body.skeleton import Skeleton
from walkon.errors import InputError, suggest
from walkon.geometry import quat
from walkon.motion import editing
from walkon.motion.character import Character
from walkon.motion.clip import Clip
from walkon.motion.kinematics import world_pose
from walkon.scene.recording import Recording

PathLike: TypeAlias = str | os.PathLike[str]
MOST_FRAMES = 200_000


class Motion:
    """One clip and the skeleton that it moves, in metres with Y up. Every edit returns a new motion.

    `name` picks one of a file's clips, or one of a recording's people. `skeleton` is the .asf or .sk of an .amc or
    .skm, if it does not lie beside it, and `map` a map file.
    """

    __slots__ = ("_character",)

    def __init__(
        self,
        source: PathLike | Recording,
        name: str | None = None,
        *,
        skeleton: PathLike | None = None,
        map: PathLike | None = None,
    ) -> None:
        from walkon.scene.motion_sources import read_motion, recorded_motion

        if isinstance(source, Recording):
            self._character = recorded_motion(source._take, name)
        elif isinstance(source, str | os.PathLike):
            self._character = read_motion(Path(source), name, skeleton, map)
        else:
            raise InputError(f"a motion is read from a file or a recording, not from {type(source).__name__}.")

    @classmethod
    def along(
        cls,
        path: Sequence[Sequence[float]],
        takes: Iterable["Motion | PathLike"],
        *,
        mirror: bool = True,
        height: float | None = None,
    ) -> "Motion":
        """A new walk through the points of a path, spliced from any takes of walking, for a person of this height."""
        from walkon.scene.motion_sources import spliced_motion

        if isinstance(takes, str | os.PathLike | Motion):
            takes = [takes]
        if isinstance(path, str) or not hasattr(path, "__len__"):
            raise InputError(f"path is {path!r}; it must be a list of points.")
        points = np.array([arguments.point("a point of the path", point)[::2] for point in path]).reshape(-1, 2)
        return cls._of(spliced_motion(points, [as_motion(take)._character for take in takes], mirror, height))

    @property
    def seconds(self) -> float:
        return self._clip.seconds

    @property
    def fps(self) -> float:
        return self._clip.fps

    @property
    def joints(self) -> tuple[str, ...]:
        """The names that its file gives them. Edits take these, and H-Anim's."""
        return self._skeleton.names

    @property
    def syncs(self) -> dict[str, float]:
        """The seconds of its BML sync points."""
        return dict(self._clip.syncs)

    @property
    def contacts(self) -> dict[str, list[tuple[float, float]]]:
        """For the "left" foot and the "right", the first and last second of each time that it is on the ground."""
        from walkon.motion.contacts import foot_contacts, runs

        if "legs" in self._character.lacks:
            raise InputError("it has no human legs, and so no foot contacts.")
        down = np.asarray(foot_contacts(self._character, self._clip).down.any(axis=2))
        spans = ([(first / self.fps, (end - 1) / self.fps) for first, end in runs(foot)] for foot in down.T)
        return dict(zip(("left", "right"), spans, strict=True))

    def positions(self) -> Floats:
        """The world position of every joint, (frames, joints, 3), in the order of `joints`."""
        return world_pose(self._skeleton, self._clip.root, self._clip.rotations, self._clip.offsets)[0]

    def trim(self, start: float = 0.0, end: float | None = None) -> "Motion":
        last = self.seconds + 0.5 / self.fps
        first = arguments.number("trim's start", start, 0, last)
        end = self.seconds if end is None else arguments.number("trim's end", end, first, last)
        return self._with(editing.trim(self._clip, min(first, self.seconds), min(end, self.seconds)))

    def retime(self, speed: float) -> "Motion":
        """So many times as fast."""
        seconds = self.seconds / arguments.number("speed", speed, 0.01, 100)
        self._check_length(seconds)
        return self._with(editing.retime(self._clip, seconds))

    def loop(self, times: int = 1) -> "Motion":
        """With its ends bent to meet, and played so many times. A walk goes on from where each round ends."""
        arguments.number("loop", arguments.whole_number("loop", times), 1, MOST_FRAMES)
        self._check_length(self.seconds * times)
        return self._with(
            editing.loop(self._skeleton, self._clip, times, self._character.joints.get("humanoid_root", 0))
        )

    def mirror(self) -> "Motion":
        return self._with(editing.mirror(self._skeleton, self._clip))

    def rotate(self, joint: str, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> "Motion":
        """Turn a joint by degrees in every frame. Standing at rest, its x points left, y up and z forward."""
        angles = [
            arguments.number(f"rotate's {axis}", angle, -360, 360) for axis, angle in zip("zyx", (z, y, x), strict=True)
        ]
        return self._with(editing.rotate(self._clip, self._joint(joint), quat.from_euler("ZYX", np.radians(angles))))

    def offset(self, joint: str, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> "Motion":
        """Move a joint by metres in every frame, in its parent's axes."""
        shift = np.array(arguments.point("offset", (x, y, z)))
        return self._with(editing.offset(self._skeleton, self._clip, self._joint(joint), shift))

    def layer(
        self,
        over: "Motion | PathLike",
        joints: str | Sequence[str] | None = None,
        *,
        weight: float = 1.0,
        additive: bool = False,
    ) -> "Motion":
        """Play another motion on these joints and all that hang from them, by default the spine and arms.

        With `additive`, its change from its own first frame is added.
        """
        from walkon.motion.retargeting import retarget

        other, own = as_motion(over), self._character
        if joints is not None:
            tops = [self._joint(name) for name in ([joints] if isinstance(joints, str) else joints)]
        else:
            tops = [joint for name, joint in own.joints.items() if name.startswith(("vl", "vt"))] or [0]
        clip = other._clip if other._skeleton is self._skeleton else retarget(other._character, other._clip, own)
        mask = editing.below(self._skeleton, tops) * arguments.number("weight", weight, 0, 1)
        return self._with(editing.layer(self._clip, clip, mask, additive))

    def sync(self, **points: float) -> "Motion":
        """With these seconds for ready, strokeStart, stroke, strokeEnd or relax, in place of any that it has."""
        inner = SEVEN_POINTS[1:-1]
        for point, time in points.items():
            if point not in inner:
                raise InputError(f"syncs: a motion has no sync point '{point}'. {suggest(point, inner)}")
            arguments.number(f"syncs: {point}", time, 0, self.seconds)
        syncs = {point: float(points[point]) for point in inner if point in points}
        if sorted(syncs.values()) != list(syncs.values()):
            raise InputError(f"syncs: the points must come in the order {', '.join(syncs)}.")
        return self._with(replace(self._clip, syncs=syncs))

    def save(self, *paths: PathLike) -> None:
        """Write every file, or none. A suffix picks the format, as for `walkon convert`."""
        from walkon.scene.converting import Options, save

        save(Path(self._character.figure.source).stem, self._character, [Path(path) for path in paths], Options())

    def __repr__(self) -> str:
        return f"<Motion of {len(self.joints)} joints, {self.seconds:.2f} s at {self.fps:g} fps>"

    @classmethod
    def _of(cls, character: Character) -> "Motion":
        motion = cls.__new__(cls)
        motion._character = character
        return motion

    @property
    def _clip(self) -> Clip:
        return next(iter(self._character.figure.clips.values()))

    @property
    def _skeleton(self) -> Skeleton:
        return self._character.figure.skeleton

    def _with(self, clip: Clip) -> "Motion":
        figure = self._character.figure
        return self._of(replace(self._character, figure=replace(figure, clips=dict.fromkeys(figure.clips, clip))))

    def _joint(self, name: str) -> int:
        known = {**self._character.joints, **{own: joint for joint, own in enumerate(self.joints)}}
        spellings = (name, standard_name(name)) if isinstance(name, str) else ()
        for spelling in spellings:
            if spelling in known:
                return known[spelling]
        raise InputError(f"the motion has no joint {name!r}. {suggest(str(name), known)}")

    def _check_length(self, seconds: float) -> None:
        if seconds * self.fps > MOST_FRAMES:
            raise InputError(
                f"that would be {seconds * self.fps:,.0f} frames, and a motion has at most {MOST_FRAMES:,}."
            )


def as_motion(motion: "Motion | PathLike | Recording") -> Motion:
    return motion if isinstance(motion, Motion) else Motion(motion)
