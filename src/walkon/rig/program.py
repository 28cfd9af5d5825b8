"""Compiles a rig to tables, in an order in which everything comes after what it needs."""

from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError, suggest
from walkon.geometry import quat
from walkon.rig import machine
from walkon.rig.curves import table_of
from walkon.rig.expressions import CURVE
from walkon.rig.nodes import CHANNELS, CONSTRAINTS, MOVES, Constraint, Driver, Limb, Node

_BENT = 1e-4  # the sine of the least bend that shows a limb's plane


class Evaluation:
    """The poses that a rig was evaluated in. Every result has one row for each."""

    def __init__(self, program: "Program", values: Floats, places: Floats, turns: Floats) -> None:
        self._program, self._values, self._places, self._turns = program, values, places, turns

    def position(self, node: str) -> Floats:
        """In the world, (poses, 3)."""
        return self._places[:, _find("node", node, self._program.nodes), :3]

    def rotation(self, node: str) -> Floats:
        """In the world, (poses, 4), as x y z w."""
        return self._turns[:, _find("node", node, self._program.nodes)]

    def value(self, plug: str) -> Floats:
        return self._values[:, _find("plug", plug, self._program.slots)]

    def _size(self, node: str) -> Floats:
        return self._places[:, self._program.nodes[node], 3:]


def _find(what: str, name: str, known: Mapping[str, int]) -> int:
    if name.lower() not in known:
        raise InputError(f"the rig has no {what} '{name}'. {suggest(name, known)}")
    return known[name.lower()]


