"""The helmsman at her tiller. The picture goes along with the yacht, so it is the sea that moves."""

from dataclasses import replace
from functools import reduce
from html import escape

import numpy as np

from walkon.arrays import Floats
from walkon.body.human.surface import grid_triangles
from walkon.geometry import quat, solids
from walkon.geometry.mesh import Material, Mesh, vertex_normals
from walkon.mind.maps import CognitiveMap
from walkon.mind.sailing.helm import MAP, Feel, Helm
from walkon.mind.sailing.trials import trained
from walkon.mind.sailing.yacht import COURSE, RATE, Yacht
from walkon.motion.effects import Effect
from walkon.motion.take import Prop, Take
from walkon.scene.recording import Recording
from walkon.scene.scene import Scene

_SECONDS, _BETWEEN_SAYINGS = 20.0, 2.5
_SEAT, _STOCK, _TILLER = (0.62, 0.0, 0.0), np.array([0.0, 0.66, -1.05]), 1.25  # on the cockpit's floor, in metres
_AFLOAT, _SEA_LEVEL = 0.22, 2.0  # the floor above the water, and the water above the endless floor
_WHITE, _TEAK, _NAVY = (0.8, 0.8, 0.78), (0.4, 0.24, 0.11), (0.02, 0.06, 0.2)


def sailing(seed: int, fps: float) -> Recording:
    log, _, coefficients = trained(seed)
    map, yacht = CognitiveMap(MAP), Yacht(seed)
    helm, reading, rows, said = Helm(map, Feel.of(log), coefficients, True), yacht.sail(0.0), [], []
    for _ in range(round(_SECONDS * RATE) + 1):
        reading = yacht.sail(helm.steer(reading))
        rows.append((*yacht.afloat, reading.roll, reading.pitch, reading.compass - COURSE, reading.rudder))
        said.append(helm.perception.affordance)
    times, track = np.arange(round(_SECONDS * fps) + 1) / fps, np.array(rows)
    # A reading's noise is the instrument's, and would shake the boat.
    track[1:-1] = (track[:-2] + 2.0 * track[1:-1] + track[2:]) / 4.0
    clock, run, heave, heel, pitch, yaw, rudder = (
        np.interp(times * RATE, np.arange(len(rows)), each) for each in track.T
    )
    tiller = quat.from_axis_angle((0.0, 1.0, 0.0), np.radians(rudder))
    take = _at_the_tiller(_STOCK + quat.rotate(tiller, np.array([0.0, 0.06, _TILLER - 0.1])), said, map, fps)
    axes = zip(np.eye(3)[[1, 0, 2]], np.radians([-yaw, -pitch, heel]), strict=True)
    turns = reduce(quat.mul, (quat.from_axis_angle(*axis) for axis in axes))
    places = np.outer(heave + _AFLOAT + _SEA_LEVEL, (0.0, 1.0, 0.0))
    (actor,) = take.actors
    rotations = actor.clip.rotations.copy()
    rotations[:, 0] = quat.mul(turns, rotations[:, 0])
    clip = replace(actor.clip, root=places + quat.rotate(turns, actor.clip.root), rotations=rotations)
    stick = solids.tube([(0, -0.9, 0), (0, 0, 0), (0, 0.06, _TILLER)], 0.02, _TEAK, bend=0.08)
    props = (
        Prop("yacht", tuple(places[0]), _hull(), False, places, turns),
        Prop("tiller", tuple(places[0]), stick, False, places + quat.rotate(turns, _STOCK), quat.mul(turns, tiller)),
    )
    effects = _sea(yacht.waves, clock, run, fps), _sail(places, turns, fps)
    return Recording(replace(take, actors=(replace(actor, clip=clip),), props=props, effects=effects, ground=0.0))


def _at_the_tiller(grips: Floats, affordances: list[str], map: CognitiveMap, fps: float) -> Take:
    """On a level boat. She sits down and takes hold before the recording begins."""
    seat = {"id": "bench", "at": _SEAT[::2], "facing": -90, "height": 0.42}
    scene, says = Scene(place={"seats": [seat]}), {entry.id: entry.says for entry in map._entries}
    grip = scene.add_thing("grip", grips[0].tolist())
    person = scene.add_person("helmsman", (0.0, 0.0), -90, top_color="#c8401e")
    person.do('<postureShift id="sit" target="bench"><stance type="SITTING"/></postureShift>')
    scene.step(6.0)
    person.do(f'<reach target="grip" hand="left" hold="{_SECONDS + 5}"/><gazeShift target="0 1.3 30"/>')
    scene.step(2.0)
    last, stage = ("", -np.inf), scene._stage
    for tick, name in enumerate(affordances):
        if name != last[0] and last[1] + _BETWEEN_SAYINGS <= tick / RATE < _SECONDS - 2.0:
            last = name, tick / RATE
            person.do(f'<speech start="{last[1]}"><text>{escape(says[name] or name)}</text></speech>')
    for frame, at in enumerate(grips.tolist()):
        stage.chores.append((scene.time + (frame - 0.5) / fps, lambda at=at: setattr(grip, "at", at)))  # type: ignore[misc]
    return scene.run((len(grips) - 1) / fps, fps)._take


