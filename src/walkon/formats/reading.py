"""Finds the reader of a body or a motion by the file's suffix."""

import os
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from walkon.errors import InputError, suggest

if TYPE_CHECKING:
    from walkon.motion.figure import Figure

# Each names a function from a Path to a Figure, which is imported on first use.
_READERS = {
    (".x3d", ".x3dv", ".x3dz", ".x3dvz", ".wrl", ".wrz"): "walkon.formats.x3d.reader:read_x3d",
    (".glb", ".gltf", ".vrm", ".vrma"): "walkon.formats.gltf.reader:read_gltf",
    (".fbx",): "walkon.formats.fbx:read_fbx",
    (".dae",): "walkon.formats.collada:read_collada",
    (".bvh",): "walkon.formats.bvh_reader:read_bvh",
    (".asf", ".amc"): "walkon.formats.acclaim:read_acclaim",
    (".sk", ".skm"): "walkon.formats.smartbody:read_smartbody",
    (".obj",): "walkon.formats.meshes.obj:read_obj",
    (".ply",): "walkon.formats.meshes.ply:read_ply",
    (".stl",): "walkon.formats.meshes.stl:read_stl",
}
SUFFIXES = {suffix: reader for suffixes, reader in _READERS.items() for suffix in suffixes}


def read_figure(path: str | os.PathLike[str]) -> "Figure":
    """What the file holds, in its own unit and axes."""
    file = Path(path)
    if reader := SUFFIXES.get(file.suffix.lower()):
        read: Callable[[Path], Figure] = resolve_name(reader)
        return read(file)
    kind = f"'{file.suffix}' files" if file.suffix else "files with no suffix"
    raise InputError(f"walkon reads no body or motion from {kind}. {suggest(file.suffix, SUFFIXES)}", source=str(file))
