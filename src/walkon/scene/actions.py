"""What an agent can do, each as the BML that does it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from walkon.body.aids import CHAIRS
from walkon.geometry.rigid import Vec
from walkon.scene.aspects import AccessPoint
from walkon.scene.items import aspects_of, place_of, spot_of
from walkon.scene.scene import Scene

_PUT_AHEAD = 0.45  # metres
_CONTACT_SECONDS = {"touch": None, "press": 0.3, "open": 0.8, "close": 0.8}


class Impossible(Exception):
    """The command is sound, but the world as it stands rules it out. The action fails without starting."""


@dataclass(frozen=True, slots=True)
class Action:
    bml: str
    proof: str | None = None  # an event without which it has failed
    effect: Callable[[], None] | None = None  # on the world, once the hand is there
    aim: tuple[str, str] | None = None  # a point as the BML spells it, and its name for reports


def element(kind: str, inside: str = "", /, **attributes: object) -> str:
    spelt = "".join(f' {key}="{escape(str(value))}"' for key, value in attributes.items() if value is not None)
    return f"<{kind}{spelt}>{inside}</{kind}>"


def as_target(point: tuple[float, ...]) -> str:
    return " ".join(f"{part:.4f}" for part in point)


@dataclass(frozen=True, slots=True)
class Agent:
    """Targets are ids, or points as BML spells them. A `hand` is "left", "right", or None for whichever suits."""

    scene: Scene
    id: str

    @property
    def at(self) -> Vec:
        return place_of(self.scene, self.id)

    @property
    def facing(self) -> float:
        return self.scene._people[self.id].facing

    def ahead(self, metres: float, bearing: float = 0.0) -> str:
        """The point on the ground that lies so many degrees to the left."""
        (x, _, z), heading = self.at, math.radians(self.facing + bearing)
        return as_target((x + metres * math.sin(heading), z + metres * math.cos(heading)))

    def move(self, target: str, speed: float | None = None, manner: str | None = None) -> Action:
        return Action(element("locomotion", target=target, speed=speed, manner=manner), "arrived")

    def turn(self, facing: float | str) -> Action:
        return Action(element("locomotion", facing=facing), "arrived")

    def stance(self, stance: str, seat: str | None = None) -> Action:
        return Action(element("postureShift", element("stance", type=stance), target=seat))

    def use(self, function: str, name: str, hand: str | None = None, point: str | None = None) -> Action:
        """A function of an access point. Anything can be touched."""
        if function == "touch" and point is None:
            return Action(element("reach", target=name, hand=hand))
        access = self._access(name, function, point)
        spot = spot_of(self.scene, name, access, self.id)
        target = name if spot is None else as_target(spot)
        if function == "sit":
            return self._sit(name, target)
        if function == "pick-up":
            if name in self._held():
                raise Impossible(f"'{name}' is in their hand already.")
            return Action(element("reach", action="pick-up", target=name, hand=hand), "picked_up")
        facts, state = aspects_of(self.scene)[name].semantic, {"open": "open", "close": "closed"}.get(function)
        if state and facts.get("state") in (state, "locked"):
            raise Impossible(f"'{name}' is {facts['state']}{' already' * (facts['state'] == state)}.")
        if access.operates and access.operates not in self.scene._stage.things and function == "press":
            raise Impossible(f"'{name}' operates '{access.operates}', and nothing is called that.")

        def effect() -> None:
            if state:
                facts["state"] = state
            elif function == "press":
                self._pressed(facts, access.operates)

        bml = element("reach", target=target, hand=hand, hold=_CONTACT_SECONDS[function])
        return Action(bml, effect=effect, aim=(target, f"{name}.{access.id}".rstrip(".")))

    def put_down(self, target: str | None, thing: str | None = None, hand: str | None = None) -> Action:
        self._must_hold(thing)
        target = target or self.ahead(_PUT_AHEAD)
        return Action(element("reach", action="put-down", target=target, thing=thing, hand=hand), "put_down")

    def give(self, taker: str, thing: str | None = None, hand: str | None = None) -> Action:
        self._must_hold(thing)
        return Action(element("reach", action="give", target=taker, thing=thing, hand=hand), "handed_over")

    def _access(self, name: str, function: str, wanted: str | None) -> AccessPoint:
        aspects = aspects_of(self.scene).get(name)
        points = [point for point in (aspects.access if aspects else ()) if wanted in (None, point.id)]
        needed = "open" if function == "close" else function
        if found := [point for point in points if function == "touch" or needed in point.functions]:
            return found[0]
        offered = ", ".join(dict.fromkeys(each for point in points for each in point.functions)) or "nothing"
        label = name if wanted is None else f"{name}.{wanted}"
        raise Impossible(f"'{label}' does not offer {function}. It offers {offered}.")

    def _sit(self, name: str, target: str) -> Action:
        stage = self.scene._stage
        row, seats = stage.people[self.id], list(stage.walkers.place.seats)
        aid = stage.walkers.conditions[row].fitted[0]
        if aid and aid.works_as in CHAIRS:
            raise Impossible("walkon has no transfer from a wheelchair to another seat.")
        if name in seats and stage.seats.is_taken(seats.index(name) + 1, row, stage.now):
            raise Impossible(f"somebody else has '{name}'.")
        return self.stance("SITTING", target)

    def _pressed(self, facts: dict[str, str], operates: str | None) -> None:
        before = facts.get("presses", "")
        facts["presses"] = str(int(before) + 1 if before.isdecimal() else 1)
        if (other := aspects_of(self.scene).get(operates or "")) and "state" in other.semantic:
            other.semantic["state"] = "open"

    def _held(self) -> list[str]:
        stage = self.scene._stage
        return list(stage.things.in_hands(stage.people[self.id]).values())

    def _must_hold(self, thing: str | None) -> None:
        if not (thing in self._held() if thing else self._held()):
            raise Impossible(f"'{thing}' is not in their hands." if thing else "their hands are empty.")
