"""The input of `walkon inspect`, of any kind, as values and as lines to read."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from walkon import documents
from walkon.cli.inspected_place import describe_place_file, describe_site
from walkon.documents import Document
from walkon.errors import InputError, suggest
from walkon.formats.places import reading as places
from walkon.formats.reading import SUFFIXES
from walkon.formats.tokens import naming
from walkon.motion.mapping.overrides import Overrides
from walkon.scene.inspecting import MARKER_FILES, describe_figure, describe_markers
from walkon.text import read_text

_SCENES, _SCRIPTS = documents.SUFFIXES, (".bml", ".xml")
_INDENT, _WIDTH, _MOST_LISTED = 14, 110, 40
_UNITS = {"height": " m", "unit": " m"}


def describe(
    path: Path, overrides: Overrides, skeleton: Path | None, clip: str | None, layers: Sequence[str] = ()
) -> dict[str, Any]:
    suffix = path.suffix.lower()
    if suffix in SUFFIXES:
        return describe_figure(path, overrides, skeleton, clip)
    if suffix in MARKER_FILES:
        with naming(path):
            return describe_markers(path)
    if suffix in (*places.SUFFIXES, *places.ADVICE):
        return describe_place_file(path, overrides.unit, layers)
    if suffix in _SCENES:
        return _describe_document(path)
    if suffix in _SCRIPTS or _is_markup(path):
        return _describe_performance(path)
    known = (*SUFFIXES, *MARKER_FILES, *places.SUFFIXES, *_SCENES, *_SCRIPTS)
    raise InputError(f"walkon inspects no '{path.suffix}' files. {suggest(suffix, known)}", source=str(path))


def _is_markup(path: Path) -> bool:
    try:
        return read_text(path).lstrip().startswith("<")
    except InputError:
        if path.is_file():
            return False
        raise


def _describe_document(path: Path) -> dict[str, Any]:
    """A place that is written out, a study's place, or a scene with any place that it has."""
    from walkon.scene.sites import KEYS, site_of

    document = Document(path)
    is_scene = document.has("people") and not document.has("journeys")
    if not any(map(document.has, ("place",) if is_scene else ("place", "file", *KEYS))):
        return _describe_performance(path)
    place = describe_site(site_of(path)) | {"file": str(path)}
    if not is_scene:
        return place
    scene = _describe_performance(path)
    notes = [*scene.pop("notes"), *place.pop("notes")]
    return scene | place | {"format": "scene", "notes": notes}


def _describe_performance(path: Path) -> dict[str, Any]:
    from walkon.cli.inputs import read_input  # It brings in the whole engine.

    scripts = read_input(path).scripts
    blocks = [block for script in scripts.values() for block in script]
    kinds = Counter(behavior.kind for block in blocks for behavior in block.behaviors)
    return {
        "file": str(path),
        "format": "scene" if path.suffix.lower() in _SCENES else "script",
        "people": list(scripts),
        "dialects": sorted({block.dialect for block in blocks}),
        "blocks": len(blocks),
        "behaviors": kinds.total(),
        "kinds": dict(kinds.most_common()),
        "notes": list(dict.fromkeys(problem.message for block in blocks for problem in block.problems)),
    }


def lines_of(found: Mapping[str, Any]) -> Iterator[str]:
    """A heading and a value on each line. What is empty is left out."""
    reasons = {("human" if key == "joints" else key): reason for key, reason in found.get("reasons", {}).items()}
    for key, value in found.items():
        if key == "reasons" or value is None or value in ([], {}) or (key == "calibration_frames" and not value):
            continue
        heading = {"loa": "H-Anim level", "calibration_frames": "Calibration"}.get(key, key.capitalize())
        for row in _rows(key, value):
            text = row + (f" ({reasons[key]})" if key in reasons else "")
            for line in textwrap.wrap(text, _WIDTH - _INDENT, break_long_words=False, break_on_hyphens=False):
                yield f"{heading:<{_INDENT}}{line}"
                heading = ""


def _rows(key: str, value: Any) -> list[str]:
    if key == "clips":
        return [f"{each['name']}: {each['frames']} frames, {each['seconds']:.2f} s" for each in value]
    if key == "parts":
        rows = [f"{each['kind']} {each['id']} {each['name']}" for each in value[:_MOST_LISTED]]
        return rows + [f"and {len(value) - len(rows)} more, which --json lists"] * (len(value) > len(rows))
    if key == "calibration_frames":
        return [f"frame {value} is an added pose, which retargeting drops"]
    if key == "notes":
        return list(value)
    if isinstance(value, dict):
        return [f"{name:<{max(map(len, value))}}  {each}" for name, each in value.items()]
    if isinstance(value, list):
        more = len(value) - _MOST_LISTED
        return [", ".join(value[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")]
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    return [(f"{value:.4g}" if isinstance(value, float) else str(value)) + _UNITS.get(key, "")]
