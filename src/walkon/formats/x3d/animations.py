"""Follows each TimeSensor's routes, and reads each HAnimMotion, to find what they move."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from walkon.arrays import Floats
from walkon.body.hanim_levels import standard_name
from walkon.formats.x3d.graph import Node
from walkon.formats.x3d.naming import GENERATOR, joint_in
from walkon.formats.x3d.world import World
from walkon.geometry import quat

Port: TypeAlias = tuple[Node, str]
Track: TypeAlias = Callable[[], Floats]  # gives (frames, n)

_WIDTHS = {
    "PositionInterpolator": 3,
    "SplinePositionInterpolator": 3,
    "OrientationInterpolator": 4,
    "SquadOrientationInterpolator": 4,
    "ScalarInterpolator": 1,
    "SplineScalarInterpolator": 1,
}
_FIELDS = {3: "translation", 4: "rotation"}
_RATE = 60.0  # frames a second, where the keys have no rate of their own
_LEAST_RATE = 20.0
_LONGEST = 4 * 3600.0  # seconds
_MOST_CLIPS = 500
_MOST_STAGES = 8


@dataclass(frozen=True, slots=True, eq=False)
class Animation:
    node: Node
    name: str
    fps: float
    frames: int
    routed: dict[Port, Track]
    named: dict[tuple[str, str], Track]  # by a joint's name and its field, for when no route reaches a joint


def find_animations(world: World, motions: list[Node]) -> list[Animation]:
    timers = world.find("TimeSensor")
    if len(timers) + len(motions) > _MOST_CLIPS:
        raise [*timers, *motions][_MOST_CLIPS].error(f"there are more than {_MOST_CLIPS} animations")
    events = _Events(world)
    return [*map(events.animation, timers), *map(_motion, motions)]


class _Events:
    def __init__(self, world: World) -> None:
        self._world = world
        self._own = any(GENERATOR in node.strings("info") for node in world.find("WorldInfo"))
        self._onward: dict[Port, list[Port]] = defaultdict(list)
        for route in world.routes:
            self._onward[self._port(route.source, route.output)].append(self._port(route.target, route.input))

    def _port(self, node: Node, name: str) -> Port:
        declared = name in self._world.instances.get(node, ())
        return node, name if declared else name.removeprefix("set_").removesuffix("_changed")

    def _follow(self, timer: Node) -> dict[Port, tuple[Node, ...]]:
        """Every port that the timer's fraction reaches, with the interpolators on the way."""
        reached: dict[Port, tuple[Node, ...]] = {(timer, "fraction"): ()}
        waiting = list(reached)
        for port in waiting:
            (node, name), stages, onward = port, reached[port], self._onward.get(port, [])
            steps = [(target, stages) for target in onward]
            if name == "fraction" and node.type == "EaseInEaseOut":
                steps.append(((node, "modifiedFraction"), stages))
            elif name == "fraction" and node.type in _WIDTHS and _width(stages) == 1 and len(stages) < _MOST_STAGES:
                steps += [((node, "value"), (*stages, node))] if len(_keys(node)[0]) else []
            elif name == "fraction" and node.type == "CoordinateInterpolator":
                self._world.note("Animation by CoordinateInterpolator is left out.")
            for target, passed in steps:
                if target not in reached:
                    reached[target] = passed
                    waiting.append(target)
        return reached

    def animation(self, timer: Node) -> Animation:
        reached, seconds = self._follow(timer), timer.number("cycleInterval", 1.0)
        seconds = seconds if seconds > 1e-6 else 1.0
        intervals = self._intervals(
            [_keys(node)[0] for node, name in reached if name == "value" and node.type in _WIDTHS], seconds
        )
        routed: dict[Port, Track] = {
            port: partial(_sample, stages, timer, intervals) for port, stages in reached.items()
        }
        named = {}
        for port, stages in reached.items():  # Later ports are further along, and their names are the surer.
            if name := _FIELDS.get(_width(stages)):
                label = port[1] if port[0] in self._world.instances else port[0].name
                if joint := joint_in(label):
                    named[joint, name] = routed[port]
        owner = self._world.owners.get(timer)
        fps = max(intervals, 1) / seconds
        fps = float(round(fps)) if abs(fps - round(fps)) < 1e-6 * fps else fps
        return Animation(timer, owner.type if owner else timer.name, fps, intervals + 1, routed, named)

    def _intervals(self, keys: list[Floats], seconds: float) -> int:
        """Evenly spaced keys are frames already. Others are sampled, with a frame at the middle of the cycle."""
        longest = max(keys, key=len, default=np.zeros(1))
        most = len(longest) - 1
        if most and np.ptp(longest) > 0.8:  # Converters leave out the last key, or the first.
            most = round(most / min(float(np.ptp(longest)), 1.0))
        even = all(np.abs(row * most - np.rint(row * most)).max() < 0.05 for row in keys)
        if self._own or (even and most >= max(_LEAST_RATE * seconds, 10)):
            return most
        return 2 * math.ceil(max(_RATE * seconds, most) / 2.0 - 1e-6)


