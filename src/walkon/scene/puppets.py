"""A body with a control rig, a pose and keys."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from walkon import arguments
from walkon.arguments import choice
from walkon.arrays import Floats
from walkon.body.condition import Condition
from walkon.body.hanim import JOINTS
from walkon.body.impairments import read_impairments
from walkon.body.model import Body
from walkon.errors import InputError
from walkon.motion.character import Character
from walkon.motion.mapping.bodies import character_of
from walkon.motion.retargeting.transfer import retarget
from walkon.motion.showing import posed
from walkon.rig.animation import SHAPES, Animation, baked, joint_poses
from walkon.rig.biped import matching
from walkon.rig.biped.assembly import biped
from walkon.rig.biped.limbs import LIMBS
from walkon.rig.biped.reaching import reach_with_controls
from walkon.rig.dressing import Dressing
from walkon.rig.graph import Rig
from walkon.rig.lint import gimbal_warnings
from walkon.rig.posing import Poses
from walkon.scene.bodies import BodyFile, make_body
from walkon.scene.motions import Motion, as_motion

PathLike: TypeAlias = str | os.PathLike[str]
LONGEST = 600.0  # seconds of keys
_MOST_FRAMES = 40_000
_SWITCH = 0.001  # seconds between the keys before and after a switch


class Puppet:
    """`body` and the traits are as for `Scene.add_person`. Lengths are metres, angles degrees and times seconds."""

    def __init__(self, body: BodyFile | Body | None = None, *, rig: Rig | None = None, **traits: Any) -> None:
        self._written = body, traits
        self._body = make_body("puppet", body, traits)
        self._rig = rig or biped(self._body)
        self._pose, self._animation = Poses(self._rig), Animation(self._rig)
        self._dressing = Dressing(self._body)

    @classmethod
    def load(cls, path: PathLike) -> "Puppet":
        from walkon.scene.puppet_files import read_puppet

        return read_puppet(Path(path))

    @property
    def rig(self) -> Rig:
        return self._rig

    @property
    def times(self) -> list[float]:
        """When there are keys."""
        return self._animation.times

    def get(self, plug: str) -> float:
        return float(self._pose.evaluate().value(self._rig._plug(plug))[0])

    def set(self, control: str, **values: float | str) -> None:
        self._pose.values |= [self._pose.checked(f"{control}.{name}", value) for name, value in values.items()]

    def move(self, control: str, to: Sequence[float]) -> None:
        """Put a control at a point of the world."""
        self._pose.checked(f"{control}.tx", 0.0)
        self._pose.place(control.lower(), np.array([arguments.point("to", to)]))

    def position(self, node: str) -> Floats:
        """Where a joint or a control is in the world."""
        return np.array(self._pose.evaluate().position(node)[0])

    def reset(self) -> None:
        """Back to rest. Keys stay."""
        self._pose.values = {}

    def mirror(self, side: str | None = None) -> None:
        """Give the other side the pose of this one. With no side, turn the whole pose into its mirror image."""
        self._pose.mirror(side and choice("side", side, ("left", "right"))[0] + "_")

    def switch(self, control: str, to: str, *, at: float | None = None) -> None:
        """Change a limb to "ik" or "fk", or a control to another space, and keep the pose. `at` keys the change."""
        control = control.lower()
        if control in LIMBS:
            self._pose.checked(f"{control}.ik", choice("to", to, ("fk", "ik")) == "ik")
        else:
            self._pose.checked(f"{control}.space", to)
        if at is not None:
            self.key(max(arguments.number("at", at, 0.0, LONGEST) - _SWITCH, 0.0), tangent="flat")
        if control in LIMBS:
            matching.switch(self._pose, LIMBS[control], to.lower() == "ik")
        else:
            self._pose.switch_space(control, to)
        if at is not None:
            self.key(at, tangent="flat")

    def reach(
        self, targets: Mapping[str, Sequence[float]], *, balance: bool = True, impairments: object = ()
    ) -> dict[str, float]:
        """Pose the whole body so that joints are at points, within its ranges. Returns by how far each falls short."""
        points = {choice("joint", name, JOINTS): np.array(arguments.point(name, at)) for name, at in targets.items()}
        abilities = Condition(read_impairments(impairments), None, self._body.age).abilities
        return reach_with_controls(self._pose, self._body, abilities, points, balance)

    def key(self, at: float, *controls: str, tangent: str | float = "auto") -> None:
        """Key these controls as they are now, or with none the whole pose."""
        at = arguments.number("at", at, 0.0, LONGEST)
        plugs = [*self._animation.curves, *self._pose.values] or ["root.ty"] * ("root" in self._rig._nodes)
        if controls:
            free = self._rig.controls
            plugs = [
                f"{name}.{each}" for name in (choice("control", one, free) for one in controls) for each in free[name]
            ]
        self._animation.key(at, {plug: np.ravel(self._pose.get(plug)).item(0) for plug in plugs}, tangent)

    def unkey(self, at: float) -> None:
        self._animation.unkey(arguments.number("at", at, 0.0, LONGEST))

    def seek(self, at: float) -> None:
        """Take the pose that the keys give."""
        self._pose.values = self._animation.sample(np.array([arguments.number("at", at, 0.0, LONGEST)]))

    def capture(self, motion: Motion | PathLike, *, arms: str = "fk", legs: str = "ik") -> None:
        """Replace the keys with those that make the controls perform a motion."""
        source = as_motion(motion)._character
        (clip,) = source.figure.clips.values()
        _check_length(clip.seconds, clip.fps)
        clip = retarget(source, clip, character_of(self._body, skin=False))
        places, turns = posed(self._body.skeleton, clip, slice(None))
        world = {name: (places[:, joint], turns[:, joint]) for joint, name in enumerate(JOINTS)}
        modes = {"arm": choice("arms", arms, ("fk", "ik")), "leg": choice("legs", legs, ("fk", "ik"))}
        poses = Poses(self._rig)
        matching.take_up(poses, world, {name: modes[limb.kind] == "ik" for name, limb in LIMBS.items()})
        self._animation.fit(np.arange(clip.frames) / clip.fps, poses.values)
        self.seek(0.0)

    def vertices(self) -> Floats:
        """The skin in this pose, (vertices, 3)."""
        (clip,) = self._character(self._pose, 30.0).figure.clips.values()
        return self._dressing.vertices(clip)

    def weights(self, joint: str) -> Floats:
        """How far each vertex follows a joint."""
        return self._dressing.weights(joint)

    def skin(self, method: str = "linear", *, smooth: int = 0, mirror: str | None = None) -> None:
        """Skin by "linear" blending or "dual-quaternion", with the weights smoothed so many times, and mirrored."""
        self._dressing.choose(method, smooth, mirror)

    def correct(self, name: str, sculpt: Floats, driver: str) -> None:
        """Add a shape that makes the skin `sculpt` in this pose. It fades in as `driver` leaves its rest."""
        rig, found = self._rig, self._pose.evaluate()
        shifts = np.asarray(sculpt, dtype=float)
        if shifts.shape != (now := self.vertices()).shape or not np.isfinite(shifts).all():
            raise InputError(f"the sculpt must be the skin's {len(now):,} vertices, as `vertices` gives them.")
        ends = [float(each.value(rig._plug(driver))[0]) for each in (rig.evaluate(), found)]
        if ends[0] == ends[1]:
            raise InputError(f"{driver} is as it is at rest, so it cannot fade the shape in. Pose the puppet first.")
        if SHAPES not in rig._nodes:
            rig.add(SHAPES)
        rig.attribute(plug := f"{SHAPES}.{name}", limits=(0, 1))
        rig.drive(plug, driver, [(ends[0], 0.0, "flat"), (ends[1], 1.0, "linear")])
        places, turns = joint_poses(self._dressing.figure, rig, found)
        self._dressing.add_shape(name.lower(), self._dressing.unposed(places[0], turns[0], shifts - now))

    def lint(self) -> list[str]:
        """Where the rig breaks a rule, and where the keys, or else this pose, come near gimbal lock."""
        times = self._frames(30.0) if self.times else None
        return self._rig.lint() + gimbal_warnings(self._rig, self._all_poses(30.0).values, times)

    def bake(self, fps: float = 30.0) -> Motion:
        """The keys as a motion, which a scene can play. With no keys it is this pose."""
        return Motion._of(self._character(self._all_poses(fps), fps))

    def save(self, *paths: PathLike, fps: float = 30.0) -> None:
        """Write every file or none: the puppet itself as .yaml, and its baked keys as .glb, .bvh, .mp4 and the like."""
        from walkon.scene.puppet_files import write_puppet

        write_puppet(self, [Path(path) for path in paths], fps)

    def _frames(self, fps: float) -> Floats:
        _check_length(self.times[-1], arguments.number("fps", fps, 1.0, 1000.0))
        return np.arange(int(np.ceil(self.times[-1] * fps - 1e-3)) + 1) / fps

    def _all_poses(self, fps: float) -> Poses:
        return Poses(self._rig, self._animation.sample(self._frames(fps))) if self.times else self._pose

    def _character(self, poses: Poses, fps: float) -> Character:
        character = self._dressing.character()
        clip = baked(character.figure, self._rig, poses.evaluate(), arguments.number("fps", fps, 1.0, 1000.0))
        return replace(character, figure=replace(character.figure, source="puppet", clips={"keys": clip}))


def _check_length(seconds: float, fps: float) -> None:
    if seconds > LONGEST or seconds * fps > _MOST_FRAMES:
        limit = f"{LONGEST:g} s and {_MOST_FRAMES:,} frames"
        raise InputError(f"{seconds:g} s at {fps:g} frames a second is beyond a puppet's limit of {limit}.")