class Program:
    def __init__(self, nodes: Mapping[str, Node], limbs: Sequence[Limb], drivers: Mapping[str, Driver]) -> None:
        self._graph, self._drivers = nodes, dict(drivers)
        self.nodes = {name: number for number, name in enumerate(nodes)}
        plugs = {f"{name}.{each}": own for name, node in nodes.items() for each, own in node.attributes.items()}
        self.slots = {plug: slot for slot, plug in enumerate(plugs)}
        self._needs: dict[str, list[str]] = {}
        self._rules: list[tuple[Any, ...]] = []
        self._targets: list[tuple[Any, ...]] = []
        rows = [self._node(name, node, limbs) for name, node in nodes.items()]

        limits = np.tile((-np.inf, np.inf, 0.0), (len(self.slots), 1))
        limits[: len(plugs)] = np.reshape([(*own.limits, own.whole) for own in plugs.values()], (-1, 3))
        self._defaults = np.zeros(len(self.slots))
        self._defaults[: len(plugs)] = [own.default for own in plugs.values()]
        spans, code, numbers, keys = self._code()
        steps = [
            (self.nodes[each], 0, 0) if each in nodes else (self.slots[each], *spans[each]) for each in self._order()
        ]
        self._limits, self._steps = limits, np.array(steps, np.int64).reshape(-1, 3)
        self._tables = (
            np.array(rows, machine.NODE),
            np.array(self._rules, machine.RULE),
            np.array(self._targets, machine.TARGET),
            *(code, numbers, keys),
        )

    def run(self, columns: Mapping[str, Any]) -> Evaluation:
        try:
            given = np.array(np.broadcast_arrays(*columns.values(), [0.0]), dtype=float)[:-1].T
        except (ValueError, TypeError):
            raise InputError("values must be numbers, or lists of numbers that are all of one length.") from None
        if given.ndim != 2 or not np.isfinite(given).all():
            raise InputError("values must be finite numbers, or flat lists of them.")
        values, slots = np.tile(self._defaults, (len(given), 1)), [self.slots[plug] for plug in columns]
        low, high, whole = self._limits[slots].T
        values[:, slots] = np.clip(np.where(whole > 0, np.floor(given + 0.5), given), low, high)
        # The last row is the world, which is the parent of nodes that have none.
        places, turns = np.zeros((len(given), len(self.nodes) + 1, 4)), quat.identity(len(given), len(self.nodes) + 1)
        places[..., 3] = 1.0
        machine.evaluate(self._steps, *self._tables, self._limits, values, places, turns)
        return Evaluation(self, values, places, turns)

    def _node(self, name: str, node: Node, limbs: Sequence[Limb]) -> tuple[Any, ...]:
        first = len(self._rules)
        self._needs[name] = [*filter(None, [node.parent]), *(f"{name}.{each}" for each in CHANNELS[:-1])]
        # A limb needs the size of its bones before it reaches.
        for constraint in (each for each in node.constraints if each.kind == "scale"):
            self._add_constraint(name, constraint)
        for limb in limbs:
            if name in (limb.top, limb.middle):
                self._add_bone(name, limb)
        for constraint in (each for each in node.constraints if each.kind != "scale"):
            self._add_constraint(name, constraint)
        at, orient = self._within(node.parent, node)
        order = ["XYZ".index(axis) for axis in node.order]
        return (
            self.nodes.get(node.parent or "", -1),
            self.slots[f"{name}.tx"],
            first,
            len(self._rules),
            order,
            at,
            orient,
        )

    def _within(self, frame: str | None, node: Node) -> tuple[Floats, Floats]:
        """A node's rest in another's frame."""
        if frame is None:
            return node.at, node.orient
        back = quat.inverse(self._graph[frame].orient)
        return quat.rotate(back, node.at - self._graph[frame].at), quat.mul(back, node.orient)

    def _add_constraint(self, name: str, constraint: Constraint) -> None:
        node, first = self._graph[name], len(self._targets)
        for target, weight in constraint.targets.items():
            slot = f"the weight of {target} on {name} ({len(self._rules)})"
            self.slots[slot], self._drivers[slot] = len(self.slots), Driver(weight)
            self._needs[name] += [target, slot]
            shift, turn = self._within(target, node)
            if constraint.kind == "position":
                shift = self._within(node.parent, node)[0] - self._within(node.parent, self._graph[target])[0]
            if not constraint.keep_offset or constraint.kind == "aim":
                shift, turn = np.zeros(3), quat.identity()
            self._targets.append((self.nodes[target], self.slots[slot], shift, turn))
        axis = np.array(constraint.axis)
        if constraint.keep_offset:
            seen = np.mean([self._within(name, self._graph[target])[0] for target in constraint.targets], axis=0)
            axis = seen if np.linalg.norm(seen) > 1e-9 else axis
        self._needs[name] += filter(None, [constraint.up])
        others = (first, len(self._targets), self.nodes.get(constraint.up or "", -1), 0, 0, 0)
        self._rules.append((CONSTRAINTS.index(constraint.kind), others, axis, self._within(constraint.up, node)[1]))

    def _add_bone(self, name: str, limb: Limb) -> None:
        top, middle, end, pole = (self._graph[each].at for each in (limb.top, limb.middle, limb.end, limb.pole))
        normal = np.cross(quat.unit(end - top), quat.unit(middle - top))
        normal = quat.unit(normal if np.linalg.norm(normal) > _BENT else np.cross(end - top, pole - top))
        self._needs[name] += [limb.handle, *(f"{limb.end}.{each}" for each in MOVES)]
        if name == limb.top:
            self._needs[name] += [limb.pole, limb.backward or limb.pole, *(f"{limb.middle}.{each}" for each in MOVES)]
        twist = f"the twist of the limb to {limb.end}"
        if name == limb.top and limb.twist:
            self.slots[twist], self._drivers[twist] = len(self.slots), Driver(limb.twist)
            self._needs[name].append(twist)
        others = [self.nodes[each] for each in (limb.middle, limb.end, limb.handle, limb.pole)]
        others += [self.slots.get(limb.backward or "", -1), self.slots.get(twist, -1)]
        hinge = quat.rotate(quat.inverse(self._graph[name].orient), normal)
        self._rules.append((machine.UPPER if name == limb.top else machine.LOWER, others, hinge, quat.identity()))

    def _code(self) -> tuple[dict[str, tuple[int, int]], Any, Floats, Floats]:
        spans, code, numbers, keys = {}, list[tuple[int, int, int]](), list[float](), np.zeros((0, 5))
        for plug, driver in self._drivers.items():
            first = len(code)
            for operation, what in driver.expression.steps:
                pair = [self.nodes[each] for each in what] if isinstance(what, tuple) else [0, 0]
                code.append((operation, self.slots[what] if isinstance(what, str) else pair[0], pair[1]))
                numbers.append(what if isinstance(what, float) else 0.0)
            if driver.keys:
                code.append((CURVE, len(keys), len(keys) + len(driver.keys) - 1))
                numbers.append(0.0)
                keys = np.vstack([keys, table_of(driver.keys)])
            spans[plug] = first, len(code)
            self._needs[plug] = [*driver.expression.plugs, *driver.expression.nodes]
        return spans, np.array(code, np.int64).reshape(-1, 3), np.array(numbers, float), keys

    def _order(self) -> list[str]:
        needs = {name: [each for each in needed if each in self._needs] for name, needed in self._needs.items()}
        try:
            return list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            raise InputError(
                f"the rig has a cycle, in which each moves the next: {' -> '.join(error.args[1])}"
            ) from None
