"""What the parts of the biped are built with."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from walkon.body.model import Body
from walkon.body.skeleton import Skeleton
from walkon.rig.graph import Rig

TURNING = "rx ry rz"


class Builder:
    """Begins with a node for each of the skeleton's joints, and the control that carries all the others."""

    def __init__(self, body: Body, skeleton: Skeleton) -> None:
        self.rig, self.measures = Rig(), body.measures
        self.at = dict(zip(skeleton.names, skeleton.rest_positions(), strict=True))
        self.size = body.measures.height / 1.7
        self.control("root", None, np.zeros(3), size=0.45)
        for name, parent in zip(skeleton.names, skeleton.parents, strict=True):
            self.rig.add(name, skeleton.names[parent] if parent >= 0 else "root", kind="joint", at=self.at[name])

    def control(self, name: str, parent: str | None, at: Any, *, size: float, **more: Any) -> str:
        return self.rig.add(name, parent, kind="control", at=at, size=size * self.size, **more)

    def spaced(self, name: str, parent: str, at: Any, spaces: Mapping[str, str], kind: str, **more: Any) -> str:
        """A control under an offset that follows one of several nodes, by the control's attribute `space`."""
        offset = self.rig.add(f"{name}_space", parent, at=at)
        self.control(name, offset, at, **more)
        self.rig.attribute(f"{name}.space", "enum", options=list(spaces))
        self.rig.constrain(offset, kind, {node: f"{name}.space == {at}" for at, node in enumerate(spaces.values())})
        return name

    def turning(self, name: str, parent: str, joint: str, **more: Any) -> str:
        """A control that turns a joint."""
        self.control(name, parent, self.at[joint], **{"free": TURNING, **more})
        self.rig.constrain(joint, "orientation", name)
        return name
