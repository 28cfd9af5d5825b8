"""The effects of a scene, stepped on its clock, and the scene as they meet it."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from walkon.arrays import Floats, Rows
from walkon.behavior.controllers.layer import LIPS, Layer, Pose
from walkon.body.model import Body
from walkon.errors import InputError, suggest
from walkon.geometry.rigid import Quat, Vec
from walkon.motion import effects, posture
from walkon.motion.kinematics import world_pose
from walkon.motion.take import Take
from walkon.physics import contacts, limbs
from walkon.physics.kinds import make
from walkon.physics.particles import Particles
from walkon.physics.scenery import solids_of_site, solids_of_thing
from walkon.physics.systems import TICK, System
from walkon.world.given import Given
from walkon.world.points import spot
from walkon.world.site import Site

if TYPE_CHECKING:
    from walkon.behavior.stage import Stage

MOST_EFFECTS = 200
MOST_RECORDED = 2_000_000_000  # bytes of effects in one recording
_ARMS_CLEAR = 0.1  # radians
_A_BODY_REACHES = 1.3  # metres from its root


class Effect:
    """A handle on one effect, made by `Scene.add_effect`."""

    def __init__(self, id: str, system: System) -> None:
        self._id, self._system = id, system

    @property
    def id(self) -> str:
        return self._id

    @property
    def points(self) -> Floats:
        """Its particles, masses or vertices in the world, (points, 3)."""
        return self._system.points()

    @property
    def measures(self) -> dict[str, float]:
        """What its kind measures, such as a cloth's stretch or the body lengths that a creature has gone."""
        return self._system.measures()

    def __repr__(self) -> str:
        return f"<Effect {self._id!r}>"


