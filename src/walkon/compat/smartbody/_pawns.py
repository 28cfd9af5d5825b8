"""Pawns and characters. They join the scene when its clock next moves, so that a script can first set them up."""

import math
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from walkon.behavior.reader import read_script
from walkon.compat.smartbody._skeletons import SBSkeleton
from walkon.compat.smartbody._values import SBObject, SrVec, lacking
from walkon.formats.reading import SUFFIXES
from walkon.world.shapes import LARGEST, SMALLEST

if TYPE_CHECKING:
    from walkon.compat.smartbody._world import World

_WOMEN = re.compile("rachel|female|woman|girl|anna|zira", re.IGNORECASE)  # in a name, a skeleton's or a voice's
_SHAPES = {"sphere": "ball", "box": "box", "capsule": "box"}


class SBPawn(SBObject):
    def __init__(self, world: "World", name: str) -> None:
        super().__init__(name)
        self._world, self._position, self._heading = world, SrVec(), 0.0
        self._entered = False
        self._centre = 0.0  # metres above the base of its shape

    def setPosition(self, position: SrVec) -> None:
        self._position = SrVec(*position)
        self._move()

    def setHPR(self, angles: SrVec) -> None:
        if self._entered:
            self._position = self.getPosition()
        self._heading, pitch, roll = angles
        if pitch or roll:
            lacking("setHPR takes the heading alone: walkon neither pitches nor rolls a pawn or a character.")
        self._move()

    def getPosition(self) -> SrVec:
        return SrVec(*self._place()[0]) * (1.0 / self._world.scale) if self._entered else SrVec(*self._position)

    def getHPR(self) -> SrVec:
        return SrVec(self._place()[1] if self._entered else self._heading)

    def _place(self) -> tuple[SrVec, float]:
        thing = self._world.scene.things[self._name]
        return SrVec(*thing.at) + SrVec(0.0, self._centre), thing.facing

    def _base(self) -> list[float]:
        return list(self._position * self._world.scale - SrVec(0.0, self._centre))

    def _move(self) -> None:
        if self._entered:
            thing = self._world.scene.things[self._name]
            thing.at, thing.facing = self._base(), self._heading

    def _enter(self) -> None:
        shape, size = _SHAPES.get(self._attributes.get("collisionShape", "")), None
        if shape:
            halves = self._attributes.get("collisionShapeScale") or SrVec(0.05, 0.05, 0.05) * (1.0 / self._world.scale)
            size = [min(max(2.0 * half * self._world.scale, SMALLEST), LARGEST) for half in halves]
            size = [size[0]] * 3 if shape == "ball" else size
            self._centre = size[1] / 2.0
        self._world.scene.add_thing(self._name, self._base(), self._heading, shape=shape, size=size)
        self._entered = True


class SBCharacter(SBPawn):
    _needless = ("createStandardControllers", "setFaceDefinition", "setVoice", "setVoiceBackup", "setVoiceBackupCode")

    def __init__(self, world: "World", name: str) -> None:
        super().__init__(world, name)
        self._voice = ""
        self.setSkeleton(SBSkeleton("", None))

    def setSkeleton(self, skeleton: SBSkeleton) -> None:
        self._skeleton = skeleton
        skeleton._changed = self._impair
        skeleton._warn_of_limits()

    def getSkeleton(self) -> SBSkeleton:
        return self._skeleton

    def setVoiceCode(self, code: str) -> None:
        self._voice = code

    def getHeight(self) -> float:
        return (self._skeleton._height() or 1.75) / self._world.scale

    def _impair(self, bml: str) -> None:
        if self._entered:
            self._world.scene.people[self._name]._perform(read_script(bml))

    def _place(self) -> tuple[SrVec, float]:
        person = self._world.scene.people[self._name]
        return SrVec(*person.at), person.facing

    def _move(self) -> None:
        if self._entered:
            x, _, z = self._base()
            self._world.scene.people[self._name]._walker.stand_at((x, z, math.radians(self._heading)))

    def _enter(self) -> None:
        x, _, z = self._base()
        traits: dict[str, Any] = {
            "sex": "female" if _WOMEN.search(f"{self._name} {self._skeleton.getName()} {self._voice}") else "male",
            "body": self._mesh(),
            "impairments": self._skeleton._ranges(),
        }
        if (height := self._skeleton._height()) and 0.7 <= height <= 2.3:
            traits |= {"height": height, "age": 35}
        self._world.scene.add_person(self._name, (x, z), self._heading, **traits)
        self._entered = True
        for bml in self._skeleton._impairments.values():
            self._impair(bml)

    def _mesh(self) -> Path | None:
        name = str(self._attributes.get("deformableMesh", ""))
        path = self._world.assets.file(name) or self._world.assets.file(f"{name}.dae")
        if name and (path is None or path.suffix.lower() not in SUFFIXES):
            lacking(f"the mesh '{name}' is not among the assets that walkon reads, so the default human stands in.")
            return None
        return path
