"""A camera that a scene or a script has placed, which a video uses instead of planning one."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from walkon import arguments
from walkon.behavior.controllers.layer import LIPS, Layer
from walkon.behavior.stage import Stage
from walkon.errors import InputError
from walkon.motion.take import Take

View: TypeAlias = tuple[float, ...]  # as a row of a take's `views`
NARROWEST, WIDEST = 1.0, 150.0  # degrees
_NEAREST = 0.001  # metres


def read_view(eye: object, target: object, fov: object) -> View:
    start, end = arguments.point("eye", eye), arguments.point("target", target)
    if np.linalg.norm(np.subtract(end, start)) < _NEAREST:
        raise InputError("target is where the camera's eye is, so there is no way to look.")
    return *start, *end, arguments.number("fov", fov, NARROWEST, WIDEST)


class Filming(Layer):
    order = LIPS
    view: Callable[[], View]  # as it is now; whoever places the camera supplies it

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self._views: list[View] = []

    def record(self, began: float, frame: int) -> None:
        """A camera that is first placed during a recording has stood there from its start."""
        del self._views[frame:]
        self._views += [self.view()] * (frame + 1 - len(self._views))

    def complete(self, take: Take, began: float) -> Take:
        return replace(take, views=np.array(self._views)) if self._views else take