class Effects(Layer):
    """Nothing here pushes a person or a thing."""

    order = LIPS + 10

    def __init__(self, stage: "Stage") -> None:
        super().__init__(stage)
        self.systems: dict[str, System] = {}
        self.time, self.ground = stage.now, stage.walkers.place.ground
        self._began, self._ticks = stage.now, 0
        self._recorded: dict[str, dict[int, Floats]] = {}
        self._bytes = 0
        self._joints: dict[int, tuple[Floats, Floats]] = {}  # of those who have been asked for in this tick
        self._limbs: tuple[dict[int, Rows], dict[int, Rows]] = ({}, {})  # in this tick, and in the last
        self._rows: dict[str, int] = {}  # A person keeps their row even if they leave.
        self._last_places: dict[str, Vec] = {}
        self._wait()

    def add(self, name: str, given: Given, key: int) -> Effect:
        if len(self.systems) == MOST_EFFECTS:
            raise InputError(f"a scene has at most {MOST_EFFECTS} effects.")
        self._forget()
        self.systems[name] = make(given, self, key)
        return Effect(name, self.systems[name])

    def states(self) -> dict[str, Floats]:
        return {name: each.state(max(self._stage.now - self.time, 0.0)) for name, each in self.systems.items()}

    def sight(self, eyes: Floats, aheads: Floats) -> Floats:
        smokes = [each for each in self.systems.values() if isinstance(each, Particles) and each.obscures]
        return np.asarray(np.min([np.full(len(eyes), np.inf), *(each.sight(eyes, aheads) for each in smokes)], axis=0))

    def carry(self, pose: Pose) -> None:
        for row in {self._rows[each.wearer] for each in self.systems.values() if each.wearer}:
            self._stage.walkers.postures.rows["angles"][row, np.add(posture.ARM, posture.ABDUCTION)] += _ARMS_CLEAR

    def record(self, began: float, frame: int) -> None:
        if frame == 0:
            self._recorded, self._bytes = {}, 0
        for name, state in self.states().items():
            self._recorded.setdefault(name, {})[frame] = state.astype(np.float32)
            self._bytes += 4 * state.size
        if self._bytes > MOST_RECORDED:
            raise InputError(
                f"the effects fill the {MOST_RECORDED / 1e9:g} GB that a recording holds. Record less at a time."
            )

    def complete(self, take: Take, began: float) -> Take:
        actors, shown = take.actors, []
        for name, seen in self._recorded.items():
            system = self.systems[name]
            states = np.stack([seen[max(frame, min(seen))] for frame in range(max(seen) + 1)])
            actors = tuple(system.dress(actor, states) for actor in actors)
            shown.append(
                effects.Effect(name, system.look, system.origin, take.fps, states, system.framed, system.measures())
            )
        self._recorded = {}
        return replace(take, actors=actors, effects=tuple(shown))

    def solids(self, points: Floats, margin: float) -> Rows:
        found = [self._walls, self._things]
        if self._stage.people and len(points):
            roots = self._roots
            apart = np.linalg.norm(np.clip(roots, points.min(axis=0), points.max(axis=0)) - roots, axis=1)
            found += map(self._limbs_of, np.flatnonzero(apart < _A_BODY_REACHES + margin).tolist())
        return contacts.near(np.concatenate(found), points, margin)

    def point(self, given: Given) -> Vec:
        stage, name = self._stage, given.value
        if isinstance(name, str) and name in stage.people:
            self._last_places[name] = tuple(self._roots[stage.people[name]].tolist())
        elif isinstance(name, str) and name in stage.things:
            x, y, z = stage.things[name]
            self._last_places[name] = x, y + (shape.size[1] if (shape := stage.things.shapes.get(name)) else 0.0), z
        elif isinstance(name, str) and name not in self._last_places:
            raise given.error(
                f"nothing is called '{name[:100]}'. {suggest(name[:100], [*stage.people, *stage.things])}"
            )
        if isinstance(name, str):
            return self._last_places[name]
        x, height, z = spot(stage.walkers.place.site or Site(open_ground=True), given)
        return x, stage.walkers.place.height_at(x, z) if height is None else height, z

    def body(self, given: Given) -> Body:
        if (name := given.name()) not in self._stage.people:
            raise given.error(f"nobody is called '{name}'. {suggest(name, self._stage.people)}")
        self._rows[name] = self._stage.people[name]
        return self._stage.bodies[self._rows[name]]

    def joint(self, person: str, joint: int) -> tuple[Vec, Quat]:
        places, turns = self._posed(self._rows[person])
        return tuple(places[joint].tolist()), tuple(turns[joint].tolist())

    @cached_property
    def _walls(self) -> Rows:
        return solids_of_site(self._stage.walkers.place.site)

    @cached_property
    def _things(self) -> Rows:
        things = self._stage.things
        found = [solids_of_thing(shape, *things.pose_of(name)) for name, shape in things.shapes.items()]
        return np.concatenate([np.zeros(0, contacts.SOLID), *found])

    @cached_property
    def _pose(self) -> tuple[Floats, Floats]:
        pose = self._stage.posed()
        return pose.roots.copy(), pose.rotations.copy()

    @property
    def _roots(self) -> Floats:
        return self._pose[0]

    def _posed(self, row: int) -> tuple[Floats, Floats]:
        if row not in self._joints:
            places, turns = world_pose(self._stage.bodies[row].skeleton, *(part[row : row + 1] for part in self._pose))
            self._joints[row] = places[0], turns[0]
        return self._joints[row]

    def _limbs_of(self, row: int) -> Rows:
        now, last = self._limbs
        if row not in now:
            now[row] = rows = limbs.placed(self._stage.bodies[row], *self._posed(row))
            if row in last and np.abs(moved := rows["ends"] - last[row]["ends"]).max(initial=0.0) < 0.5:
                rows["speeds"] = moved / TICK
        return now[row]

    def _forget(self) -> None:
        self._joints, self._limbs = {}, ({}, self._limbs[0])
        for name in ("_pose", "_things"):
            self.__dict__.pop(name, None)

    def _wait(self) -> None:
        # A hair early, so that a frame which falls on a tick has it in spite of rounding.
        self._stage.chores.append((self._began + (self._ticks + 1) * TICK - 1e-9, self._tick))

    def _tick(self) -> None:
        self._ticks += 1
        self.time = self._began + self._ticks * TICK
        self._wait()
        self._forget()
        for system in self.systems.values():
            system.advance(self)
