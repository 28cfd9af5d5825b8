"""Who and what is in each picture of a take, and in how much detail."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from walkon.arrays import Bools, Bytes, Floats, Ints
from walkon.body.model import Body, Skin
from walkon.geometry import quat
from walkon.geometry.mesh import Mesh, vertex_normals
from walkon.motion.cutaway import Overhead
from walkon.motion.effects import Sprites, Tint
from walkon.motion.showing import is_standard, posed
from walkon.motion.simplify import simplified
from walkon.motion.skinning import PackedSkin, pack_skin, pose_skin
from walkon.motion.take import Actor, Prop, Take
from walkon.progress import tracked
from walkon.render.camera import Camera, Size
from walkon.render.figures import Figure, Surface, surface_of
from walkon.render.painter import Painter, origin_for
from walkon.render.sprites import Air
from walkon.render.textures import Atlas

# The metres that a pixel must span, and the grid on which a skin is then simplified. Faces last while they can be seen.
_CELLS = {0.0045: 0.008, 0.009: 0.018, 0.013: 0.035, 0.017: 0.06, 0.023: 0.09, 0.033: 0.13}
_SHADOW_CELL = 0.025
_SHADOW_REACH = 1.7  # heights: someone just out of the picture can cast a shadow into it
_VAST = 40.0  # metres across an effect, such as a sea, that counts as scenery
_MANY = 8  # people: fewer are always drawn at least as finely as the first grid


@dataclass(frozen=True, slots=True)
class Shot:
    """One picture to draw."""

    frame: int
    camera: Camera
    size: Size
    left_out: frozenset[Actor | Prop] = frozenset()
    feet: tuple[float, ...] = ()  # the heights of those whom it shows, if the place is cut away for them alone

    def shows(self, prop: Prop) -> bool:
        if prop in self.left_out or not isinstance(prop, Overhead):
            return prop not in self.left_out
        if self.feet:
            return bool(prop.shown_to(np.array([self.feet]))[0])
        return prop.shown is None or bool(prop.shown[self.frame])


class Cast:
    """Makes only the skins that some shot sees, each as fine as its closest shot needs. Threads may share it."""

    def __init__(self, take: Take, shots: Sequence[Shot]) -> None:
        self._shots, self.floor = shots, take.floor
        lenses, frames = _Lenses(shots), np.array([shot.frame for shot in shots])
        self._actors: list[tuple[Actor, Bools, float]] = []
        wanted: dict[Body, set[float]] = {}
        for actor in take.actors:
            seen, pixel = lenses.see(actor.clip.root[frames], _SHADOW_REACH * actor.body.measures.height)
            seen |= not is_standard(actor.body.skeleton)  # Its root may be anywhere.
            if seen.any():
                finest = pixel[seen].min() if len(take.actors) >= _MANY else min(pixel[seen].min(), min(_CELLS))
                cell = max((cell for span, cell in _CELLS.items() if span <= finest), default=0.0)
                self._actors.append((actor, seen, cell))
                wanted.setdefault(actor.body, set()).add(cell)
        self._skins: dict[tuple[Body, float], tuple[PackedSkin, Surface]] = {}
        atlas = Atlas()
        for body in tracked(wanted, "Dressing people", len(wanted)) if len(wanted) >= _MANY else wanted:
            if (skin := body.skin()).parts:
                self._skins.update({(body, cell): _prepare(skin, cell, atlas) for cell in wanted[body]})
        meshes = {piece.mesh for actor, _, _ in self._actors for piece in actor.gear}
        self._gear = {mesh: surface_of([mesh], _SHADOW_CELL / 2.0, atlas) for mesh in meshes}
        gear = (piece for actor, _, _ in self._actors for piece in actor.gear)
        self._turns = {each: quat.to_matrix(quat.inverse(each.rotations)).astype(np.float32) for each in gear}
        self._effects = take.effects
        self._deformed = [(each, surface_of([each.look])) for each in take.effects if isinstance(each.look, Mesh)]
        self._props = [
            (prop, lenses.see(*_prop_ball(prop, frames))[0], surface_of([prop.mesh], atlas=atlas))
            for prop in take.props
            if len(prop.mesh.triangles)
        ]

    def picture(self, index: int, painter: Painter) -> Bytes:
        """One of the shots, as `Painter.paint` gives it."""
        return painter.paint(self.figures(index), self._shots[index].camera, self.floor, self._air(index))

    def _air(self, index: int) -> Air | None:
        shot, tint, swarms = self._shots[index], np.ones(3), []
        for effect in self._effects:
            if isinstance(effect.look, Sprites):
                rows = effect.states[shot.frame].copy()
                rows[:, :3] += effect.origin - origin_for(shot.camera, self.floor)
                swarms.append((effect.look, rows))
            elif isinstance(effect.look, Tint):
                tint *= effect.look.color
        return Air(tint, swarms) if swarms or tint.min() < 1.0 else None

    def figures(self, index: int) -> list[Figure]:
        """Everything in one of the shots, posed, and measured from the origin for its camera and `floor`."""
        shot = self._shots[index]
        origin, moment = origin_for(shot.camera, self.floor), slice(shot.frame, shot.frame + 1)
        figures = []
        for actor, seen, cell in self._actors:
            if seen[index] and actor not in shot.left_out:
                if (actor.body, cell) in self._skins:
                    (skin, surface), clip = self._skins[actor.body, cell], actor.clip
                    places, turns = posed(actor.body.skeleton, clip, moment)
                    others = [clip.shapes[name][shot.frame] if name in clip.shapes else 0 for name in skin.other_shapes]
                    weights = np.append(clip.face[shot.frame], others)
                    figures.append(Figure(*pose_skin(skin, places[0] - origin, turns[0], weights), surface))
                figures += self._equipment(actor, shot.frame, origin)
        for prop, seen, surface in self._props:
            if seen[index] and shot.shows(prop):
                (place, turn), positions, normals = prop.pose(shot.frame), prop.mesh.positions, prop.mesh.normals
                if prop.rotations is not None:
                    positions, normals = positions @ turn.T, normals @ turn.T
                positions = (positions + (place - origin)).astype(np.float32)
                figures.append(Figure(positions, np.ascontiguousarray(normals, np.float32), surface, prop.scenery))
        for effect, surface in self._deformed:
            positions = (effect.states[shot.frame] + (effect.origin - origin)).astype(np.float32)
            vast = np.ptp(positions, axis=0).max() > _VAST
            figures.append(Figure(positions, vertex_normals(positions, surface.triangles), surface, bool(vast)))
        return figures

    def _equipment(self, actor: Actor, frame: int, origin: Floats) -> Iterator[Figure]:
        for piece in actor.gear:
            if piece.scales[frame] > 0.0:
                turn, at = self._turns[piece][frame], (piece.positions[frame] - origin).astype(np.float32)
                positions = piece.mesh.positions @ (turn * np.float32(piece.scales[frame])) + at
                normals = piece.mesh.normals @ turn
                yield Figure(positions.astype(np.float32), normals.astype(np.float32), self._gear[piece.mesh])


class _Lenses:
    """The cameras of many shots, as arrays."""

    def __init__(self, shots: Sequence[Shot]) -> None:
        self._eyes = np.array([shot.camera.eye for shot in shots])
        self._axes = np.array([shot.camera.axes() for shot in shots])
        self._focals = np.array([shot.camera.focal_length(shot.size) for shot in shots])
        self._slopes = np.array([shot.size for shot in shots]) / (2.0 * self._focals[:, None])

    def see(self, centres: Floats, radius: float) -> tuple[Bools, Floats]:
        """Whether each shot may see a ball, and the metres that a pixel spans at its centre, (shots, 3) or (3,)."""
        local = np.einsum("sij,sj->si", self._axes, centres - self._eyes)
        outside = (np.abs(local[:, :2]) - self._slopes * local[:, 2:]) / np.hypot(1.0, self._slopes)
        return (outside.max(axis=1) < radius) & (local[:, 2] > -radius), local[:, 2] / self._focals


def _prepare(full: Skin, cell: float, atlas: Atlas) -> tuple[PackedSkin, Surface]:
    # The vertices need not be in metres: only the bind matrices say how large they are.
    scale = round(float(np.median(np.linalg.norm(full.inverse_bind[:, :3, 0], axis=1))), 5) or 1.0
    skin = simplified(full, cell, scale) if cell else full
    return pack_skin(skin), surface_of([part.mesh for part in skin.parts], max(cell / 2.0, _SHADOW_CELL) / scale, atlas)


def _prop_ball(prop: Prop, frames: Ints) -> tuple[Floats, float]:
    """The centres and the radius of what holds a prop and its shadow."""
    centres = np.array(prop.at) if prop.positions is None else prop.positions[frames]
    if prop.scenery:
        low, high = prop.mesh.positions.min(axis=0), prop.mesh.positions.max(axis=0)
        return centres + (low + high) / 2.0, float(np.linalg.norm(high - low)) / 2.0 + 1.0
    radius = float(np.linalg.norm(prop.mesh.positions, axis=1).max())
    return centres, radius + _SHADOW_REACH * max(float(centres[..., 1].max()) + radius, 0.0)
