"""Everybody's chairs."""

from collections.abc import Iterator

from walkon.arrays import Floats, Row
from walkon.body.aids import Aid
from walkon.gait.group import Walker, Walkers
from walkon.motion.take import Placed


class Chairs:
    def __init__(self, walkers: Walkers) -> None:
        self._walkers = walkers

    def equip(self, person: int, aid: Aid | None, abilities: Row, now: float, at_once: bool) -> str | None:
        """Take up an aid of this family, or put it away. Also called when abilities change. May return a warning."""
        return None

    def hands_in_use(self, person: int, moving: bool) -> tuple[int, ...]:
        return ()

    def advance(self, now: float) -> None:
        """After the stepper has."""

    def carry(self, now: float) -> None:
        """Adjust the base postures, before gaze and gestures."""

    def support(self, now: float, offsets: Floats, roots: Floats, rotations: Floats) -> None:
        """Adjust the root and legs once the stepper has posed them, before the spine is."""

    def grip(self, now: float) -> None:
        """Put hands on grips, once the spine is posed and the arms hang, before gestures blend over them."""

    def placed(self) -> Iterator[Placed]:
        """Every piece of equipment in the frame that was posed last."""
        yield from ()

    def rider(self, person: int) -> Walker | None:
        """What takes this person's locomotion orders, if they are in a chair."""
        return None
