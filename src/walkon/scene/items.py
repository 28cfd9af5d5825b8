"""All that has a name in a scene, as an agent meets it: things, the parts of the place, and other people."""

import math
from collections.abc import Iterator
from dataclasses import replace

from walkon.errors import InputError, suggest
from walkon.geometry.rigid import Vec, add, rotate
from walkon.scene.aspects import AccessPoint, Aspects
from walkon.scene.scene import Scene
from walkon.world.site import Doorway, Site

_HANDLE_HEIGHT, _FROM_THE_JAMB, _USUAL_DOOR = 1.0, 0.07, 0.8  # metres


def people_of(scene: Scene) -> list[str]:
    """One who has left a live world keeps their row, under an id that begins with a space."""
    return [name for name in scene._stage.people if not name.startswith(" ")]


def named(scene: Scene, written: str, *, people_only: bool = False) -> str:
    """The id that was meant, whatever its letter case."""
    ids = people_of(scene) if people_only else [*people_of(scene), *scene._stage.things]
    if written in ids:
        return written
    if alike := [name for name in ids if name.casefold() == written.casefold()]:
        return alike[0]
    who = "nobody" if people_only else "nothing"
    raise InputError(f"{who} is called '{written[:100]}'. {suggest(written[:100], ids)}")


def aspects_of(scene: Scene) -> dict[str, Aspects]:
    """Of every thing, and of those parts of the place that are more than ground or wall."""
    known, things, site = scene._aspects, scene._stage.things, scene._stage.walkers.place.site
    if site and known.keys().isdisjoint(things.fixed):
        known.update(_parts(site))
    return {name: aspects for name, aspects in known.items() if name in things}


def place_of(scene: Scene, name: str) -> Vec:
    return scene._people[name].at if name in scene._people else scene._stage.things[name]


def spot_of(scene: Scene, name: str, point: AccessPoint, comer: str) -> Vec | None:
    """Where an access point is for someone who comes to it. None if it is the thing itself."""
    things, site = scene._stage.things, scene._stage.walkers.place.site
    if door := next((door for door in site.doors if door.id == name), None) if site else None:
        return _handle(door, place_of(scene, comer))
    at, turn = things.pose_of(name)
    return None if point.offset is None else add(at, rotate(turn, point.offset))


def _handle(door: Doorway, comer: Vec) -> Vec:
    """Plans do not say where it is, so it is taken to be by the right jamb, on the face that they come to."""
    (x, y, z), (across_x, across_z) = door.at, door.through
    side = math.copysign(1.0, (comer[0] - x) * across_x + (comer[2] - z) * across_z)
    out, right = side * door.depth / 2, side * max((door.width.value or _USUAL_DOOR) / 2 - _FROM_THE_JAMB, 0.0)
    return x + out * across_x + right * across_z, y + _HANDLE_HEIGHT, z + out * across_z - right * across_x


def _parts(site: Site) -> Iterator[tuple[str, Aspects]]:
    def part(kind: str, name: str = "", *access: AccessPoint, **facts: str) -> Aspects:
        return Aspects({"kind": kind, **({"name": name} if name else {}), **facts}, access)

    press = AccessPoint("", ("press",))
    for door in site.doors:
        if door.leaves == 0:
            yield door.id, part("doorway", door.name)
        else:
            yield door.id, part("door", door.name, AccessPoint("handle", ("open",)), state="closed")
    yield from ((seat.id, part("seat", "", AccessPoint("", ("sit",)))) for seat in site.seats)
    yield from ((each.id, part("button", "", replace(press, operates=each.operates))) for each in site.controls)
    yield from ((lift.id, part("lift", lift.name)) for lift in site.lifts)
    yield from ((each.id, part("stairs" if each.steps else "ramp", each.name)) for each in site.inclines)
