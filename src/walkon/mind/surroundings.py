"""What there is to be known of a place, and the routes of somebody who knows only some of it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import shapely

from walkon.arrays import Floats, Rows
from walkon.geometry.rigid import Vec, add
from walkon.mind.senses import CUE
from walkon.mind.sightlines import Sightlines
from walkon.world.routing.router import Router
from walkon.world.site import Site

WAYS = ("steps", "ramp", "lift")  # between levels
# As shares of a person's sight: from where a ramp or a seat is recognised, and a sign is read.
RECOGNISED, LEGIBLE = 0.5, 0.25
_SALIENCE = {"sign": 3.0, "seat": 0.7}
_SPOTS_APART, _MOST_SPOTS = 3.0, 4000
_ABOVE = 0.7  # metres from the floor to what is seen of it


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    kind: str  # one of WAYS, or seat, sign or thing
    points: tuple[Vec, ...]  # where it shows
    to: str | None = None  # what a sign tells of


class Surroundings:
    """The floors, walls and doors are known to all, as from a plan. The items have to be sensed or told of."""

    def __init__(self, site: Site | None) -> None:
        self.site = site = site or Site(open_ground=True)
        self.sightlines = Sightlines(site)
        self.items = [
            Item(each.id, "steps" if each.steps else "ramp", (each.line[0], each.line[-1])) for each in site.inclines
        ]
        for lift in site.lifts:
            (x, z), out = lift.at, (lift.car_depth.value or 1.4) / 2.0 + 0.4
            doors = tuple((x + out * lift.facing[0], level, z + out * lift.facing[1]) for level in lift.levels)
            self.items.append(Item(lift.id, "lift", doors))
        self.items += [Item(each.id, "seat", (each.at,)) for each in site.seats]
        self.items += [Item(each.id, "sign", (add(each.at, (0.0, -_ABOVE, 0.0)),), each.to) for each in site.signs]
        self.numbers = {item.id: number for number, item in enumerate(self.items)}
        self.cues: Rows = np.zeros(0, CUE)
        self.tellers: list[Item] = []  # the item that shows each cue
        for item in self.items:
            self._show(item)
        self.router = lru_cache(maxsize=64)(self._router)

    def add_thing(self, name: str) -> int:
        """Returns its cue, which is to be kept where the thing is."""
        self.numbers[name] = len(self.items)
        self.items.append(Item(name, "thing", ((0.0, 0.0, 0.0),)))
        self._show(self.items[-1])
        return len(self.cues) - 1

    @cached_property
    def spots(self) -> tuple[Floats, list[str]]:
        """Places to look round from, at the height at which they are seen, and the floor of each."""
        site, found = self.site, list[tuple[float, float, float, str]]()
        floors = [(area.id, shapely.make_valid(area.shape), area.level) for area in site.areas]
        if site.open_ground and (
            marks := [at[::2] for item in self.items if item.kind != "thing" for at in item.points]
        ):
            ground = shapely.multipoints(marks).buffer(2.0 * _SPOTS_APART).envelope
            floors.append(("", ground - shapely.union_all([shape for _, shape, _ in floors]), 0.0))
        apart = max(_SPOTS_APART, np.sqrt(sum(shape.area for _, shape, _ in floors) / _MOST_SPOTS))
        for name, shape, level in floors:
            walls = [each.shape for each in site.obstacles if each.level - 1.0 < level < each.level + each.height]
            for part in shapely.get_parts((shape - shapely.union_all(shapely.make_valid(walls))).buffer(-0.6)):
                if not part.is_empty:
                    x, z = np.meshgrid(*(np.arange(part.bounds[at] + 0.3, part.bounds[at + 2], apart) for at in (0, 1)))
                    inside = np.stack([x, z], axis=-1)[shapely.contains_xy(part, x, z)]
                    found += [(x, level + _ABOVE, z, name) for x, z in (*inside, part.point_on_surface().coords[0])]
        return np.reshape([spot[:3] for spot in found], (-1, 3)), [spot[3] for spot in found]

    def floor_below(self, spot: int) -> Vec:
        x, y, z = self.spots[0][spot].tolist()
        return x, y - _ABOVE, z

    def _router(self, ways: frozenset[str], shunned: frozenset[str] = frozenset()) -> Router:
        """Of a place that has only these ways between levels, and in which the `shunned` doors are wall."""
        site = self.site
        inclines = tuple(each for each in site.inclines if each.id in ways)
        lifts = tuple(each for each in site.lifts if each.id in ways)
        doors = tuple(each for each in site.doors if each.id not in shunned)
        return Router(replace(site, inclines=inclines, lifts=lifts, doors=doors))

    def _show(self, item: Item) -> None:
        raised = [at if item.kind == "thing" else add(at, (0.0, _ABOVE, 0.0)) for at in item.points]
        share = 1.0 if item.kind in ("sign", "thing") else RECOGNISED
        rows = [(at, self.numbers[item.id], share, _SALIENCE.get(item.kind, 1.0), 0.0, True) for at in raised]
        rows += (
            [(raised[0], self.numbers[item.to], LEGIBLE, _SALIENCE["sign"], 0.0, False)]
            if item.to in self.numbers
            else []
        )
        self.cues = np.concatenate([self.cues, np.array(rows, CUE)])
        self.tellers += [item] * len(rows)
