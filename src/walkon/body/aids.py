"""Mobility aids: how one is named, who can use them, and how each changes the walk."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from walkon.arguments import choice
from walkon.arrays import Row
from walkon.body import abilities as a
from walkon.body.equipment import KINDS, UNAIDED, Assistance, Kind
from walkon.body.needs import arm_trouble, foot_drop, leg_trouble
from walkon.errors import InputError, suggest

CHAIRS = ("wheelchair", "power-chair")
SIDE_NAMES = ("left", "right")
_SIDES = (*SIDE_NAMES, "both")
_ONE_HANDED = ("cane", "white-cane", "power-chair")
_KEYS = ("name", "side", "pattern")
_OTHER_NAMES = {
    "crutch": "crutches",
    "stick": "cane",
    "walking-stick": "cane",
    "frame": "walker",
    "walking-frame": "walker",
    "manual-wheelchair": "wheelchair",
    "powered-wheelchair": "power-chair",
    "power-wheelchair": "power-chair",
    "brace": "ankle-brace",
    "afo": "ankle-brace",
}


@dataclass(frozen=True, slots=True)
class Aid:
    """`side` is the hand on a cane or a joystick, the braced ankle, or the leg that crutches or a walker spare."""

    name: str
    side: str | None = None
    pattern: str | None = None

    @property
    def works_as(self) -> str:
        return KINDS[self.name].works_as


def kind_of(aid: Aid | None) -> Kind:
    return KINDS[aid.name] if aid else UNAIDED


def read_aid(spec: object) -> Aid | None:
    """From NAME[:SIDE][:PATTERN], a mapping of `name`, `side` and `pattern`, or None or "none" for no aid."""
    if spec is None or isinstance(spec, Aid):
        return spec
    if not isinstance(spec, str | Mapping):
        raise InputError(f"aid is {spec!r}; write text such as 'cane:left', or a mapping of {', '.join(_KEYS)}.")
    fields = _from_text(spec) if isinstance(spec, str) else {key: it for key, it in spec.items() if it is not None}
    for key in fields:
        if key not in _KEYS:
            raise InputError(f"{key} is no key of an aid. {suggest(str(key), _KEYS)}")
    if "name" not in fields:
        raise InputError(f"an aid needs a name: {', '.join(KINDS)}.")
    name = _aid_name(fields["name"])
    patterns = KINDS.get(name, UNAIDED).patterns
    if "pattern" in fields and not patterns:
        raise InputError(f"aid '{name}' has no patterns, so '{fields['pattern']}' cannot be one.")
    if name == "none":
        return None
    side = choice(f"the side of aid '{name}'", fields["side"], _sides_of(name)) if "side" in fields else None
    pattern = choice(f"the pattern of aid '{name}'", fields["pattern"], patterns) if "pattern" in fields else None
    if side == "both" and pattern in ("three-point", "swing-through"):
        raise InputError(f"{pattern} crutches spare one leg, so their side is left or right, not both.")
    return Aid(name, side, pattern)


def fit_aid(aid: Aid, abilities: Row) -> tuple[Aid | None, str | None]:
    """The aid as this person would use it, with its side and pattern chosen, or None; and a warning if one is due."""
    if aid.works_as == "ankle-brace":
        return replace(aid, side=aid.side or _braced_side(abilities)), None
    troubles = [arm_trouble(abilities, side, aid.name) for side in range(2)]
    usable = [side for side in range(2) if troubles[side] is None]
    why = " and ".join(f"the {SIDE_NAMES[side]} {trouble}" for side, trouble in enumerate(troubles) if trouble)
    if aid.works_as in CHAIRS:
        return _fit_chair(aid, abilities, usable, why)
    if aid.works_as in _ONE_HANDED:
        return _fit_cane(aid, abilities, usable, why)
    if len(usable) == 2:
        return _fit_pair(aid, abilities), None
    cannot = f"aid '{aid.name}' needs two hands, but {why}."
    if usable and arm_trouble(abilities, usable[0], "cane") is None:
        cane, _ = _fit_cane(Aid("cane"), abilities, usable, why)
        return cane, f"{cannot} A cane in the {SIDE_NAMES[usable[0]]} hand would serve, and is used instead."
    return None, f"{cannot} A power-chair would serve; the person walks unaided."


def assistance_of(aid: Aid | None, abilities: Row) -> Assistance:
    """For an aid that has been fitted."""
    if aid is None or aid.works_as in CHAIRS:
        return Assistance()
    if aid.works_as == "ankle-brace":
        return Assistance(braced=(aid.side != "right", aid.side != "left"))
    given = kind_of(aid).assistance[aid.pattern]
    spared = spared_leg(aid, abilities)
    if aid.works_as == "cane" and aid.side == SIDE_NAMES[spared]:
        # On the leg's own side a cane takes some weight, but has no lever on the hip.
        given = replace(given, relief=(0.6 * given.relief[0], 0.0), propping=(0.0, 0.0))
    if spared == 0:
        return given
    step_to = None if given.step_to is None else 1
    return replace(given, relief=given.relief[::-1], propping=given.propping[::-1], step_to=step_to)


def spared_leg(aid: Aid, abilities: Row) -> int:
    """The leg with which a fitted aid moves. For a cane that is the worse, or else the one opposite the hand."""
    uneven = abs(leg_trouble(abilities, 0) - leg_trouble(abilities, 1)) > 0.05
    if aid.side not in SIDE_NAMES or (aid.works_as == "cane" and uneven):
        return _worse_leg(abilities)
    side = SIDE_NAMES.index(aid.side)
    return 1 - side if aid.works_as in _ONE_HANDED else side


def _from_text(text: str) -> dict[str, str]:
    name, *rest = text.split(":")
    fields, known = {"name": name}, _aid_name(name)
    for word in filter(str.strip, rest):
        word = choice(f"what follows aid '{known}'", word, (*_sides_of(known), *KINDS.get(known, UNAIDED).patterns))
        key = "side" if word in _SIDES else "pattern"
        if key in fields:
            raise InputError(f"aid is '{text}', with two {key}s; write NAME, NAME:SIDE or NAME:SIDE:PATTERN.")
        fields[key] = word
    return fields


def _aid_name(given: object) -> str:
    word = str(given).strip().casefold().replace("_", "-").replace(" ", "-")
    if word not in (*KINDS, "none"):
        hint = f"Did you mean '{_OTHER_NAMES[word]}'?" if word in _OTHER_NAMES else suggest(word, KINDS)
        raise InputError(f"aid is '{given}', which walkon does not know. {hint}")
    return word


def _sides_of(name: str) -> tuple[str, ...]:
    return SIDE_NAMES if KINDS.get(name, UNAIDED).works_as in _ONE_HANDED else _SIDES


def _worse_leg(abilities: Row) -> int:
    """The left if they are alike, which leaves a cane in the right hand."""
    return int(leg_trouble(abilities, 1) > leg_trouble(abilities, 0) + 1e-9)


def _braced_side(abilities: Row) -> str:
    needy = [side for side in range(2) if foot_drop(abilities, side) > 0.05]
    if len(needy) == 2 and math.isclose(foot_drop(abilities, 0), foot_drop(abilities, 1), abs_tol=0.3):
        return "both"
    if needy:
        return SIDE_NAMES[max(needy, key=lambda side: foot_drop(abilities, side))]
    return SIDE_NAMES[_worse_leg(abilities)]


def _fit_cane(aid: Aid, abilities: Row, usable: list[int], why: str) -> tuple[Aid | None, str | None]:
    if not usable:
        serves = " A power-chair would serve;" if aid.works_as == "cane" else " A guide would serve;"
        return None, f"aid '{aid.name}' needs a hand, but {why}.{serves} the person walks unaided."
    wanted = SIDE_NAMES.index(aid.side) if aid.side else 1 - _worse_leg(abilities) if aid.works_as == "cane" else 1
    hand = wanted if wanted in usable else usable[0]
    fitted = Aid(aid.name, SIDE_NAMES[hand], aid.pattern or next(iter(kind_of(aid).assistance)))
    if aid.side and hand != wanted:
        return fitted, f"aid '{aid.name}' is held in the {fitted.side} hand instead, because {why}."
    return fitted, None


def _fit_pair(aid: Aid, abilities: Row) -> Aid:
    left, right = (leg_trouble(abilities, side) for side in range(2))
    pattern = aid.pattern
    if aid.works_as == "crutches" and pattern is None:
        one_leg = aid.side in SIDE_NAMES or (aid.side is None and abs(left - right) > 0.4 * max(left, right))
        unsteady = max(left, right) > 0.8 or abilities["imbalance"].min() > 0.5
        pattern = "three-point" if one_leg else "four-point" if unsteady else "two-point"
    if pattern not in (patterns := kind_of(aid).assistance):
        pattern = next(iter(patterns))
    return Aid(aid.name, aid.side if aid.side in SIDE_NAMES else SIDE_NAMES[_worse_leg(abilities)], pattern)


def _fit_chair(aid: Aid, abilities: Row, usable: list[int], why: str) -> tuple[Aid, str | None]:
    if aid.works_as == "wheelchair":
        if len(usable) == 2:
            return Aid(aid.name, "both"), None
        powered, _ = fit_aid(Aid("power-chair"), abilities)
        assert powered is not None
        return powered, f"aid 'wheelchair' needs two hands, but {why}. A power-chair would serve, and is used instead."
    stronger = int(abilities["strength"][a.WRIST[1]].sum() >= abilities["strength"][a.WRIST[0]].sum())
    wanted = SIDE_NAMES.index(aid.side) if aid.side else stronger
    if not usable:
        controls = "Chin or head controls would serve; the chair moves as if it had them."
        return Aid(aid.name, SIDE_NAMES[wanted]), f"aid 'power-chair' has a joystick, but {why}. {controls}"
    fitted = Aid(aid.name, SIDE_NAMES[wanted if wanted in usable else usable[0]])
    if aid.side and fitted.side != aid.side:
        return fitted, f"aid 'power-chair' has its joystick on the {fitted.side} instead, because {why}."
    return fitted, None
