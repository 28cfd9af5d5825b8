"""What a mind may be asked to achieve."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from walkon.errors import suggest
from walkon.geometry.rigid import Vec
from walkon.world.given import Given
from walkon.world.points import standing
from walkon.world.site import Site

if TYPE_CHECKING:
    from walkon.scene.scene import Scene

ERRANDS = {"fetch": "pick-up", "open": "open", "press": "press"}  # with the function that each needs
MOST_GOALS = 200


@dataclass(frozen=True, slots=True)
class Goal:
    kind: str  # "go", or one of ERRANDS
    target: str | Vec
    taker: str | None = None  # of what is fetched

    def __str__(self) -> str:
        target = self.target if isinstance(self.target, str) else " ".join(f"{each:.6g}" for each in self.target)
        return f"{self.kind} {target}"


def read_goals(scene: "Scene", given: Given) -> list[Goal]:
    entries = [given] if isinstance(given.value, dict | str) else given.items(0, MOST_GOALS, "a list of goals")
    return [_goal(scene, each) for each in entries]


def named(scene: "Scene", given: Given) -> str:
    known = [*scene._stage.people, *scene._stage.things]
    if given.name() not in known:
        raise given.error(f"nothing is called '{given.name()[:100]}'. {suggest(given.name()[:100], known)}")
    return given.name()


def _goal(scene: "Scene", given: Given) -> Goal:
    """An id alone is somewhere to go."""
    if isinstance(given.value, str):
        return Goal("go", named(scene, given))
    given = given.mapping(("go", *ERRANDS, "to"))
    if len(kinds := [kind for kind in ("go", *ERRANDS) if given.has(kind)]) != 1 or (
        given.has("to") and kinds != ["fetch"]
    ):
        raise given.error("a goal has one of go, fetch, open and press, and only fetch may have a person as its 'to'")
    target = given.get(kinds[0])
    if kinds == ["go"] and not isinstance(target.value, str):
        return Goal("go", standing(scene._stage.walkers.place.site or Site(open_ground=True), target))
    if given.has("to") and named(scene, given.get("to")) not in scene._stage.people:
        raise given.get("to").error("it must be a person")
    return Goal(kinds[0], named(scene, target), given.get("to").name() if given.has("to") else None)
