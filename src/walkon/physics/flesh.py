"""Muscles that bulge as a joint bends, and soft tissue that lags on a spring. Both become morphs of the skin."""

from dataclasses import dataclass, replace

import numpy as np

from walkon.arrays import Floats
from walkon.body import hanim
from walkon.body.model import Morph, Part
from walkon.geometry import quat
from walkon.motion.effects import Tint
from walkon.motion.take import Actor
from walkon.physics.limbs import standing_skin
from walkon.physics.masses import AIR, SPRING, integrate
from walkon.physics.systems import TICK, Setting, System, over
from walkon.world.given import Given


@dataclass(frozen=True, slots=True)
class _Region:
    name: str
    carrier: int
    offset: tuple[float, float, float]  # from its joint, in heights, as is the next
    reach: float
    bends: tuple[int, float] | None = None  # the joint that a muscle works, and the turn about X at which it is full


_MUSCLES = tuple(
    region
    for side, name in enumerate("lr")
    for region in (
        _Region(f"{name}_biceps", hanim.SHOULDER[side], (0.0, -0.095, 0.025), 0.06, (hanim.ELBOW[side], -2.0)),
        _Region(f"{name}_quadriceps", hanim.HIP[side], (0.0, -0.13, 0.04), 0.09, (hanim.KNEE[side], 1.5)),
        _Region(f"{name}_calf", hanim.KNEE[side], (0.0, -0.075, -0.04), 0.06, (hanim.ANKLE[side], 0.4)),
    )
)
_SOFT = (
    _Region("belly", hanim.JOINTS.index("vl3"), (0.0, -0.01, 0.085), 0.085),
    *(_Region(f"{name}_thigh", hanim.HIP[side], (0.0, -0.08, -0.02), 0.08) for side, name in enumerate("lr")),
    *(_Region(f"{name}_arm", hanim.SHOULDER[side], (0.0, -0.1, -0.025), 0.055) for side, name in enumerate("lr")),
)
_FULL = 0.008  # heights that a morph moves the skin at weight 1
_STIFFNESS, _DAMPING = 900.0, 12.0  # on a unit mass: 5 Hz, a fifth of critical


class Flesh(System):
    framed, look = False, Tint((1.0, 1.0, 1.0))

    def __init__(self, kind: str, given: Given, setting: Setting, random: np.random.Generator) -> None:
        given = over(given, {}, ("person", "bulge", "jiggle"))
        self._height, self._person = setting.body(given.get("person")).measures.height, given.get("person").name()
        self._bulge, self._jiggle = (given.get(key, 1).number(0, 3) for key in ("bulge", "jiggle"))
        anchors, count = self._anchors(setting)[0], len(_SOFT)
        self._state, self._lightness = np.zeros((2, 2 * count, 3)), np.repeat([0.0, 1.0], count)
        self._state[0] = np.tile(anchors, (2, 1))
        self._springs = np.array([(at, at + count, 0.0, _STIFFNESS, _DAMPING) for at in range(count)], SPRING)
        self._lags, self._most = np.zeros((count, 3)), 0.0

    def advance(self, setting: Setting) -> None:
        (anchors, turns), count, state = self._anchors(setting), len(_SOFT), self._state
        state[1, :count] = (anchors - state[0, :count]) / TICK
        # A spring damps only along itself, so the air's drag is taken against the anchor instead.
        state[1, count:] += 0.5 * _DAMPING * TICK * (state[1, :count] - state[1, count:])
        span = np.array([0.0, TICK])
        integrate(1, np.zeros(1, AIR)[0], self._springs, self._lightness, state, span, TICK / 2.0)
        lags = quat.rotate(quat.inverse(turns), state[0, count:] - anchors) / (_FULL * self._height)
        self._lags = self._jiggle * np.tanh(lags)
        self._most = max(self._most, float(np.abs(self._lags).max()) * _FULL * self._height)

    def points(self) -> Floats:
        return np.array(self._state[0, len(_SOFT) :])

    def state(self, since: float) -> Floats:
        return self._lags

    def measures(self) -> dict[str, float]:
        return {"jiggle": self._most}

    def dress(self, actor: Actor, states: Floats) -> Actor:
        if actor.id != self._person:
            return actor
        shapes, skin = dict(actor.clip.shapes), actor.body.skin()
        for region in _MUSCLES:
            joint, full = region.bends or (0, 1.0)
            turns = actor.clip.rotations[:, joint]
            bent = 2.0 * np.arctan(turns[:, 0] / np.where(turns[:, 3] == 0.0, 1e-9, turns[:, 3]))
            shapes[region.name] = self._bulge * np.clip(bent / full, 0.0, 1.0)
        for number, region in enumerate(_SOFT):
            shapes |= {f"{region.name}_{axis}": states[:, number, at] for at, axis in enumerate("xyz")}
        ends = np.cumsum([len(part.mesh.positions) for part in skin.parts])
        standing = np.split(standing_skin(actor.body)[0], ends[:-1])
        dressed = replace(
            skin, parts=tuple(self._morphed(actor, *each) for each in zip(skin.parts, standing, strict=False))
        )
        return replace(actor, body=replace(actor.body, skin=lambda: dressed), clip=replace(actor.clip, shapes=shapes))

    def _morphed(self, actor: Actor, part: Part, standing: Floats) -> Part:
        rest, morphs, binds = actor.body.skeleton.rest_positions(), dict(part.morphs), actor.body.skin().inverse_bind
        for region in (*_MUSCLES, *_SOFT):
            away = standing - rest[region.carrier] - self._height * np.array(region.offset)
            shares = np.maximum(1.0 - np.sum(away**2, axis=1) / (region.reach * self._height) ** 2, 0.0) ** 2
            if region.carrier != _SOFT[0].carrier:  # Not the trunk or the other leg that lie beside it.
                shares *= np.sum(part.weights * (part.joints == region.carrier), axis=1)
            moved = np.flatnonzero(shares > 0.01).astype(np.int32)
            ways = np.linalg.inv(binds[region.carrier, :3, :3]).T * _FULL * self._height
            named = {f"{region.name}_{axis}": way for axis, way in zip("xyz", ways, strict=True)}
            if region.bends:
                named = {region.name: part.mesh.normals[moved] * np.linalg.norm(ways[0])}
            for name, way in named.items() if len(moved) else ():
                morphs[name] = Morph(moved, (shares[moved, None] * way).astype(np.float32))
        return replace(part, morphs=morphs)

    def _anchors(self, setting: Setting) -> tuple[Floats, Floats]:
        places, turns = map(np.array, zip(*(setting.joint(self._person, each.carrier) for each in _SOFT), strict=True))
        return places + quat.rotate(turns, self._height * np.array([each.offset for each in _SOFT])), turns
