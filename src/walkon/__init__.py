"""walkon: virtual humans of every ability.

The names here and the command line are the public interface. The packages beneath are not.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from walkon.errors import InputError, WalkonError

if TYPE_CHECKING:
    from walkon.body.hanim import JOINTS as JOINTS
    from walkon.mind.maps import CognitiveMap as CognitiveMap
    from walkon.physics.creatures.evolution import evolve as evolve
    from walkon.rig.graph import Rig as Rig
    from walkon.scene.effects import Effect as Effect
    from walkon.scene.file import load as load
    from walkon.scene.minds import Mind as Mind
    from walkon.scene.motions import Motion as Motion
    from walkon.scene.puppets import Puppet as Puppet
    from walkon.scene.recording import Recording as Recording
    from walkon.scene.scene import Person as Person
    from walkon.scene.scene import Scene as Scene
    from walkon.scene.things import Thing as Thing

# Each is imported on first use, since the engine takes a second, which `walkon --help` should not wait for.
_MODULES = {
    "CognitiveMap": "mind.maps",
    "Effect": "scene.effects",
    "JOINTS": "body.hanim",
    "Mind": "scene.minds",
    "Motion": "scene.motions",
    "Person": "scene.scene",
    "Puppet": "scene.puppets",
    "Recording": "scene.recording",
    "Rig": "rig.graph",
    "Scene": "scene.scene",
    "Thing": "scene.things",
    "evolve": "physics.creatures.evolution",
    "load": "scene.file",
}
__all__ = ["InputError", "WalkonError"]
__all__ += _MODULES


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'walkon' has no attribute {name!r}")
    import_module("walkon.render")  # It enters the writers of pictures in the registry.
    return getattr(import_module(f"walkon.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
