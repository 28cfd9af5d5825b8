"""A rig as a graph that is built step by step. Each step is checked as it is taken."""

import keyword
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from walkon.arguments import choice, number, point
from walkon.arrays import Floats
from walkon.errors import InputError, suggest
from walkon.geometry import euler, quat
from walkon.rig import expressions, nodes
from walkon.rig.curves import LARGEST, checked_key
from walkon.rig.expressions import Expression
from walkon.rig.nodes import Attribute, Constraint, Driver, Limb, Node
from walkon.rig.program import Evaluation, Program

MOST_NODES = 5000


class Rig:
    """Nodes, and what drives them. A plug is `node.attribute`. Lengths are metres, and angles degrees."""

    def __init__(self) -> None:
        self._nodes: dict[str, Node] = {}
        self._limbs: list[Limb] = []
        self._drivers: dict[str, Driver] = {}
        self._compiled: Program | None = None

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Rig":
        from walkon.rig.file import read_rig

        return read_rig(Path(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        from walkon.rig.file import write_rig

        write_rig(self, Path(path))

    @property
    def controls(self) -> dict[str, tuple[str, ...]]:
        """Each control, with the attributes that an animator may set."""
        return {
            name: tuple(each for each in node.attributes if self._is_free(f"{name}.{each}"))
            for name, node in self._nodes.items()
            if node.kind == "control"
        }

    def add(
        self,
        name: str,
        parent: str | None = None,
        *,
        kind: str = "null",
        at: ArrayLike | None = None,
        orient: ArrayLike | None = None,
        order: str = "YXZ",
        free: str = "tx ty tz rx ry rz",
        shape: str = "ring",
        size: float = 0.1,
    ) -> str:
        """A null, a joint or a control. `at` and the quaternion `orient` are in the world, or else the parent's."""
        name, above = _name(name), None if parent is None else self._node(parent)
        if name in self._nodes:
            raise InputError(f"there is a node '{name}' already.")
        if len(self._nodes) >= MOST_NODES:
            raise InputError(f"the rig has more than the limit of {MOST_NODES:,} nodes.")
        place = np.array(point("at", at)) if at is not None else above.at if above else np.zeros(3)
        turn = _rotation(orient) if orient is not None else above.orient if above else quat.identity()
        self._nodes[name] = Node(
            parent and parent.lower(),
            choice("kind", kind, nodes.KINDS),
            place,
            turn,
            choice("order", order, euler.ORDERS),
            choice("shape", shape, nodes.SHAPES),
            number("size", size, 1e-4, 100.0),
            tuple(choice("channel", each, nodes.CHANNELS) for each in free.split()),
            nodes.channels(),
        )
        self._compiled = None
        return name

    def attribute(
        self,
        plug: str,
        type: str = "float",
        *,
        default: Any = None,
        limits: Sequence[float] | None = None,
        options: Sequence[str] = (),
    ) -> None:
        """A custom attribute. A vector is three plugs, whose names end in `_x`, `_y` and `_z`."""
        node, _, name = plug.partition(".")
        own, name, type = self._node(node).attributes, _name(name), choice("type", type, nodes.TYPES)
        if type == "vector":
            for axis, each in zip("xyz", point("default", (0, 0, 0) if default is None else default), strict=True):
                self.attribute(f"{plug}_{axis}", default=each, limits=limits)
            return
        if name in own:
            raise InputError(f"there is an attribute '{plug}' already.")
        if bool(options) != (type == "enum"):
            raise InputError("options are what an enum has, and no other type.")
        made = Attribute(type, options=tuple(map(_name, options)), text=str(default or "") if type == "string" else "")
        if type in ("enum", "bool") or limits is not None:
            made = replace(
                made, limits=(0.0, len(options) - 1.0 if options else 1.0) if limits is None else _ends(limits)
            )
        usual = min(max(0.0, made.limits[0]), made.limits[1])
        own[name] = replace(made, default=usual if default is None or type == "string" else made.read(plug, default))
        self._compiled = None

    def limit(self, plug: str, low: float, high: float) -> None:
        """Keep an attribute or a channel between two values."""
        plug, ends = self._plug(plug), _ends((low, high))
        node, _, name = plug.partition(".")
        self._nodes[node].attributes[name] = replace(self._attribute(plug), limits=ends)
        self._compiled = None

    def constrain(
        self,
        node: str,
        kind: str,
        targets: str | Mapping[str, float | str],
        *,
        keep_offset: bool = True,
        axis: Sequence[float] = (0.0, 0.0, 1.0),
        up: str | None = None,
    ) -> None:
        """A target's weight is a number or an expression. With no weight at all, the node is left free.

        An aim turns the node the shortest way, from its own rotation or from that of `up`. A scale gives it the
        size that its targets have in the world.
        """
        named = {targets: 1.0} if isinstance(targets, str) else targets
        if not named:
            raise InputError("a constraint needs a target.")
        for each in (node, *named, *([up] if up else [])):
            self._node(each)
        weights = {name.lower(): self._expression(str(weight)) for name, weight in named.items()}
        kind = choice("constraint", kind, nodes.CONSTRAINTS)
        self._node(node).constraints.append(
            Constraint(kind, weights, keep_offset, point("axis", axis), up and up.lower())
        )
        self._compiled = None

    def ik(
        self, end: str, handle: str, pole: str, backward: str | None = None, *, twist: float | str | None = None
    ) -> None:
        """Turn the two nodes above `end` so that it reaches `handle`, with the middle one toward `pole`.

        While the plug `backward` is on, the hinge bends past straight instead, as a knee that snaps back does.
        `twist`, a number or an expression, turns the limb from the pole by degrees about the line to the handle.
        """
        middle = self._node(end).parent
        if not middle or not (top := self._nodes[middle].parent):
            raise InputError(f"an IK chain needs two nodes above '{end}'.")
        a, b, c, _, p = (self._node(each).at for each in (top, middle, end, handle, pole))
        if min(np.linalg.norm(b - a), np.linalg.norm(c - b)) < 1e-6:
            raise InputError(f"a bone of the IK chain to '{end}' has no length.")
        if max(np.linalg.norm(np.cross(c - a, each - a)) for each in (b, p)) < 1e-9:
            raise InputError(f"the pole '{pole}' is in line with its straight limb, so it gives no plane.")
        if any({top, middle} & {limb.top, limb.middle} for limb in self._limbs):
            raise InputError(f"the nodes above '{end}' are in an IK chain already.")
        angle = None if twist is None else self._expression(str(twist))
        self._limbs.append(
            Limb(top, middle, end.lower(), handle.lower(), pole.lower(), backward and self._plug(backward), angle)
        )
        self._compiled = None

    def connect(self, plug: str, source: str) -> None:
        """The plug takes the value of another."""
        self.express(plug, self._plug(source))

    def express(self, plug: str, expression: str) -> None:
        self._drive(plug, Driver(self._expression(expression)))

    def drive(self, plug: str, source: str, keys: Iterable[Sequence[Any]]) -> None:
        """Driven keys. Each is a value of the source, the plug's value there, and perhaps a tangent."""
        listed = list(keys)
        if not listed or any(isinstance(key, str) or len(key) not in (2, 3) for key in listed):
            raise InputError(
                "keys must be a list of [the source's value, the plug's value], each perhaps with a tangent."
            )
        ordered = sorted((checked_key(*key) for key in listed), key=lambda key: key.x)
        if len({key.x for key in ordered}) < len(ordered):
            raise InputError("two keys are at the same value of the source.")
        self._drive(plug, Driver(self._expression(source), tuple(ordered)))

    def evaluate(self, values: Mapping[str, Any] | None = None) -> Evaluation:
        """A batch of poses. A value is one for all poses, or an array with one for each. Limits clamp it."""
        columns = {}
        for plug, value in (values or {}).items():
            plug = self._plug(plug)
            if plug in self._drivers:
                raise InputError(f"{plug} is driven by '{self._drivers[plug].expression.text}', so it cannot be set.")
            columns[plug] = self._attribute(plug).read(plug, value) if isinstance(value, str) else value
        return self._program.run(columns)

    def lint(self) -> list[str]:
        """Where the rig departs from the rules of docs/rigging.md."""
        from walkon.rig.lint import lint_rig

        return lint_rig(self)

    @property
    def _program(self) -> Program:
        self._compiled = self._compiled or Program(self._nodes, self._limbs, self._drivers)
        return self._compiled

    def _node(self, name: str) -> Node:
        if not isinstance(name, str) or name.lower() not in self._nodes:
            raise InputError(f"the rig has no node '{str(name)[:60]}'. {suggest(str(name)[:60], self._nodes)}")
        return self._nodes[name.lower()]

    def _plug(self, plug: str) -> str:
        node, _, name = plug.lower().partition(".")
        if name not in (own := self._node(node).attributes):
            raise InputError(f"'{node}' has no attribute '{name[:60]}'. {suggest(name[:60], reversed(own))}")
        return f"{node}.{name}"

    def _attribute(self, plug: str) -> Attribute:
        node, _, name = plug.partition(".")
        return self._nodes[node].attributes[name]

    def _is_free(self, plug: str) -> bool:
        name, _, attribute = plug.partition(".")
        node = self._nodes[name]
        locked = attribute in nodes.CHANNELS and attribute not in node.free
        return not (locked or plug in self._drivers or node.attributes[attribute].type == "string")

    def _expression(self, text: str) -> Expression:
        expression = expressions.parse(text)
        for plug in expression.plugs:
            self._plug(plug)
        for node in expression.nodes:
            self._node(node)
        return expression

    def _drive(self, plug: str, driver: Driver) -> None:
        if (plug := self._plug(plug)) in self._drivers:
            raise InputError(f"{plug} is driven already, by '{self._drivers[plug].expression.text}'.")
        self._drivers[plug], self._compiled = driver, None


def _name(name: object) -> str:
    if not isinstance(name, str) or not re.fullmatch(r"(?a)[^\W\d]\w{0,99}", name) or keyword.iskeyword(name.lower()):
        raise InputError(
            f"'{str(name)[:60]}' cannot be a name in a rig: use letters a to z, digits and _, as in l_hand."
        )
    return name.lower()


def _ends(limits: Sequence[float]) -> tuple[float, float]:
    if len(limits) != 2:
        raise InputError("limits must be the least value and the most.")
    low = number("the lower limit", limits[0], -LARGEST, LARGEST)
    return low, number("the upper limit", limits[1], low, LARGEST)


def _rotation(orient: Any) -> Floats:
    parts = [number("a part of orient", each, -LARGEST, LARGEST) for each in orient]
    if len(parts) != 4 or not any(parts):
        raise InputError("orient must be a quaternion [x, y, z, w], such as [0, 0, 0, 1].")
    return quat.unit(np.array(parts))
