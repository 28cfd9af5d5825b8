"""A puppet as YAML: its body, its rig, its skin and its keys."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from walkon.body.model import Body, Morph
from walkon.documents import Document, Number, Section, Text, Whole, is_yaml
from walkon.errors import InputError
from walkon.outputs import check_writable, explaining, staged
from walkon.rig import file as rig_file
from walkon.rig.curves import Key, checked_key
from walkon.scene import converting
from walkon.scene.bodies import FILE_KEYS
from walkon.scene.puppets import LONGEST, Puppet
from walkon.scene.schema import Bodied

PUPPET_KEYS = ("rig", "curves", "poses", "pose")
_Value = Annotated[Any, BeforeValidator(rig_file.number_or_word)]


class _PoseEntry(Section):
    t: Number
    tangent: _Value = "auto"
    set: dict[str, dict[str, _Value]] = Field(default_factory=dict)


class _SkinEntry(Section):
    method: Text = "linear"
    smooth: Whole = 0
    mirror: Text | None = None


class _ShapeEntry(Section):
    name: Text
    vertices: tuple[Whole, ...]
    shifts: tuple[Number, ...]


class PuppetFile(Bodied):
    walkon: Whole
    rig: rig_file.RigEntry | None = None
    skin: _SkinEntry = _SkinEntry.model_construct()
    shapes: tuple[_ShapeEntry, ...] = ()
    curves: dict[str, rig_file.KeyEntries] = Field(default_factory=dict)
    poses: tuple[_PoseEntry, ...] = ()
    pose: dict[str, _Value] = Field(default_factory=dict)


def read_puppet(path: Path) -> Puppet:
    document = Document(path)
    entry = document.read(PuppetFile)
    rig = rig_file.build(document, entry.rig) if entry.rig else None
    with document.locating("body"):
        puppet = Puppet(entry.body.file_in(document, "body"), rig=rig, **entry.body.traits())
    with document.locating("skin"):
        puppet.skin(**entry.skin.model_dump())
    for number, shape in enumerate(entry.shapes):
        with document.locating("shapes", number):
            if len(shape.shifts) != 3 * len(shape.vertices) or sorted(set(shape.vertices)) != list(shape.vertices):
                raise InputError("vertices must rise, and each needs three shifts.")
            vertices = np.clip(np.array(shape.vertices, dtype=float), -1, 2**30).astype(np.int32)
            puppet._dressing.add_shape(shape.name, Morph(vertices, np.array(shape.shifts, np.float32).reshape(-1, 3)))
    for plug, keys in entry.curves.items():
        with document.locating("curves", plug):
            set_curve(puppet, plug, keys)
    for number, pose in enumerate(entry.poses):
        if number and pose.t <= entry.poses[number - 1].t:
            raise document.error("poses must follow one another in time", "poses", number, "t")
        for control, values in pose.set.items():
            with document.locating("poses", number, "set", control):
                puppet.set(control, **values)
        with document.locating("poses", number):
            puppet.key(pose.t, tangent=pose.tangent)
    puppet.seek(0.0)
    for plug, value in entry.pose.items():
        with document.locating("pose", plug):
            puppet._pose.values |= [puppet._pose.checked(plug, value)]
    return puppet


def set_curve(puppet: Puppet, plug: str, keys: Sequence[Sequence[Any]]) -> None:
    if not keys or any(len(key) not in (2, 3) for key in keys):
        raise InputError("a curve is a list of [seconds, value], each perhaps with a tangent.")
    curve: list[Key] = []
    for time, value, *tangent in keys:
        plug, value = puppet._pose.checked(plug, value)
        curve.append(checked_key(time, value, *tangent))
    if not (np.diff([-1e-9, *(key.x for key in curve), LONGEST + 1e-9]) > 0.0).all():
        raise InputError(f"a curve's keys must follow one another in time, from 0 to {LONGEST:g} s.")
    puppet._animation.curves[plug] = curve


def write_puppet(puppet: Puppet, paths: Sequence[Path], fps: float) -> None:
    own = [path for path in dict.fromkeys(paths) if is_yaml(path)]
    for path in own:
        check_writable(path)
    texts = [puppet_text(puppet, body_entry(*puppet._written, path.parent), path) for path in own]
    with staged(own) as drafts:
        for path, draft, text in zip(own, drafts, texts, strict=True):
            with explaining(path):
                draft.write_text(text, encoding="utf-8")
        if others := [path for path in paths if path not in own]:
            converting.save("puppet", puppet.bake(fps)._character, others, converting.Options())


def body_entry(body: Any, traits: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    assert not isinstance(body, Body)
    entry = {**(body if isinstance(body, Mapping) else {"file": body}), **traits}
    entry = {key: value for key, value in entry.items() if value is not None}
    return entry | {key: Path(os.path.relpath(entry[key], folder)).as_posix() for key in FILE_KEYS[:2] if key in entry}


def puppet_text(puppet: Puppet, body: Mapping[str, Any], path: Path) -> str:
    dressing = puppet._dressing
    shapes = [
        {
            "name": name,
            "vertices": shape.vertices.tolist(),
            "shifts": shape.deltas.astype(float).round(6).ravel().tolist(),
        }
        for name, shape in dressing.shapes.items()
    ]
    sections = {
        "body": dict(body),
        "skin": {"method": dressing.method, "smooth": dressing.smooth, "mirror": dressing.mirror},
        "curves": puppet._animation.curves,
        "pose": {} if puppet.times else {plug: np.ravel(value).item(0) for plug, value in puppet._pose.values.items()},
        "shapes": shapes,
        "rig": rig_file.described(puppet.rig),
    }
    return rig_file.document_text(sections, path)
