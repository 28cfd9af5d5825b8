"""Finds what is wrong with one script or scene, and tells faults from what is only not performed yet."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from walkon.behavior import dialects
from walkon.behavior.script import BEHAVIOR_TYPE_NOT_SUPPORTED, PARSING_FAILURE, Behavior
from walkon.body.presets import Preset
from walkon.cli.inputs import ScriptFile, read_input
from walkon.documents import Document
from walkon.errors import InputError, suggest
from walkon.scene.file import SceneFile
from walkon.text import read_text

_NUMBER = re.compile(r"[+-]?[0-9.]+(e[+-]?[0-9]+)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Finding:
    severity: Literal["error", "warning"]
    type: str
    message: str
    source: str | None
    line: int | None
    block: str | None = None
    behavior: str | None = None


@dataclass(frozen=True, slots=True)
class Report:
    path: str
    findings: tuple[Finding, ...] = ()
    unreadable: str | None = None  # why the file could not be examined

    @property
    def ok(self) -> bool:
        return not self.unreadable and all(each.severity == "warning" for each in self.findings)

    def summary(self) -> str:
        faults = sum(each.severity == "error" for each in self.findings)
        warnings = len(self.findings) - faults
        return f"{self.path}: {_count(faults, 'fault')}" + (f", {_count(warnings, 'warning')}" if warnings else "")


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"


def examine(path: Path, things: Mapping[str, Sequence[float]]) -> Report:
    """Read the file and plan its scripts."""
    try:
        read_text(path)
    except InputError as error:
        return Report(str(path), unreadable=str(error))
    try:
        findings = {} if _is_sound_gait(path) else dict.fromkeys(_findings(read_input(path), things))
    except InputError as error:
        if things and error.source is None:
            raise  # The options are at fault, not the file.
        return Report(
            str(path), (Finding("error", PARSING_FAILURE, error.cause, error.source or str(path), error.line),)
        )
    return Report(str(path), tuple(sorted(findings, key=lambda each: (each.source or "", each.line or 0))))


def _is_sound_gait(path: Path) -> bool:
    """False for any other kind of file. A fault in a gait file raises."""
    if path.suffix.lower() not in (".yaml", ".yml") or not Document(path).has("deficits"):
        return False
    Preset(path, path.stem)
    return True


def _findings(file: SceneFile | ScriptFile, things: Mapping[str, Sequence[float]]) -> Iterator[Finding]:
    blocks = [block for script in file.scripts.values() for block in script]
    unknown = {
        (block.source, each.line, each.id): each.kind
        for block in blocks
        for each in block.behaviors
        if not dialects.is_behavior(each.kind)
    }
    if isinstance(file, ScriptFile) and not things:
        things = _stand_ins([each for block in blocks for each in block.behaviors], list(file.scripts))
    for event in file.build(things=things)._check():
        finding = _finding(event)
        kind = unknown.get((finding.source, finding.line, finding.behavior or ""))
        if kind and finding.type == BEHAVIOR_TYPE_NOT_SUPPORTED:
            message = f"<{kind}> is not a behaviour. {suggest(kind, dialects.CORE_KINDS)}"
            finding = replace(finding, severity="error", message=message)
        yield finding


def _finding(event: Mapping[str, Any]) -> Finding:
    place = (event.get(key) for key in ("source", "line", "block", "behavior"))
    return Finding("error" if _is_fault(event) else "warning", event["type"], event["message"], *place)


def _is_fault(event: Mapping[str, Any]) -> bool:
    message = event["message"]
    if message.startswith("there is no lexeme"):
        return "Did you mean" in message  # Any lexeme is valid BML, so only a near miss is a mistake.
    # A dropped block follows from another finding, which is a fault or not by itself.
    return not (event["type"].endswith("_NOT_SUPPORTED") or message.startswith("the block is dropped"))


def _stand_ins(behaviors: Sequence[Behavior], people: Sequence[str]) -> dict[str, tuple[float, ...]]:
    """A thing for each name that the behaviours aim at, in a fan before the person, so that timing can be checked."""
    targets = {each.attributes.get(key, "") for each in behaviors for key in ("target", "facing")}
    names = sorted({name for target in targets for name in _names_in(target)} - {*people})
    angles = ((number + 0.5) / len(names) - 0.5 for number in range(len(names)))
    return {name: (2 * math.sin(angle), 1.3, 2 * math.cos(angle)) for name, angle in zip(names, angles, strict=True)}


def _names_in(target: str) -> list[str]:
    """A target is one name, or else coordinates, which waypoints mix with names."""
    words = target.replace(",", " ").split()
    numbers = {word for word in words if _NUMBER.fullmatch(word)}
    if len(words) > 1 and sum(word in numbers for word in words) > 1:
        return [word for word in words if word not in numbers]
    return [target] if target else []
