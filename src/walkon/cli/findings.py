"""Finds what is wrong with one script or scene, and tells faults from what is only not performed yet."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from walkon.behavior import dialects
from walkon.behavior.script import NO_SUCH_TARGET, PARSING_FAILURE, Behavior
from walkon.cli.inputs import ScriptFile, read_input
from walkon.errors import InputError, suggest
from walkon.scene.file import SceneFile
from walkon.text import read_text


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
        findings = dict.fromkeys(_findings(read_input(path), things))
    except InputError as error:
        return Report(
            str(path), (Finding("error", PARSING_FAILURE, error.cause, error.source or str(path), error.line),)
        )
    return Report(str(path), tuple(sorted(findings, key=lambda each: (each.source or "", each.line or 0))))


def _findings(file: SceneFile | ScriptFile, things: Mapping[str, Sequence[float]]) -> Iterator[Finding]:
    blocks = [block for script in file.scripts.values() for block in script]
    unknown = {
        (block.source, each.line, each.id): each.kind
        for block in blocks
        for each in block.behaviors
        if not dialects.is_behavior(each.kind)
    }
    sceneless = isinstance(file, ScriptFile) and not things
    if sceneless:
        things = _stand_ins([each for block in blocks for each in block.behaviors], list(file.scripts))
    for event in file.build(things=things)._check():
        finding = _finding(event)
        if finding.severity == "warning" and (
            kind := unknown.get((finding.source, finding.line, finding.behavior or ""))
        ):
            message = f"<{kind}> is not a behaviour. {suggest(kind, dialects.CORE_KINDS)}"
            yield replace(finding, severity="error", message=message)
        elif not (sceneless and finding.type == NO_SUCH_TARGET):
            yield finding


def _finding(event: Mapping[str, Any]) -> Finding:
    severity: Literal["error", "warning"] = "warning" if event["type"].endswith("_NOT_SUPPORTED") else "error"
    place = (event.get(key) for key in ("source", "line", "block", "behavior"))
    return Finding(severity, event["type"], event["message"], *place)


def _stand_ins(behaviors: Sequence[Behavior], people: Sequence[str]) -> dict[str, tuple[float, ...]]:
    """A thing for each target that is a name, in a fan before the person, so that timing can be checked."""
    targets = {each.attributes.get("target", "") for each in behaviors}
    names = sorted(name for name in targets - {*people} if name and not _is_coordinates(name))
    angles = ((number + 0.5) / len(names) - 0.5 for number in range(len(names)))
    return {name: (2 * math.sin(angle), 1.3, 2 * math.cos(angle)) for name, angle in zip(names, angles, strict=True)}


def _is_coordinates(target: str) -> bool:
    return len(target.replace(",", " ").split()) > 1 and target.lstrip("+-.")[:1].isdigit()
