"""SmartBody's Python interface. `walkon run script.py` runs a script with these names defined, as SmartBody does.

In a program of your own: `from walkon.compat.smartbody import *`, then the script, then `record().save("out.mp4")`.
"""

import os
from pathlib import Path

from walkon.compat.smartbody import _camera, _interface
from walkon.compat.smartbody._running import located, run_file
from walkon.compat.smartbody._values import NoCounterpart, Nothing, SBEventHandler, SBScript, SrQuat, SrVec
from walkon.compat.smartbody._world import World
from walkon.scene.recording import Recording
from walkon.scene.scene import Scene

__all__ = [
    "DoubleVec",
    "FloatVec",
    "IntVec",
    "NoCounterpart",
    "SBEventHandler",
    "SBScript",
    "SrQuat",
    "SrVec",
    "StringVec",
    "bml",
    "createRetargetInstance",
    "getCamera",
    "getScene",
    "load",
    "record",
    "reset",
    "retargetBehaviorSet",
    "scene",
    "setupBehaviorSet",
    "sim",
]

_worlds: list[World] = []  # the present one; SmartBody's interface has one scene for the whole process


def _world() -> World:
    if not _worlds:
        reset()
    return _worlds[0]


scene, bml, sim = (
    kind(_world) for kind in (_interface.SBScene, _interface.SBBmlProcessor, _interface.SBSimulationManager)
)
StringVec = DoubleVec = FloatVec = IntVec = list
# Everybody in walkon can walk, reach and gesture, and any motion fits any body.
setupBehaviorSet = retargetBehaviorSet = createRetargetInstance = Nothing()


def getCamera() -> _camera.SBCamera:
    return _world().camera


def getScene() -> _interface.SBScene:
    return _interface.SBScene(_world)


def reset(folder: str | os.PathLike[str] = ".", seed: int = 0) -> None:
    """Begin again with an empty scene, whose assets are looked for from `folder`."""
    _worlds[:] = [World(Path(folder), seed)]
    _worlds[0].namespace.update({name: globals()[name] for name in __all__}, __name__="__main__", xrange=range)


def load(path: str | os.PathLike[str], seed: int = 0) -> Scene:
    """Run a script in an empty scene, and return that as a walkon scene. The script is a program, and is trusted."""
    reset(Path(path).parent, seed)
    world = _world()
    world.script_files.add(str(Path(path)))
    try:
        run_file(Path(path), world.namespace)
    except Exception as error:
        raise located(error, world.script_files) from error
    world.enter()
    return world.scene


def record(seconds: float | None = None, fps: float = 30) -> Recording:
    """Run the clock: by default until all BML has ended, or to 10 s if there is an update script."""
    _world().enter()
    return _world().scene.run(seconds, fps)
