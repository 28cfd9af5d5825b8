"""All that behaviours act on: the walkers and their aids, the layers, and what has a name."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

import numpy as np

from walkon.arrays import Floats
from walkon.behavior.controllers.layer import Layer, Pose
from walkon.behavior.controllers.layers import Layers
from walkon.behavior.motions import Motions
from walkon.behavior.things import Things
from walkon.body.aids import CHAIRS
from walkon.body.condition import Condition
from walkon.body.model import Body
from walkon.gait.chairs.group import Chairs
from walkon.gait.group import Walkers
from walkon.gait.held.group import HeldAids
from walkon.gait.seats.group import Seats
from walkon.gait.walker import Walker
from walkon.geometry.easing import ease
from walkon.speech.voices import Voice
from walkon.world.place import Place

if TYPE_CHECKING:
    from walkon.behavior.wayfinding import Wayfinder

_QUICKEST_FADE = 1.0  # seconds
_Layer = TypeVar("_Layer", bound=Layer)


class Stage:
    pose: Callable[[], Pose]  # makes a frame; the scene supplies it

    def __init__(self, place: Place) -> None:
        self.now = 0.0
        self.walkers = Walkers(place)
        self.held, self.chairs = HeldAids(self.walkers), Chairs(self.walkers)
        self.seats = Seats(self.walkers)
        self.layers = Layers(self.walkers)
        self.added: dict[type[Layer], Layer] = {}  # in their order
        self.bodies: list[Body] = []
        self.motions = Motions()
        self.voices: list[Voice] = []
        self.people: dict[str, int] = {}  # each one's row
        self.members: set[str] = set()  # who came in a crowd
        self.things = Things(self, place.landmarks())
        self.scale = 1.0  # metres in a unit of the lengths that BML gives
        self.chores: list[tuple[float, Callable[[], None]]] = []  # when, and what; they keep no scene from ending
        self._fades: dict[int, tuple[float, float, Floats, Floats]] = {}  # start, end, and abilities before and after

    @cached_property
    def wayfinder(self) -> "Wayfinder":
        """A scene with neither a site nor a crowd never needs one."""
        from walkon.behavior.wayfinding import Wayfinder

        return Wayfinder(self.walkers.place.site)

    def layer(self, kind: type[_Layer]) -> _Layer:
        """The layer of this kind, which is made when it is first needed."""
        if kind not in self.added:
            self.added = dict(sorted((self.added | {kind: kind(self)}).items(), key=lambda entry: entry[0].order))
        return cast(_Layer, self.added[kind])

    def mover(self, person: int) -> Walker:
        """What takes this person's locomotion orders: their legs, or their chair."""
        return self.chairs.rider(person) or Walker(self.walkers, person)

    def hands_in_use(self, person: int, moving: bool) -> tuple[int, ...]:
        """The hands that an aid needs."""
        return self.held.hands_in_use(person, moving) + self.chairs.hands_in_use(person, moving)

    def equip(self, person: int, at_once: bool) -> list[str]:
        """Give someone the aid of their condition. Returns warnings."""
        condition = self.walkers.conditions[person]
        self.layers.heed(person, condition.abilities)
        aid, unfit = condition.fitted
        rides = aid is not None and aid.works_as in CHAIRS
        warnings = (
            unfit,
            # Leaving a chair decides where they will stand, and so where a held aid appears.
            self.chairs.equip(person, aid if rides else None, condition.abilities, self.now, at_once),
            self.held.equip(person, None if rides else aid, condition.abilities, self.now, at_once),
        )
        return [warning for warning in warnings if warning]

    def take_on(self, person: int, condition: Condition, settled: float) -> None:
        """Fade from someone's condition to another, from now until `settled`."""
        self._fade_abilities()
        numbers = self.walkers.abilities.rows[person : person + 1].view(np.float64)
        before = numbers.copy()
        Walker(self.walkers, person).take_on(condition, self.now, settled)
        self.equip(person, at_once=False)
        self.seats.refit(person, self.now)
        self._fades[person] = self.now, max(settled, self.now + _QUICKEST_FADE), before, numbers.copy()
        numbers[:] = before

    def _fade_abilities(self) -> None:
        for person, (start, end, before, after) in list(self._fades.items()):
            numbers = self.walkers.abilities.rows[person : person + 1].view(np.float64)
            numbers[:] = after + (before - after) * (1.0 - ease(self.now, start, end))
            if self.now >= end:
                del self._fades[person]

    def posed(self) -> Pose:
        """Everybody as they are at this moment, for an event that depends on it."""
        self.advance_movers()
        return self.pose()

    def advance_movers(self) -> None:
        self._fade_abilities()
        for person, trip in (*self.walkers.trips.items(), *self.walkers.drives.items()):
            if trip.ride or trip.due <= self.now:
                self.mover(person).advance(self.now)
        for group in (self.walkers, self.held, self.chairs):
            group.advance(self.now)
