"""The three objects that a SmartBody script finds defined: `scene`, `bml` and `sim`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from walkon import arguments
from walkon.behavior.reader import read_script
from walkon.compat.smartbody._camera import SBCamera
from walkon.compat.smartbody._motions import Library, SBMotion
from walkon.compat.smartbody._pawns import SBCharacter, SBPawn
from walkon.compat.smartbody._running import run_file
from walkon.compat.smartbody._skeletons import SBSkeleton
from walkon.compat.smartbody._values import Forgiving, SBEventHandler, SBObject, SBScript, lacking
from walkon.compat.smartbody._world import World
from walkon.text import read_text

_Pawn = TypeVar("_Pawn", bound=SBPawn)
# SmartBody's own scripts of these kinds set up joint maps, viewers and the motions that its controllers need.
_SET_UP = ("behaviorset", "default-viewer", "default-behavior", "init-diphone")


class _Part(SBObject):
    """`world` gives the present one, so that a name imported before `reset` still works after it."""

    def __init__(self, world: Callable[[], World]) -> None:
        super().__init__()
        self._present = world

    @property
    def _world(self) -> World:
        return self._present()


class SBScene(_Part):
    _needless = (
        *("getJointMapManager", "createFaceDefinition", "getFaceDefinition", "getBehaviorSetManager"),
        *("getRetargetManager", "getSteerManager", "getDiphoneManager"),
    )

    def setMediaPath(self, folder: str) -> None:
        self._world.assets.set_media(folder)

    def getMediaPath(self) -> str:
        return str(self._world.assets.media)

    def addAssetPath(self, kind: str, folder: str) -> None:
        self._world.assets.add(folder)

    def loadAssetsFromPath(self, folder: str) -> None:
        self._world.assets.add(folder)

    def loadAssets(self) -> None:
        self._world.assets.scan()

    def run(self, name: str) -> None:
        world = self._world
        if Path(name).name.lower().startswith(_SET_UP) or name.lower().endswith("-map.py"):
            return
        if path := world.assets.file(name) or world.assets.file(f"{name}.py"):
            world.script_files.add(str(path))
            run_file(path, world.namespace)
        else:
            lacking(f"the script '{name}' is not among the assets, and is not run.")

    def setScale(self, metres: float) -> None:
        self._world.scene._stage.scale = arguments.number("the scale", metres, 1e-4, 1e3)

    def getScale(self) -> float:
        return self._world.scale

    def getMotion(self, name: str) -> SBMotion:
        return self._world.library.motion(name)

    def getMotionNames(self) -> list[str]:
        return self._world.library.names()

    def getSkeleton(self, name: str) -> SBSkeleton:
        return self._world.library.skeleton(name)

    def createSkeleton(self, name: str) -> SBSkeleton:
        model = self.getSkeleton(name)
        copy = SBSkeleton(name, model._path)
        copy.rescale(model._factor)
        return copy

    def createCharacter(self, name: str, kind: str = "") -> SBCharacter | None:
        return self._create(SBCharacter, name)

    def createPawn(self, name: str) -> SBPawn | None:
        return self._create(SBPawn, name)

    def _create(self, kind: type[_Pawn], name: str) -> _Pawn | None:
        if arguments.identifier(name) in self._world.objects:
            return None
        made = self._world.objects[name] = kind(self._world, name)
        return made

    def getCharacter(self, name: str) -> SBCharacter | None:
        return self._world.characters.get(name)

    def getPawn(self, name: str) -> SBPawn | SBCamera | None:
        return self._world.objects.get(name, self._world.camera if name == "camera" else None)

    def getCharacterNames(self) -> list[str]:
        return list(self._world.characters)

    def getPawnNames(self) -> list[str]:
        return [name for name in self._world.objects if name not in self._world.characters]

    def getNumCharacters(self) -> int:
        return len(self._world.characters)

    def addScript(self, name: str, script: SBScript) -> None:
        self._world.scripts[name] = script

    def removeScript(self, name: str) -> None:
        self._world.scripts.pop(name, None)

    def command(self, text: str) -> None:
        self.commandAt(0.0, text)

    def commandAt(self, seconds: float, text: str) -> None:
        """Only a script can give a command, so its Python is as trusted as the script is."""
        word, _, code = text.strip().partition(" ")
        if word == "python":
            self._world.later(seconds, partial(exec, code, self._world.namespace))
        else:
            lacking(f"the old-style command '{word}' has no counterpart in walkon, and does nothing.")

    def getAssetManager(self) -> "SBScene":
        return self

    def getBlendManager(self) -> Library:
        return self._world.library

    getStateManager = getGestureMapManager = getBlendManager

    def getEventManager(self) -> "SBEventManager":
        return SBEventManager(self._world.handlers)

    def getBmlProcessor(self) -> "SBBmlProcessor":
        return SBBmlProcessor(self._present)

    def getSimulationManager(self) -> "SBSimulationManager":
        return SBSimulationManager(self._present)


class SBEventManager(Forgiving):
    def __init__(self, handlers: dict[str, SBEventHandler]) -> None:
        self._handlers = handlers

    def addEventHandler(self, kind: str, handler: SBEventHandler) -> None:
        self._handlers[kind] = handler

    def removeEventHandler(self, kind: str) -> None:
        self._handlers.pop(kind, None)


class SBBmlProcessor(_Part):
    def execBML(self, character: str, xml: str) -> str:
        return self.execBMLAt(0.0, character, xml)

    def execBMLAt(self, seconds: float, character: str, xml: str) -> str:
        """So many seconds from now."""
        return self._world.send(seconds, character, read_script(xml, smartbody=True))

    execXML, execXMLAt = execBML, execBMLAt

    def execBMLFile(self, character: str, name: str) -> str:
        path = self._world.assets.file(name) or Path(name)
        return self._world.send(0.0, character, read_script(read_text(path), str(path), smartbody=True))

    def interruptCharacter(self, character: str, seconds: float = 0.0) -> None:
        self.interruptBML(character, None)

    def interruptBML(self, character: str, block: str | None, seconds: float = 0.0) -> None:
        """It stops now. walkon takes its own time to let go, whatever `seconds` says."""
        world = self._world
        for name in world.named(character):
            world.later(0.0, lambda name=name: world.scene.people[name].interrupt(block))  # type: ignore[misc]


class SBSimulationManager(_Part):
    _needless = ("start", "resume", "stop", "setupTimer")

    def getTime(self) -> float:
        return self._world.scene.time

    def setTime(self, seconds: float) -> None:
        """The clock goes only forward, and what passes meanwhile is not recorded."""
        self._world.scene.step(max(seconds - self.getTime(), 0.0))
