"""Read an impairment as users write it: a named gait, one deficit, or a joint's range or posture."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from walkon.arguments import choice, written_number
from walkon.body import abilities as a
from walkon.body.deficits import NEEDS_SITE, SIDES, SITES, Angles, Deficit
from walkon.errors import InputError, suggest

MOST_IMPAIRMENTS = 100
MODERATE = 0.5
_KEYS = {
    "gait": ("gait", "side", "severity", "strategy", "form"),
    "deficit": ("deficit", "site", "side", "severity"),
    "joint": ("joint", "side", *a.AXIS_NAMES),
    "posture": ("posture", "side", *a.AXIS_NAMES),
}
FIELDS = tuple(dict.fromkeys(key for keys in _KEYS.values() for key in keys))
_JOINT_ALIASES = {"talocrural": "ankle", "radiocarpal": "wrist"}


@dataclass(frozen=True, slots=True)
class Impairment:
    name: tuple[str, ...]  # what it is and where; a later impairment of the same name replaces it
    deficits: tuple[Deficit, ...]
    written: Mapping[str, Any] = field(default_factory=dict, compare=False)  # as a scene file would have it


def read_impairments(specs: object) -> tuple[Impairment, ...]:
    if specs is None:
        return ()
    if isinstance(specs, str | Mapping | os.PathLike):
        specs = [specs]
    if not isinstance(specs, Sequence) or len(specs) > MOST_IMPAIRMENTS:
        raise InputError(f"impairments must be a list of at most {MOST_IMPAIRMENTS}.")
    return tuple(map(read_impairment, specs))


def read_impairment(spec: object, folder: Path = Path()) -> Impairment:
    """From "GAIT[:SIDE[:SEVERITY]]" or a mapping. A gait's file is looked for in `folder`."""
    if isinstance(spec, Impairment):
        return spec
    fields = _from_text(os.fspath(spec)) if isinstance(spec, str | os.PathLike) else spec
    if not isinstance(fields, Mapping):
        raise InputError(f"an impairment is text such as 'antalgic:left:0.5', or a mapping, not {spec!r}.")
    if "gait" not in fields:
        deficit = read_deficit(fields)
        axes = (axis for axis, angles in zip(a.AXIS_NAMES, deficit.angles, strict=True) if angles)
        return Impairment((deficit.kind, deficit.site, deficit.side, *axes), (deficit,), _plainly(fields))

    from walkon.body.presets import find_preset  # Reading YAML is slow to import, and most people need none.

    _check_keys(fields, "gait")
    fields = {**fields, **_from_text(str(fields["gait"]))}
    preset = find_preset(str(fields["gait"]), folder)
    side = choice("side", fields.get("side", preset.side), SIDES)
    severity = _severity(fields, preset.severity)
    deficits = preset.deficits(side, severity, fields.get("strategy"), fields.get("form"))
    return Impairment((preset.name, side), deficits, fields | {"side": side, "severity": severity})


def _plainly(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {**fields, **({"severity": _severity(fields)} if "deficit" in fields else {})}


def read_deficit(fields: Mapping[str, Any], side: str = "both") -> Deficit:
    """`side` stands if the fields name none."""
    form = next((key for key in _KEYS if key in fields and key != "gait"), None)
    if form is None:
        mistyped = next((key for key in fields if key not in FIELDS), None)
        hint = f" There is no key '{mistyped}'. {suggest(str(mistyped), FIELDS)}" if mistyped else ""
        raise InputError(f"an impairment needs one of the keys {', '.join(_KEYS)}.{hint}")
    _check_keys(fields, form)
    side = choice("side", fields.get("side", side), SIDES)
    if form == "deficit":
        kind = choice("deficit", fields["deficit"], [kind for kind in SITES if kind not in ("range", "posture")])
        if "site" not in fields and kind in NEEDS_SITE:
            raise InputError(f"{kind} needs a site: {', '.join(SITES[kind])}.")
        return Deficit(kind, choice("site", fields.get("site", "body"), SITES[kind]), side, _severity(fields))

    joint = str(fields[form]).strip().casefold()
    if joint[:2] in ("l_", "r_"):
        joint, side = joint[2:], "left" if joint[0] == "l" else "right"
    joint = _JOINT_ALIASES.get(joint, joint)
    if joint not in SITES["range"]:
        raise InputError(f"{form} is '{fields[form]}'. {suggest(str(fields[form]), a.JOINT_NAMES)}")
    return Deficit("range" if form == "joint" else "posture", joint, side, 1.0, _angles(fields, form, joint))


def _from_text(text: str) -> dict[str, str]:
    drive = 2 if text[1:3] in (":\\", ":/") else 0
    name, *rest = text[drive:].split(":")
    if len(rest) == 1 and any(map(str.isdigit, rest[0])):
        rest.insert(0, "")
    if len(rest) > 2:
        raise InputError(f"gait is '{text}'; write NAME, NAME:SIDE or NAME:SIDE:SEVERITY.")
    parts = zip(("gait", "side", "severity"), (text[:drive] + name, *rest), strict=False)
    return {key: value.strip() for key, value in parts if value.strip() or key == "gait"}


def _severity(fields: Mapping[str, Any], default: float = MODERATE) -> float:
    return written_number("severity", fields.get("severity", default), 0, 1)


def _check_keys(fields: Mapping[str, Any], form: str) -> None:
    for key in fields:
        if key not in _KEYS[form]:
            raise InputError(f"{key} is no key of an impairment with '{form}'. {suggest(str(key), _KEYS[form])}")


def _angles(fields: Mapping[str, Any], form: str, joint: str) -> Angles:
    angles: list[tuple[float, float] | None] = []
    for place, axis in enumerate(a.AXIS_NAMES):
        least, most = Deficit("range", joint).healthy_angles(place)
        if axis not in fields:
            angles.append(None)
            continue
        if least == most:
            raise InputError(f"{axis} is not a movement of the {joint}.")
        value = fields[axis]
        if form == "posture":
            shift = written_number(axis, value, -150, 150)
            angles.append((shift, shift))
            continue
        ends = value.strip("[] ").replace(",", " ").split() if isinstance(value, str) else value
        if not isinstance(ends, Sequence) or len(ends) != 2:
            raise InputError(f"{axis} is {value}; a range is [least, most] in degrees, with decimal points.")
        low, high = (written_number(axis, end, -360, 360) for end in ends)
        if low > high or low > most + 1e-9 or high < least - 1e-9:
            raise InputError(f"{axis} is [{low:g}, {high:g}]; it must rise, and overlap [{least:.0f}, {most:.0f}].")
        angles.append((low, high))
    if not any(angles):
        raise InputError(f"{form} {joint} needs one of {', '.join(a.AXIS_NAMES)}.")
    return tuple(angles)
