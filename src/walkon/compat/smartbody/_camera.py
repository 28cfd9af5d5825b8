"""The camera. Once a script has set any of its eye, centre and field of view, a video is filmed with it."""

import math
from typing import TYPE_CHECKING

from walkon import arguments
from walkon.compat.smartbody._values import SBObject, SrVec, lacking
from walkon.scene.filming import NARROWEST, WIDEST, Filming, View

if TYPE_CHECKING:
    from walkon.compat.smartbody._world import World

_EYE, _CENTRE = SrVec(0.0, 1.7, 3.0), SrVec(0.0, 1.0, 0.0)  # metres, until they are set


class SBCamera(SBObject):
    _needless = ("setScale", "setNearPlane", "setFarPlane", "setAspectRatio")

    def __init__(self, world: "World") -> None:
        super().__init__("camera")
        self._world, self._fov = world, math.radians(60)
        self._eye: SrVec | None = None
        self._centre: SrVec | None = None

    def setEye(self, x: float, y: float, z: float) -> None:
        self._eye = SrVec(*arguments.point("the eye", (x, y, z)))
        self._placed()

    def setCenter(self, x: float, y: float, z: float) -> None:
        self._centre = SrVec(*arguments.point("the centre", (x, y, z)))
        self._placed()

    def setFov(self, radians: float) -> None:
        self._fov = arguments.number("the field of view in radians", radians, *map(math.radians, (NARROWEST, WIDEST)))
        self._placed()

    def setUpVector(self, up: SrVec) -> None:
        x, y, z = up
        if math.hypot(x, z) > 0.01 * y:
            lacking("setUpVector does nothing: walkon's camera keeps the horizon level.")

    def _ends(self) -> tuple[SrVec, SrVec]:
        """The eye and the centre, in metres. A script may set its scale after them."""
        scale = self._world.scale
        return self._eye * scale if self._eye else _EYE, self._centre * scale if self._centre else _CENTRE

    def _placed(self) -> None:
        eye, centre = self._ends()
        if not (centre - eye).len():
            lacking("the camera's eye is at its centre, so it looks along -Z until one of them moves.")
        self._world.scene._stage.layer(Filming).view = self._view

    def _view(self) -> View:
        eye, centre = self._ends()
        return *eye, *(centre if (centre - eye).len() else eye - SrVec(z=1.0)), math.degrees(self._fov)