def _width(stages: tuple[Node, ...]) -> int:
    return _WIDTHS[stages[-1].type] if stages else 1


def _keys(node: Node) -> tuple[Floats, Floats]:
    keys = np.maximum.accumulate(node.numbers("key"))
    values = node.rows("keyValue", _WIDTHS[node.type])
    return keys[: len(values)], values[: len(keys)]


def _sample(stages: tuple[Node, ...], timer: Node, intervals: int) -> Floats:
    if timer.number("cycleInterval", 1.0) > _LONGEST:
        raise timer.error(f"its cycle is longer than the limit of {_LONGEST / 3600:g} hours")
    signal: Floats = np.linspace(0.0, 1.0, intervals + 1)[:, None]
    for node in stages:
        keys, values = _keys(node)
        before = np.clip(np.searchsorted(keys, signal[:, 0], side="right") - 1, 0, len(keys) - 1)
        after = np.minimum(before + 1, len(keys) - 1)
        share = np.clip((signal[:, 0] - keys[before]) / np.maximum(keys[after] - keys[before], 1e-30), 0.0, 1.0)
        if _WIDTHS[node.type] == 4:
            turns = node.rotations("keyValue")
            signal = quat.slerp(turns[before], turns[after], share)
        else:
            signal = values[before] + (values[after] - values[before]) * share[:, None]
    return signal


def _motion(node: Node) -> Animation:
    """BVH's motion block: degrees, turned in the order of the channels."""
    names = " ".join(node.strings("joints")).replace(",", " ").split()
    groups = list(_channels(node))
    if len(groups) != len(names):
        raise node.error(f"it names {len(names)} joints, and has channels for {len(groups)}")
    columns = sum(map(len, groups))
    values = node.rows("values", columns) if columns else np.empty((0, 0))
    enabled = [word.lower() != "false" for word in node.text("channelsEnabled").replace(",", " ").split()][:columns]
    first, last = int(node.number("startFrame", 0)), int(node.number("endFrame", 0))
    values = (values * (enabled + [True] * (columns - len(enabled))))[max(first, 0) : last + 1 if last > 0 else None]
    step = node.number("frameDuration", 0.1)
    if not 0.0 < step * max(len(values), 1) <= _LONGEST:
        raise node.error(f"its frameDuration must be above 0, and make at most {_LONGEST / 3600:g} hours")
    named: dict[tuple[str, str], Track] = {}
    for name, channels, end in zip(names, groups, np.cumsum(list(map(len, groups))), strict=True):
        own, joint = values[:, end - len(channels) : end], standard_name(name) or name
        if name == "IGNORED" or not len(values):
            continue
        if turning := [at for at, channel in enumerate(channels) if channel.endswith("ROTATION")]:
            order = "".join(channels[at][0] for at in turning)
            named[joint, "rotation"] = partial(quat.from_euler, order, np.radians(own[:, turning]))
        if any(channel.endswith("POSITION") for channel in channels):  # X_ITE's scale channels are passed over.
            axes = np.array([[channel == f"{axis}POSITION" for axis in "XYZ"] for channel in channels], dtype=float)
            named[joint, "translation"] = partial(np.matmul, own, axes)
    return Animation(node, node.text("name") or node.name, 1.0 / step, len(values), {}, named)


def _channels(node: Node) -> Iterator[list[str]]:
    words, at = node.text("channels").replace(",", " ").replace('"', " ").upper().split(), 0
    while at < len(words):
        if words[at] not in tuple("0123456789"):
            raise node.error(f"channels has '{words[at][:40]}' where a count belongs")
        group = words[at + 1 : at + 1 + int(words[at])]
        if len(group) < int(words[at]) or any(
            w[0] not in "XYZ" or w[1:] not in ("POSITION", "ROTATION", "SCALE") for w in group
        ):
            raise node.error(f"channels needs {words[at]} of Xposition to Zrotation, not '{' '.join(group)[:80]}'")
        at += 1 + len(group)
        yield group
