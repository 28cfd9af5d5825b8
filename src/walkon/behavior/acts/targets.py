"""What a `target` names, and turning the feet when it lies too far round."""

import math
import re
from dataclasses import dataclass

from walkon.arguments import FURTHEST
from walkon.arrays import Row
from walkon.behavior.acts.act import LEGS, Refusal, Situation
from walkon.behavior.acts.attributes import as_number
from walkon.behavior.acts.joints import joint_named, known_joints
from walkon.behavior.acts.reachability import Support
from walkon.behavior.controllers.following import Following, thing_code
from walkon.behavior.controllers.tracks import AT_POINT
from walkon.behavior.script import NO_SUCH_TARGET
from walkon.behavior.stage import Stage
from walkon.body.sites import site_key, sites_of
from walkon.errors import suggest
from walkon.gait.walker import Walker
from walkon.geometry.rigid import Vec, add, as_vec, rotate
from walkon.motion.joints import joint_in_world

SETTLING_SECONDS = 0.35


@dataclass(frozen=True, slots=True)
class Target:
    point: Vec  # for a person, where their eyes are now
    person: int | None = None
    code: int = AT_POINT  # by which tracks follow it
    thing: str = ""

    def fields(self) -> dict[str, object]:
        return {"target": self.code, "point": self.point}

    def write(self, row: Row) -> None:
        row["target"], row["point"] = self.code, self.point

    def bearing(self, place: Vec) -> float:
        """Radians to the left of the heading of someone at (x, z, heading)."""
        x, z = self.point[0] - place[0], self.point[2] - place[1]
        return math.remainder(math.atan2(x, z) - place[2], math.tau) if math.hypot(x, z) > 0.2 else 0.0


def words_of(text: str) -> list[str]:
    if re.search(r"\d,\d", text) and re.search(r"\d\s+[-+\d]", text):
        raise Refusal(NO_SUCH_TARGET, f"the target '{text}' has decimal commas. Write decimals with a point.")
    return text.replace(",", " ").split()


def find_target(text: str, situation: Situation) -> Target:
    """An id, "person:joint", "person:site", "x y z", or "x z" on the floor."""
    stage = situation.stage
    if text in stage.things:
        return Target(stage.things.middle(text), code=thing_code(stage.things.numbers[text]), thing=text)
    if text in stage.people:
        person = stage.people[text]
        if person == situation.person:
            raise Refusal(NO_SUCH_TARGET, f"'{text}' cannot be their own target.")
        other = stage.mover(person)
        other.advance(stage.now)
        x, z, _ = other.place(stage.now)
        return Target((x, other.level + float(other.size["eye_height"]) - other.lowered(stage.now), z), person, person)
    if (owner := text.rpartition(":")[0]) in stage.people:
        return _joint_of(stage, stage.people[owner], text.rpartition(":")[2])
    numbers = [stage.scale * number for word in words_of(text) if (number := as_number(word)) is not None]
    if len(numbers) not in (2, 3) or len(numbers) != len(words_of(text)):
        names = [*stage.things, *(name for name, person in stage.people.items() if person != situation.person)]
        hint = suggest(text, names) if names else "Add a thing of that name, or give a point as 'x y z'."
        raise Refusal(NO_SUCH_TARGET, f"nothing is called '{text}'. {hint}")
    if max(map(abs, numbers)) > FURTHEST:
        raise Refusal(NO_SUCH_TARGET, f"the target '{text}' is over {FURTHEST:.0f} m from the origin.")
    x, *y, z = numbers
    return Target((x, y[0] if y else stage.walkers.place.height_at(x, z, situation.walker.level), z))


def _joint_of(stage: Stage, person: int, name: str) -> Target:
    joint, offset = joint_named(name), (0.0, 0.0, 0.0)
    if joint is None:
        sites = sites_of(stage.bodies[person])
        if site_key(name) not in sites:
            hint = suggest(name, (*known_joints(), *sites))
            raise Refusal(NO_SUCH_TARGET, f"there is no joint '{name}', and no such site. {hint}")
        joint, way = sites[site_key(name)]
        offset = as_vec(way.tolist())
    code, pose = stage.layer(Following).code_of(person, joint, offset), stage.posed()
    place, turn = joint_in_world(pose.offsets, pose.roots, pose.rotations, person, joint)
    return Target(add(place, rotate(turn, offset)), person, code)


def support_of(situation: Situation, later: float = 0.0) -> Support:
    """Where the person will have stopped, or for one who is on their way, where they will be so much `later`."""
    walker, busy = situation.walker, situation.walker.going
    place = walker.station
    if busy:
        walker = walker.double()
        walker.advance(situation.now + later)
        place = walker.place(situation.now + later)
    lowered = walker.lowered(situation.now + later)
    if lowered:
        place = walker.place(situation.now + later)
    free = not busy and situation.is_free(LEGS) and not walker.has_seat(situation.now)
    return Support(place, walker.level, lowered, lowered > 0.0, bends=free and not lowered, moves=free)


@dataclass(frozen=True, slots=True)
class Facing:
    """A wish to have a target between two bearings. Feet that have nothing else to do turn to bring it to a third."""

    target: Target
    least: float
    most: float
    wanted: float = 0.0

    def _heading(self, walker: Walker, now: float) -> float | None:
        bearing = self.target.bearing(walker.station)
        if walker.going or walker.has_seat(now) or self.least <= bearing <= self.most:
            return None
        return walker.station[2] + bearing - self.wanted

    def turns(self, situation: Situation) -> bool:
        return self._heading(situation.walker, situation.now) is not None

    def seconds(self, situation: Situation) -> float:
        """Until the body is round."""
        walker = situation.walker
        if (heading := self._heading(walker, situation.now)) is None:
            return 0.0
        return walker.seconds_for(walker.turn_to(heading), situation.now) - SETTLING_SECONDS

    def steer(self, walker: Walker, now: float) -> None:
        walker.advance(now)
        if (heading := self._heading(walker, now)) is not None:
            walker.give(walker.turn_to(heading), now)
