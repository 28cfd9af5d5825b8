"""The values of a rig's controls in a batch of poses, and changes to them that are worked out from the world."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from walkon.arrays import Floats
from walkon.errors import InputError
from walkon.geometry import euler, quat
from walkon.rig.graph import Rig
from walkon.rig.nodes import MOVES, TURNS
from walkon.rig.program import Evaluation
from walkon.rig.weights import other_side

_FLIPPED = ("tx", "ry", "rz")
_NOTHING = 1e-9


class Poses:
    """A value is one number for all poses, or an array. A plug that is absent has its default."""

    def __init__(self, rig: Rig, values: Mapping[str, Any] | None = None) -> None:
        self.rig, self.values = rig, dict(values or {})

    def evaluate(self) -> Evaluation:
        return self.rig._program.run(self.values)

    def get(self, plug: str) -> Any:
        return self.values.get(plug, self.rig._attribute(plug).default)

    def checked(self, plug: str, value: object) -> tuple[str, float]:
        """A user's plug and value, if an animator may set that."""
        rig, plug = self.rig, self.rig._plug(plug)
        node = plug.partition(".")[0]
        if rig._nodes[node].kind != "control":
            raise InputError(f"'{node}' is part of the rig's mechanism, and no control.")
        if not rig._is_free(plug):
            raise InputError(f"{plug} is locked. Of '{node}' you may set {', '.join(rig.controls[node]) or 'nothing'}.")
        return plug, rig._attribute(plug).read(plug, value)

    def place(self, control: str, position: Floats | None = None, rotation: Floats | None = None) -> None:
        """Set a control's free channels so that it is there in the world, in each pose."""
        node, found = self.rig._nodes[control], self.evaluate()
        at, above, orient = node.at[None], quat.identity(1), node.orient
        size: Floats = np.ones((1, 1))
        if node.parent:
            offset, orient = self.rig._program._within(node.parent, node)
            above, size = found.rotation(node.parent), found._size(node.parent)
            at = found.position(node.parent) + quat.rotate(above, offset * size)
        back, channels = quat.inverse(quat.mul(above, orient)), dict[str, Floats]()
        if position is not None:
            channels |= zip(MOVES, (quat.rotate(back, position - at) / size).T, strict=True)
        if rotation is not None:
            names = [f"r{axis}" for axis in node.order.lower()]
            before = np.radians([np.ravel(self.get(f"{control}.{name}"))[0] for name in names])
            angles = euler.from_matrices(quat.to_matrix(quat.mul(back, rotation)), node.order)
            channels |= zip(names, np.degrees(euler.continuous(np.vstack([before, angles]))[1:]).T, strict=True)
        for name, values in channels.items():
            if self.rig._is_free(plug := f"{control}.{name}"):
                self.values[plug] = np.clip(values * (np.abs(values) > _NOTHING), *node.attributes[name].limits)

    def switch_space(self, control: str, space: object) -> None:
        """The control stays where it is."""
        plug, value = self.checked(f"{control}.space", space)
        found = self.evaluate()
        self.values[plug] = value
        self.place(control, found.position(control), found.rotation(control))

    def mirror(self, source: str | None) -> None:
        """Copy the side whose names begin with `source` to the other, or with none turn the whole pose round."""
        before, mirrored = dict(self.values), {}
        for plug, value in before.items():
            if other_side(plug) in self.rig._program.slots and (source is None or plug.startswith(source)):
                mirrored[other_side(plug)] = -value if plug.partition(".")[2] in _FLIPPED else value
        kept = {plug: value for plug, value in before.items() if source and not plug.startswith(other_side(source))}
        self.values = kept | mirrored

    def clear(self, control: str, channels: tuple[str, ...] = (*MOVES, *TURNS)) -> None:
        for name in channels:
            self.values.pop(f"{control}.{name}", None)
