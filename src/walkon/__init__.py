"""walkon: virtual humans of every ability.

The names here and the command line are the public interface. The packages beneath are not.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from walkon.errors import InputError, WalkonError

if TYPE_CHECKING:
    from walkon._public import JOINTS, Motion, Person, Puppet, Recording, Rig, Scene, Thing, load

__all__ = [
    "JOINTS",
    "InputError",
    "Motion",
    "Person",
    "Puppet",
    "Recording",
    "Rig",
    "Scene",
    "Thing",
    "WalkonError",
    "load",
]


def __getattr__(name: str) -> object:
    # The engine takes a second to import, which `walkon --help` should not wait for.
    if name in __all__:
        return getattr(import_module("walkon._public"), name)
    raise AttributeError(f"module 'walkon' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
