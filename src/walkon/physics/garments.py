"""A skirt, or the skirts of a coat, hung from a person's waist."""

from dataclasses import replace

import numpy as np

from walkon.arrays import Floats, Rows
from walkon.body import hanim
from walkon.geometry import quat
from walkon.motion.take import Actor
from walkon.physics.cloth import CLOTH, FABRIC_KEYS, Fabric
from walkon.physics.limbs import standing_skin
from walkon.physics.systems import Setting, color, over
from walkon.world.given import Given

_PRESETS: dict[str, dict[str, object]] = {
    "skirt": {"length": 0.34, "flare": 1.0, "friction": 0.15, "drag": 1.5},
    "coat": {"length": 0.36, "flare": 0.6, "friction": 0.15, "drag": 2, "stiffness": 0.55, "weight": 0.6},
}
_AROUND, _SPACING = 56, 0.016  # points; and heights between rows
_WAIST, _BAND = 0.075, 4  # heights above the hip joints; and the rows that are sewn to the body
_OPENING = 0.1  # radians on each side of a coat's front
_EASE, _THICKER, _SHELLS = 0.007, 0.035, {"top": 0.007, "skin": 0.013}  # metres


class Garment(Fabric):
    framed = False

    def __init__(self, kind: str, given: Given, setting: Setting, random: np.random.Generator) -> None:
        given = over(given, _PRESETS[kind], ("person", "length", "flare", *FABRIC_KEYS))
        body = setting.body(given.get("person"))
        self.wearer = self._person = given.get("person").name()
        (skin, owners), rest, height = standing_skin(body), body.skeleton.rest_positions(), body.measures.height
        skin = skin[~np.isin(owners, (*hanim.SHOULDER, *hanim.ELBOW, *hanim.WRIST))]
        top = rest[hanim.HIP[0], 1] + _WAIST * height
        if not (np.abs(skin[:, 1] - top) < 0.05 * height).any():
            raise given.get("person").error("their body has no waist to hang it from")
        drops = np.arange(0.0, given.get("length").number(0.1, 0.55), _SPACING) * height
        closed = kind == "skirt"
        turns = (
            np.linspace(0, 2 * np.pi, _AROUND, False)
            if closed
            else np.linspace(_OPENING, 2 * np.pi - _OPENING, _AROUND)
        )
        ways = np.column_stack([np.sin(turns), np.zeros(_AROUND), np.cos(turns)])
        waist = skin[np.abs(skin[:, 1] - top) < 0.05 * height]
        middle = np.array([0.0, top, (waist[:, 2].min() + waist[:, 2].max()) / 2.0])
        radii = np.maximum.accumulate([_outline(skin - middle, drop, ways) for drop in drops]) + _EASE
        free = np.maximum(drops - drops[_BAND - 1], 0.0)[:, None]
        radii = radii + np.minimum(0.3 * free, 0.015) + given.get("flare").number(0, 3) * 0.22 * free
        local = middle - rest[hanim.ROOT] + radii[..., None] * ways - drops[:, None, None] * (0.0, 1.0, 0.0)
        self._sewn = local[:_BAND].reshape(-1, 3)
        tops = [part.mesh.colors for part in body.skin().parts if part.name == "top" and not closed]
        usual = np.median(tops[0], axis=0) if tops else np.array([0.3, 0.03, 0.06])
        listed = given.get("colors").items(1, 16, "1 to 16 colours") if given.has("colors") else []
        colors = np.array([color(each) for each in listed] or [usual])
        self._shell = None if closed else colors[0]
        stripes = colors[np.arange(len(drops))[:, None] * len(colors) // len(drops)]
        super().__init__(given, self._worn(setting, local), np.arange(len(self._sewn)), stripes, closed)

    def advance(self, setting: Setting) -> None:
        goals = self._worn(setting, self._sewn)
        if np.linalg.norm(jump := goals[0] - self._goals[0]) > 0.5:  # They were put somewhere else.
            self._state[0] += jump
        self._goals = goals
        super().advance(setting)

    def dress(self, actor: Actor, states: Floats) -> Actor:
        """A coat's body and sleeves are a shell of the skin, and follow it."""
        if self._shell is None or actor.id != self.wearer:
            return actor
        skin, owners, shells = actor.body.skin(), standing_skin(actor.body)[1], []
        for part in skin.parts:
            own, owners = owners[: len(part.joints)], owners[len(part.joints) :]
            covered = np.isin(own, (*hanim.SHOULDER, *hanim.ELBOW)) if part.name == "skin" else own >= 0
            if part.name in _SHELLS:
                mesh, kept = part.mesh, covered[part.mesh.triangles].all(axis=1)
                mesh = replace(
                    mesh, positions=mesh.positions + _SHELLS[part.name] * mesh.normals, triangles=mesh.triangles[kept]
                )
                mesh = replace(mesh, colors=np.full_like(mesh.colors, self._shell), material=CLOTH)
                shells.append(replace(part, name=f"coat_{part.name}", mesh=mesh, morphs={}))
        dressed = replace(skin, parts=(*skin.parts, *shells))
        return replace(actor, body=replace(actor.body, skin=lambda: dressed))

    def _solids(self, setting: Setting) -> Rows:
        """An arm is thickened away from the waist, so that it presses the cloth in and never gets under it."""
        solids = super()._solids(setting)
        away = (solids["ends"][solids["arm"]] - self._goals.mean(axis=0)) * (1.0, 0.0, 1.0)
        solids["ends"][solids["arm"]] += _THICKER * quat.unit(away)
        solids["radii"][solids["arm"]] += _THICKER
        return solids

    def _worn(self, setting: Setting, local: Floats) -> Floats:
        at, turn = setting.joint(self._person, hanim.ROOT)
        return np.asarray(quat.rotate(np.array(turn), local) + at)


def _outline(skin: Floats, drop: float, ways: Floats) -> Floats:
    """How far the convex outline of a level slice lies in each direction."""
    level = skin[np.abs(skin[:, 1] + drop) < 0.02]
    reach = (level @ ways.T).max(axis=0, initial=0.03)
    return np.asarray((reach / np.maximum(ways @ ways.T, 1e-6)).min(axis=1))
