"""All that behaviours act on: the walkers and their aids, the layers, and what has a name."""

from walkon.behavior.controllers.layers import Layers
from walkon.gait.chairs.group import Chairs
from walkon.gait.group import Walker, Walkers
from walkon.gait.held.group import HeldAids
from walkon.geometry.rigid import Vec
from walkon.world.place import Place


class Stage:
    def __init__(self, place: Place) -> None:
        self.now = 0.0
        self.walkers = Walkers(place)
        self.held, self.chairs = HeldAids(self.walkers), Chairs(self.walkers)
        self.layers = Layers(self.walkers)
        self.people: dict[str, int] = {}  # each one's row
        self.things: dict[str, Vec] = place.landmarks()

    def mover(self, person: int) -> Walker:
        """What takes this person's locomotion orders: their legs, or their chair."""
        return self.chairs.rider(person) or Walker(self.walkers, person)

    def hands_in_use(self, person: int, moving: bool) -> tuple[int, ...]:
        """The hands that an aid needs."""
        return self.held.hands_in_use(person, moving) + self.chairs.hands_in_use(person, moving)

    def advance_movers(self) -> None:
        for group in (self.walkers, self.held, self.chairs):
            group.advance(self.now)
