"""Tells walkon's own YAML formats apart by their keys, and checks those that are not performed."""

from collections.abc import Callable
from pathlib import Path

from walkon.behavior.languages import lexicon as intentions
from walkon.behavior.lexicon import reading as gestures
from walkon.body.presets import Preset
from walkon.documents import Document
from walkon.mind.maps import CognitiveMap
from walkon.motion.mapping.overrides import read_overrides
from walkon.scene import sites
from walkon.scene.puppet_files import PUPPET_KEYS, read_puppet
from walkon.scene.rigging import read_hints
from walkon.studies.codes.code import read_code
from walkon.studies.file import is_study, read_study
from walkon.world.crowd.populations import read_population

# The keys that only this format has, and what raises for a fault in it.
_FORMATS: dict[str, tuple[tuple[str, ...], Callable[[Path], object]]] = {
    "gait": (("deficits",), lambda path: Preset(path, path.stem)),
    "mind": (("concepts",), CognitiveMap),
    "puppet": (PUPPET_KEYS, read_puppet),
    "code": (("rules",), read_code),
    "population": (("kinds", "manner", "groups"), read_population),
    "intentions": (("intentions",), intentions.extended),
    "place": (("file", *sites.KEYS), sites.site_of),
    "joint-map": (("joints", "unit", "up", "forward"), lambda path: read_overrides(map_path=path)),
    "gestures": (("hand_shapes", "gestures", "poses"), lambda path: gestures.extended(gestures.built_in(), path)),
    "hints": ((), read_hints),
    "study": ((), read_study),
}


def format_of(path: Path) -> str:
    """One of those above, or else "scene"."""
    document = Document(path)
    if is_study(document):
        return "study"
    if any(map(document.has, ("people", "crowd", "crowds", "effects", "things"))):
        return "scene"
    if isinstance(document.plain("poses"), dict):
        return "gestures"
    if isinstance(joints := document.plain("joints"), dict) and list in map(type, joints.values()):
        return "hints"
    return next((name for name, (keys, _) in _FORMATS.items() if any(map(document.has, keys))), "scene")


def notes_on(path: Path, format: str) -> list[str]:
    """What is doubtful in a file that is no scene. A fault raises."""
    if format == "puppet":
        return read_puppet(path).lint()
    _FORMATS[format][1](path)
    return []