def _hull() -> Mesh:
    along = np.linspace(-1.15, 4.6, 30)
    beam = np.interp(along, (-1.15, 0.0, 1.3, 2.8, 3.9, 4.6), (0.85, 1.02, 1.08, 0.85, 0.42, 0.02))
    well = np.where((along > -0.9) & (along < 1.2), 0.0, 0.55)  # the cockpit's floor, or the deck
    section = (
        (0, -0.6),
        (0.7, -0.42),
        (0.97, 0.0),
        (1, 0.55),
        (0.86, 0.56),
        (0.85, 0.42),
        (0.42, 0.42),
        (0.41, 0),
        (0, 0),
    )
    half = np.array(
        [
            [(x * wide, max(y, top) if at > 3 else y, z) for at, (x, y) in enumerate(section)]
            for z, wide, top in zip(along, beam, well, strict=True)
        ]
    )
    grid = np.concatenate([half, half[:, ::-1] * (-1, 1, 1)], axis=1)
    grid = np.concatenate([grid[:1] * (0, 0, 1), grid[:1], grid])
    paints = np.array([_NAVY] * 3 + [_WHITE] * 2 + [_TEAK] * 4)
    hull = _sheet(grid, np.broadcast_to(np.vstack([paints, paints[::-1]]), grid.shape), 0.5)
    spars = ([(0, 0.5, 2.3), (0, 5.2, 2.3)], [(0, 1.3, 2.3), (-2.05, 1.3, 1.8)])
    return solids.merged([hull, *(solids.tube(each, 0.04, _WHITE) for each in spars)], hull.material)


def _sail(places: Floats, turns: Floats, fps: float) -> Effect:
    up, aft = np.meshgrid(np.linspace(0, 1, 10), np.linspace(0, 1, 8), indexing="ij")
    chord, belly = aft * (1.0 - up**1.5), 0.35 * np.sin(np.pi * aft) * (1.0 - up)
    grid = np.stack([-2.0 * chord - 0.3 * belly, 1.35 + 3.8 * up, 2.3 - 0.5 * chord + belly], axis=-1)
    states = (quat.rotate(turns[:, None], grid.reshape(-1, 3)) + places[:, None]).astype(np.float32)
    return Effect("sail", _sheet(grid, np.broadcast_to(_WHITE, grid.shape), 0.9), (0.0, 0.0, 0.0), fps, states)


def _sheet(grid: Floats, colors: Floats, roughness: float) -> Mesh:
    places, triangles = grid.reshape(-1, 3).astype(np.float32), grid_triangles(1, *grid.shape[:2]).astype(np.int32)
    paints = colors.reshape(-1, 3).astype(np.float32)
    return Mesh(places, vertex_normals(places, triangles), paints, triangles, Material("yacht", roughness, True))


def _sea(waves: Floats, clock: Floats, run: Floats, fps: float) -> Effect:
    """The yacht's own swell, with ripples that show her speed."""
    line = 0.9 * np.sinh(np.linspace(-5.3, 5.3, 71))
    x, z = np.meshgrid(line, line + 1.0, indexing="ij")
    down, times = 0.94 * z - 0.34 * x + run[:, None, None], clock[:, None, None]
    height = sum(size * np.cos(number * down - np.sqrt(9.81 * number) * times + phase) for size, number, phase in waves)
    ripples = np.sin(2.1 * down + 1.3 * x - 2.0 * times) + np.sin(1.3 * down - 2.3 * x + 1.1 * times)
    states = np.stack(np.broadcast_arrays(x, height + 0.04 * ripples * np.exp(-np.hypot(x, z) / 9.0), z), axis=-1)
    look = _sheet(states[0], np.broadcast_to((0.015, 0.12, 0.22), states[0].shape), 0.25)
    return Effect("sea", look, (0.0, _SEA_LEVEL, 0.0), fps, states.reshape(len(clock), -1, 3).astype(np.float32), False)
