"""From a plain mesh to a skinned figure on H-Anim's joints."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.hanim import JOINTS, PARENTS
from walkon.body.model import Skin
from walkon.body.skeleton import Skeleton
from walkon.errors import InputError
from walkon.motion.figure import Figure, Site, Stated
from walkon.motion.mapping.overrides import Overrides
from walkon.motion.mapping.reposing import blended, moved, rest_matrices
from walkon.motion.mapping.units import find_unit
from walkon.rig.fitting.fingers import find_digits
from walkon.rig.fitting.heat import heat_weights
from walkon.rig.fitting.joints import Fit, fit_joints
from walkon.rig.fitting.upright import Stance, stances
from walkon.rig.surface import Surface
from walkon.rig.weights import with_weights

LEAST_CONFIDENCE = 0.3
_SURE = 0.7
_SHORTEST = 0.9  # metres; a mesh that is 66 units tall is more likely in inches than of an infant
_MOST_AREA = 40.0  # square sizes; a person has 0.6, and one with hair of cards and layers of clothes under 10
_OFF_CENTRE = 0.1  # heights; a figure that is nearer to the origin than this stays where it is


@dataclass(frozen=True, slots=True, eq=False)
class Rigged:
    figure: Figure  # in metres, upright, on the floor and facing +Z
    confidence: float
    doubts: tuple[str, ...]
    up: str
    unit: float
    height: float
    digits: tuple[int, int]


def rig_figure(
    figure: Figure, overrides: Overrides, hints: Mapping[str, Floats] | None = None, height: float | None = None
) -> Rigged:
    """Any skeleton that it has is dropped. `hints` are places of joints in the file's own unit and axes."""
    if not figure.skin or not any(len(part.mesh.triangles) for part in figure.skin.parts):
        raise InputError("the file holds no mesh to rig", source=figure.source)
    whole = Surface.of(figure)
    used = np.unique(whole.triangles)
    surface = Surface(whole.points[used], np.searchsorted(used, whole.triangles))
    size = np.ptp(surface.points, axis=0)
    if size.min() <= 0.01 * size.max():
        raise _refusal(figure, ["it is flat"])
    surface, index = surface.welded()
    if surface.areas().sum() > _MOST_AREA * size.max() ** 2:
        raise _refusal(figure, ["it has far more surface than a body of its size"])
    stance, fit = _best_fit(figure, surface, overrides, hints or {})
    surface = Surface(stance.of(surface.points), surface.triangles)
    digits = [_add_digits(fit, surface, side) for side in range(2)]

    table = np.zeros((len(whole.points), len(JOINTS)), np.float32)
    table[:, hanim.SACROILIAC] = 1.0
    table[used] = heat_weights(surface, fit)[index]
    unit = overrides.unit or float(find_unit(figure.stated.unit, stance.height, stance.height, _SHORTEST).value)
    unit = height / stance.height if height else unit
    rigged = _skinned(figure, stance, fit, table, unit)
    doubts = tuple(sorted(fit.doubts, key=fit.doubts.__getitem__))
    return Rigged(rigged, fit.confidence, doubts, stance.up, unit, stance.height * unit, (digits[0], digits[1]))


def _best_fit(
    figure: Figure, surface: Surface, overrides: Overrides, hints: Mapping[str, Floats]
) -> tuple[Stance, Fit]:
    tried = []
    for stance in stances(surface, overrides.up, overrides.forward):
        if stance.height < 0.4 * np.ptp(surface.points, axis=0).max():
            continue
        given = {JOINTS.index(name): stance.of(place) for name, place in hints.items()}
        if _crossed(given) and not overrides.forward:
            flip = np.array([-1.0, 1.0, -1.0])
            stance = replace(stance, turn=stance.turn * flip[:, None], origin=stance.origin * flip, has_toes=True)
            given = {joint: place * flip for joint, place in given.items()}
        for joint, place in given.items():
            if np.abs(place - (0.0, 0.5, 0.0)).max() > 1.0:
                cause = f"the hint for {JOINTS[joint]} is far from the mesh; give it in the file's own unit and axes"
                raise InputError(cause, source=figure.source)
        fit = fit_joints(Surface(stance.of(surface.points), surface.triangles), given)
        if not stance.has_toes and not overrides.forward:
            fit.doubts["no toes show which way it faces"] = 0.8
        tried.append((stance, fit))
        if fit.confidence >= _SURE:
            break
    if not tried:
        raise _refusal(figure, ["it is far wider than it is tall"])
    stance, fit = max(tried, key=lambda each: each[1].confidence)
    if fit.confidence < LEAST_CONFIDENCE:
        raise _refusal(figure, sorted(fit.doubts, key=fit.doubts.__getitem__)[:3])
    return stance, fit


def _crossed(hints: Mapping[int, Floats]) -> bool:
    """Whether the hints put the left side at -X."""
    return sum({"l_": 1.0, "r_": -1.0}.get(JOINTS[joint][:2], 0.0) * place[0] for joint, place in hints.items()) < 0.0


def _refusal(figure: Figure, doubts: list[str]) -> InputError:
    advice = "If it is one, give its axes with --up and --forward, or its joints with --hints."
    return InputError(f"this does not look like a standing biped: {'; '.join(doubts)}. {advice}", source=figure.source)


def _add_digits(fit: Fit, surface: Surface, side: int) -> int:
    wrist = hanim.WRIST[side]
    digits = find_digits(surface, fit.joints[wrist], fit.tips[wrist])
    for number, places in digits.items():
        first = hanim.THUMB[side] + 3 * number
        fit.joints |= {first + at: places[at] for at in range(3)}
        fit.tips[first + 2] = places[3]
    if digits:
        del fit.tips[wrist]
    return len(digits)


def _skinned(figure: Figure, stance: Stance, fit: Fit, table: Floats, unit: float) -> Figure:
    assert figure.skin
    kept = sorted(fit.joints)
    beside = stance.origin * (1.0, 0.0, 1.0) * (np.abs(stance.origin[::2]).max() < _OFF_CENTRE * stance.height)
    places = (np.array([fit.joints[joint] for joint in kept]) * stance.height + beside) * unit
    parents = np.array([-1, *(kept.index(PARENTS[joint]) for joint in kept[1:])], np.int32)
    offsets = places - np.where(parents[:, None] < 0, 0.0, places[parents])
    names = tuple(JOINTS[joint] for joint in kept)

    upright = np.eye(4)
    upright[:3] = unit * np.column_stack([stance.turn, beside - stance.origin])
    matrices = upright @ rest_matrices(figure)
    parts = [moved(part, blended(part, matrices)) for part in figure.skin.parts]
    inverse_bind = np.tile(np.eye(4, dtype=np.float32), (len(kept), 1, 1))
    inverse_bind[:, :3, 3] = -places
    tips = {joint: (tip - fit.joints[joint]) * stance.height * unit for joint, tip in fit.tips.items()}
    return Figure(
        figure.source,
        figure.format,
        Skeleton(names, parents, offsets.astype(np.float32)),
        Skin(with_weights(parts, table[:, kept]), inverse_bind),
        sites=tuple(Site("", kept.index(joint), tip) for joint, tip in tips.items()),
        stated=Stated(1.0, "+y", "+z", {name: joint for joint, name in enumerate(names)}),
        notes=figure.notes,
    )
