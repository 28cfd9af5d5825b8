"""What there is to draw: a model for each person, piece of an aid and thing, and the order of the pose stream."""

import hashlib
import secrets
from collections.abc import Callable, Hashable
from functools import cache, lru_cache, partial

import numpy as np

from walkon.arrays import Floats
from walkon.body.model import Body
from walkon.formats.effects import described, packed
from walkon.formats.glb import glb_bytes
from walkon.geometry import quat
from walkon.geometry.mesh import Mesh
from walkon.motion.showing import take_of
from walkon.motion.take import Prop, Take
from walkon.scene.backdrop import backdrop
from walkon.scene.markers import props_of
from walkon.server.limits import Refused
from walkon.server.poses import Poses
from walkon.server.world import Json, World
from walkon.world.place import Place


class Cast:
    """A model's name stands for the same bytes for as long as the server runs, so a browser may keep it."""

    def __init__(self, world: World) -> None:
        self._world, self._salt = world, secrets.token_bytes(8)
        self._listed: object = None
        self._makers: dict[str, Callable[[], bytes]] = {}
        self._names: dict[Hashable, str] = {}
        self._serial = self.revision = 0
        self._rows, self._things = np.zeros(0, int), np.zeros(0, int)
        self._staged: tuple[int, list[Prop]] = (-1, [])
        self.listing: Json = {}

    def poses(self) -> Poses:
        """Of the latest frame. It brings `revision` and `listing` up to date."""
        world, stage, frame = self._world, self._world.stage, self._world.scene._frame
        gear = [*stage.held.placed(), *stage.chairs.placed(), *stage.seats.placed()] if stage.people else []
        if (listed := (world.revision, [(each.person, each.name, each.mesh) for each in gear])) != self._listed:
            self._listed = listed
            self._list(listed[1])
        rows, things = self._rows, stage.things.table.rows[self._things]
        # A thing's mesh is turned as the thing first was.
        turns = quat.mul(things["turn"], quat.inverse(things["first_turn"]))
        return Poses(
            self.revision,
            stage.now,
            frame.roots.rows[rows],
            frame.rotations.rows[rows],
            frame.faces.rows[rows],
            np.vstack([things["at"], np.reshape([each.position for each in gear], (-1, 3))]),
            np.vstack([turns, np.reshape([each.rotation for each in gear], (-1, 4))]),
            np.r_[np.ones(len(things)), [each.scale for each in gear]],
            b"".join(map(packed, world.scene._physics.states().values())) if world.scene._physics else b"",
        )

    def maker(self, name: str) -> Callable[[], bytes]:
        """Of a model's GLB. Call that off the clock's thread."""
        if name not in self._makers:
            raise Refused(404, "there is no such model, or it has left the world.")
        return self._makers[name]

    def _list(self, gear: list[tuple[int, str, Mesh]]) -> None:
        world, stage = self._world, self._world.stage
        known, makers, self._names, self._makers = self._names, self._makers, {}, {}

        def model(key: Hashable, make: Callable[[], bytes]) -> str:
            if key not in known:
                self._serial += 1
                known[key] = hashlib.sha256(self._salt + str(self._serial).encode()).hexdigest()[:16]
            self._names[key], self._makers[known[key]] = known[key], makers.get(known[key], make)
            return f"/api/models/{known[key]}.glb"

        if self._staged[0] != world.revision:
            self._staged = world.revision, props_of(stage.things, stage.walkers.place)
        people, props, owners = world.people, self._staged[1], list(stage.people)
        self._rows = np.array(list(people.values()), int)
        self._things = np.array([stage.things.numbers[prop.id] for prop in props], int)
        bodies = {name: stage.bodies[row] for name, row in people.items()}
        roots = world.scene._frame.roots.rows[self._rows] if people else np.zeros((1, 3))
        self.revision += 1
        self.listing = {
            "revision": self.revision,
            "place": model(stage.walkers.place, cache(partial(_place_glb, stage.walkers.place, roots))),
            "people": [{"id": name, "model": model(body, partial(_body_glb, body))} for name, body in bodies.items()],
            "effects": [
                described(name, each.look, each.origin, each.state(0.0).shape)
                for name, each in (world.scene._physics.systems.items() if world.scene._physics else ())
            ],
            "pieces": [
                *(
                    {"thing": prop.id, "model": model((stage, int(row)), partial(_mesh_glb, prop.mesh))}
                    for prop, row in zip(props, self._things, strict=True)
                ),
                *(
                    {"gear": name, "owner": owners[row], "model": model(mesh, partial(_mesh_glb, mesh))}
                    for row, name, mesh in gear
                ),
            ],
        }


@lru_cache(maxsize=16)
def _body_glb(body: Body) -> bytes:
    return glb_bytes(take_of("person", body.skeleton, body.skin()))


def _mesh_glb(mesh: Mesh) -> bytes:
    return glb_bytes(Take((), (Prop("piece", (0.0, 0.0, 0.0), mesh),)))


def _place_glb(place: Place, roots: Floats) -> bytes:
    """Of a very large place, what is near these people."""
    return glb_bytes(Take((), tuple(backdrop(place, roots[:, None], 1.0))))
