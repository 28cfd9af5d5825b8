"""`walkon rig`: from the file of a mesh to the files of a person, and the check of a rig that somebody has made."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from walkon import arguments
from walkon.arrays import Floats
from walkon.documents import Document, Point, Section, Whole, is_yaml
from walkon.errors import InputError, suggest
from walkon.formats import registry
from walkon.formats.reading import read_figure
from walkon.motion.mapping.bodies import body_of
from walkon.motion.mapping.overrides import Overrides
from walkon.motion.mapping.recognition import recognise
from walkon.outputs import check_writable, explaining, staged
from walkon.rig.fitting.rigging import rig_figure
from walkon.rig.lint import lint_character
from walkon.scene import converting
from walkon.scene.puppet_files import body_entry, puppet_text, read_puppet
from walkon.scene.puppets import Puppet

_WORDS = {"ankle": "talocrural", "wrist": "radiocarpal", "ball": "metatarsophalangeal_2"}
_SIDED = ("hip", "knee", "ankle", "ball", "shoulder", "elbow", "wrist")
_HINTED = {f"{side}_{word}": f"{side}_{_WORDS.get(word, word)}" for word in _SIDED for side in "lr"}
_HINTED |= {joint: joint for joint in _HINTED.values()} | {"head": "skullbase", "skullbase": "skullbase"}


class HintsFile(Section):
    walkon: Whole
    joints: dict[str, Point]


def rig_mesh(
    source: Path, outputs: Sequence[Path], overrides: Overrides, hints: Path | None, height: float | None
) -> dict[str, Any]:
    """Write every output or none, and say what was found. A .yaml output is a puppet of the first .glb."""
    puppets = [path for path in dict.fromkeys(outputs) if is_yaml(path)]
    bodies = [path for path in outputs if path not in puppets]
    skinned = next((path for path in bodies if path.suffix.lower() == ".glb"), None)
    if puppets and not skinned:
        raise InputError("a puppet names the file of its body, so write a .glb too", source=str(puppets[0]))
    registry.check_outputs(bodies, 1)
    for path in puppets:
        check_writable(path)
    height = None if height is None else arguments.number("height", height, 0.4, 3.5)
    marks = read_hints(hints) if hints else {}
    figure = read_figure(source)
    rigged = rig_figure(figure, overrides, marks, height)
    character = recognise(rigged.figure, Overrides(unit=1.0))
    with staged(puppets) as drafts:
        for path, draft in zip(puppets, drafts, strict=True):
            text = puppet_text(Puppet(body_of(character)), body_entry(skinned, {}, path.parent), path)
            with explaining(path):
                draft.write_text(text, encoding="utf-8")
        converting.save(source.stem, character, bodies, converting.Options())
    skeleton = character.figure.skeleton
    return {
        "file": os.fspath(source),
        "confidence": round(rigged.confidence, 2),
        "doubts": list(rigged.doubts),
        **{"up": rigged.up, "unit": rigged.unit, "height": round(rigged.height, 3), "digits": list(rigged.digits)},
        "joints": dict(zip(skeleton.names, skeleton.rest_positions().round(4).tolist(), strict=True)),
        "notes": list(dict.fromkeys(figure.notes)),
    }


def lint_file(source: Path, overrides: Overrides) -> list[str]:
    if is_yaml(source):
        return read_puppet(source).lint()
    character = recognise(read_figure(source), overrides)
    return lint_character(character)


def read_hints(path: Path) -> Mapping[str, Floats]:
    document = Document(path)
    hints = document.read(HintsFile).joints
    for name, place in hints.items():
        if name not in _HINTED:
            raise document.error(f"this joint takes no hint. {suggest(name, _HINTED)}", "joints", name)
        if len(place) != 3:
            raise document.error("a hint is [x, y, z], in the mesh's own unit and axes", "joints", name)
    return {_HINTED[name]: np.array(place) for name, place in hints.items()}
