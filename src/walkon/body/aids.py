"""Mobility aids: which there are, who can use them, and how each changes the walk."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from walkon.arguments import choice
from walkon.arrays import Row
from walkon.body import abilities as a
from walkon.body.needs import arm_trouble, foot_drop, leg_trouble
from walkon.errors import InputError, suggest

AIDS = ("cane", "crutches", "walker", "rollator", "wheelchair", "power-chair", "white-cane", "ankle-brace")
CHAIRS = ("wheelchair", "power-chair")
PATTERNS = {
    "cane": ("two-point", "step-to"),
    "crutches": ("two-point", "three-point", "four-point", "swing-through"),
}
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


@dataclass(frozen=True, slots=True)
class Assistance:
    """All that the gait model knows of an aid. Pairs are for the left leg and the right."""

    relief: tuple[float, float] = (0.0, 0.0)  # share of body weight that the hands take while that leg stands
    propping: tuple[float, float] = (0.0, 0.0)  # share of that hip's abductor moment that the aid supplies
    steadying: float = 0.0  # share of imbalance that it takes away
    braced: tuple[bool, bool] = (False, False)  # the ankle is held square
    top_speed: float | None = None  # dimensionless; a person's own pace is then at most 0.75 of it
    pace: float = 1.0  # a factor on their own pace
    longest_stride: float | None = None  # leg lengths
    both_down: float = 0.0  # the least share of each step with both feet down, for an aid that moves first
    step_to: int | None = None  # the side that steps ahead, while the other only comes up beside it
    stoop: float = 0.0  # degrees of forward lean
    agility: float = 1.0  # the most that is left of a step's turn, and of a step to the side or back


# Design targets. Pairs are for the leg that the aid spares, and then the other.
_ASSISTANCE = {
    ("cane", "two-point"): Assistance(
        (0.15, 0.0), (0.5, 0.0), 0.3, top_speed=0.45, pace=0.9, longest_stride=1.3, agility=0.55
    ),
    ("cane", "step-to"): Assistance(
        (0.25, 0.0),
        (0.6, 0.0),
        0.4,
        top_speed=0.15,
        pace=0.8,
        longest_stride=0.55,
        both_down=0.55,
        step_to=0,
        agility=0.45,
    ),
    ("crutches", "two-point"): Assistance(
        (0.3, 0.3), (0.6, 0.6), 0.55, top_speed=0.3, pace=0.8, longest_stride=1.1, stoop=6.0, agility=0.4
    ),
    ("crutches", "three-point"): Assistance(
        (0.7, 0.0), (0.8, 0.0), 0.55, top_speed=0.32, pace=0.8, longest_stride=1.1, stoop=7.0, agility=0.4
    ),
    ("crutches", "four-point"): Assistance(
        (0.35, 0.35),
        (0.7, 0.7),
        0.7,
        top_speed=0.15,
        pace=0.8,
        longest_stride=0.85,
        both_down=0.55,
        stoop=8.0,
        agility=0.35,
    ),
    ("crutches", "swing-through"): Assistance(
        (1.0, 0.0), (1.0, 0.0), 0.4, top_speed=0.38, pace=0.85, longest_stride=1.3, stoop=6.0, agility=0.4
    ),
    ("walker", None): Assistance(
        (0.5, 0.3),
        (0.8, 0.8),
        0.85,
        top_speed=0.078,
        pace=0.7,
        longest_stride=0.36,
        both_down=0.6,
        step_to=0,
        stoop=12.0,
        agility=0.35,
    ),
    ("rollator", None): Assistance(
        (0.12, 0.12), (0.45, 0.45), 0.65, top_speed=0.4, pace=0.88, longest_stride=1.2, stoop=10.0, agility=0.35
    ),
    ("white-cane", None): Assistance(top_speed=0.5, pace=0.85, agility=0.7),
}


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
        raise InputError(f"an aid needs a name: {', '.join(AIDS)}.")
    name = _aid_name(fields["name"])
    if "pattern" in fields and name not in PATTERNS:
        raise InputError(f"aid '{name}' has no patterns, so '{fields['pattern']}' cannot be one.")
    if name == "none":
        return None
    side = choice(f"the side of aid '{name}'", fields["side"], _sides_of(name)) if "side" in fields else None
    pattern = choice(f"the pattern of aid '{name}'", fields["pattern"], PATTERNS[name]) if "pattern" in fields else None
    if side == "both" and pattern in ("three-point", "swing-through"):
        raise InputError(f"{pattern} crutches spare one leg, so their side is left or right, not both.")
    return Aid(name, side, pattern)


def fit_aid(aid: Aid, abilities: Row) -> tuple[Aid | None, str | None]:
    """The aid as this person would use it, with its side and pattern chosen, or None; and a warning if one is due."""
    if aid.name == "ankle-brace":
        return replace(aid, side=aid.side or _braced_side(abilities)), None
    troubles = [arm_trouble(abilities, side, aid.name) for side in range(2)]
    usable = [side for side in range(2) if troubles[side] is None]
    why = " and ".join(f"the {SIDE_NAMES[side]} {trouble}" for side, trouble in enumerate(troubles) if trouble)
    if aid.name in CHAIRS:
        return _fit_chair(aid, abilities, usable, why)
    if aid.name in _ONE_HANDED:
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
    if aid is None or aid.name in CHAIRS:
        return Assistance()
    if aid.name == "ankle-brace":
        return Assistance(braced=(aid.side != "right", aid.side != "left"))
    given = _ASSISTANCE[aid.name, aid.pattern]
    spared = spared_leg(aid, abilities)
    if aid.name == "cane" and aid.side == SIDE_NAMES[spared]:
        # On the leg's own side a cane takes some weight, but has no lever on the hip.
        given = replace(given, relief=(0.6 * given.relief[0], 0.0), propping=(0.0, 0.0))
    if spared == 0:
        return given
    step_to = None if given.step_to is None else 1
    return replace(given, relief=given.relief[::-1], propping=given.propping[::-1], step_to=step_to)


def spared_leg(aid: Aid, abilities: Row) -> int:
    """The leg with which a fitted aid moves. For a cane that is the worse, or else the one opposite the hand."""
    uneven = abs(leg_trouble(abilities, 0) - leg_trouble(abilities, 1)) > 0.05
    if aid.side not in SIDE_NAMES or (aid.name == "cane" and uneven):
        return _worse_leg(abilities)
    side = SIDE_NAMES.index(aid.side)
    return 1 - side if aid.name in _ONE_HANDED else side


def _from_text(text: str) -> dict[str, str]:
    name, *rest = text.split(":")
    fields, known = {"name": name}, _aid_name(name)
    for word in filter(str.strip, rest):
        word = choice(f"what follows aid '{known}'", word, (*_sides_of(known), *PATTERNS.get(known, ())))
        key = "side" if word in _SIDES else "pattern"
        if key in fields:
            raise InputError(f"aid is '{text}', with two {key}s; write NAME, NAME:SIDE or NAME:SIDE:PATTERN.")
        fields[key] = word
    return fields


def _aid_name(given: object) -> str:
    word = str(given).strip().casefold().replace("_", "-").replace(" ", "-")
    if word not in (*AIDS, "none"):
        hint = f"Did you mean '{_OTHER_NAMES[word]}'?" if word in _OTHER_NAMES else suggest(word, AIDS)
        raise InputError(f"aid is '{given}', which walkon does not know. {hint}")
    return word


def _sides_of(name: str) -> tuple[str, ...]:
    return SIDE_NAMES if name in _ONE_HANDED else _SIDES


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
        serves = " A power-chair would serve;" if aid.name == "cane" else " A guide would serve;"
        return None, f"aid '{aid.name}' needs a hand, but {why}.{serves} the person walks unaided."
    wanted = SIDE_NAMES.index(aid.side) if aid.side else 1 - _worse_leg(abilities) if aid.name == "cane" else 1
    hand = wanted if wanted in usable else usable[0]
    fitted = Aid(aid.name, SIDE_NAMES[hand], aid.pattern or ("two-point" if aid.name == "cane" else None))
    if aid.side and hand != wanted:
        return fitted, f"aid '{aid.name}' is held in the {fitted.side} hand instead, because {why}."
    return fitted, None


def _fit_pair(aid: Aid, abilities: Row) -> Aid:
    left, right = (leg_trouble(abilities, side) for side in range(2))
    pattern = aid.pattern
    if aid.name == "crutches" and pattern is None:
        one_leg = aid.side in SIDE_NAMES or (aid.side is None and abs(left - right) > 0.4 * max(left, right))
        unsteady = max(left, right) > 0.8 or abilities["imbalance"].min() > 0.5
        pattern = "three-point" if one_leg else "four-point" if unsteady else "two-point"
    return Aid(aid.name, aid.side if aid.side in SIDE_NAMES else SIDE_NAMES[_worse_leg(abilities)], pattern)


def _fit_chair(aid: Aid, abilities: Row, usable: list[int], why: str) -> tuple[Aid, str | None]:
    if aid.name == "wheelchair":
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
