"""A place, as `walkon inspect` gives it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from walkon.errors import InputError
from walkon.formats.places.options import EXAMPLE_LAYERS
from walkon.formats.places.reading import read_site
from walkon.world.site import Site


def describe_place_file(path: Path, unit: float | None, layers: Sequence[str]) -> dict[str, Any]:
    """Each of `layers` is ROLE=NAME."""
    roles: dict[str, list[str]] = {}
    for each in layers:
        role, equals, name = each.partition("=")
        if not equals:
            raise InputError(f"--layer is '{each}'; it must be ROLE=NAME, such as walls=A-WALL")
        roles.setdefault(role.strip(), []).append(name.strip())
    options = {key: value for key, value in {"unit": unit, "layers": roles}.items() if value}
    try:
        return describe_site(read_site(path, options))
    except InputError as error:
        cause = error.cause.replace(EXAMPLE_LAYERS, "--layer walls=A-WALL --layer doors=A-DOOR")
        raise InputError(cause.replace("`unit`", "--unit"), source=error.source, line=error.line) from None


def describe_site(site: Site) -> dict[str, Any]:
    """An opening is a doorway with no leaf."""
    ways = [way.kind for way in site.ways]
    junctions = [junction.kind for junction in site.junctions]
    flights = sum(incline.steps > 0 for incline in site.inclines)
    openings = sum(door.leaves == 0 for door in site.doors)
    counts = {
        "openings": openings,
        "ramps": len(site.inclines) - flights,
        "escalators": ways.count("escalator"),
        "lifts": len(site.lifts) + ways.count("lift"),
        "spaces": len(site.spaces),
        "obstacles": len(site.obstacles),
        "exits": len(site.exits),
        "seats": len(site.seats),
        "paths": ways.count("path"),
        "roads": ways.count("road"),
        "crossings": len(site.crossings) + ways.count("crossing"),
        "kerbs": junctions.count("kerb"),
    }
    named: dict[str, Sequence[Any]] = {"door": site.doors, "lift": site.lifts, "incline": site.inclines}
    named |= {"space": site.spaces, "obstacle": site.obstacles}
    built = {"storeys": len(site.storeys), "doors": len(site.doors) - openings}
    return {
        "file": site.source,
        "format": site.format,
        **({} if site.ways else built),
        "stairs": flights + ways.count("steps") + ways.count("escalator"),
        **{name: count for name, count in counts.items() if count},
        "levels": [f"{storey.name} at {storey.level:g} m" for storey in site.storeys],
        "plan": _extent(site),
        "rooms": [" ".join(space.names) for space in site.spaces],
        "parts": [
            {"kind": kind, "id": part.id, "name": " ".join(getattr(part, "names", ())) or getattr(part, "name", "")}
            for kind, parts in named.items()
            for part in parts
        ],
        "notes": list(site.notes),
    }


def _extent(site: Site) -> str | None:
    """In the terms of a `plan:` point."""
    corners = shapely.get_coordinates([area.shape for area in site.areas])
    points = np.vstack([corners, *(junction.at[::2] for junction in site.junctions)]) * (1.0, -1.0) + 0.0
    if not len(points):
        return None
    (west, south), (east, north) = points.min(axis=0), points.max(axis=0)
    return f"x from {west:.1f} to {east:.1f} m, y from {south:.1f} to {north:.1f} m"
