"""How a place looks. Whatever would hide people is kept low or thin, or can be taken away."""

from dataclasses import replace

import numpy as np
import shapely

from walkon.arrays import Floats
from walkon.world.drawing import fixtures
from walkon.world.drawing.ground import draw_ground
from walkon.world.drawing.sheets import Piece, Sheets
from walkon.world.drawing.walls import draw_door, draw_obstacles
from walkon.world.paving import surfaces_of
from walkon.world.routing.faces import polygons_of
from walkon.world.site import Site
from walkon.world.streets.network import Link, links_of
from walkon.world.streets.surfaces import with_surfaces

AROUND = 100.0  # metres round the people, of streets and of very large places
_LARGE = 600.0  # metres across


def scenery(site: Site, visited: Floats | None = None) -> list[Piece]:
    """The pieces of a site, named by its ids. `visited` holds points (n, 3) that people pass."""
    paved = with_surfaces(site) if site.ways else site
    surfaces, bounds = surfaces_of(paved), None
    if visited is not None and surfaces:
        extent = np.ptp(shapely.total_bounds([each.shape for each in surfaces]).reshape(2, 2), axis=0).max()
        if site.origin or extent > _LARGE:
            bounds = shapely.box(*(visited.min(axis=0)[::2] - AROUND), *(visited.max(axis=0)[::2] + AROUND))
            clipped = (replace(each, shape=polygons_of(each.shape & bounds)) for each in surfaces)
            surfaces = [each for each in clipped if not each.shape.is_empty]

    def within(x: float, z: float) -> bool:
        return bounds is None or bool(shapely.contains_xy(bounds, x, z))

    sheets = Sheets(site, surfaces)
    draw_ground(sheets, paved, bounds)
    draw_obstacles(sheets, [each for each in site.obstacles if bounds is None or bounds.intersects(each.shape)])
    for parts, draw in (
        (site.doors, draw_door),
        (site.seats, fixtures.draw_seat),
        (site.controls, fixtures.draw_control),
        (site.signs, fixtures.draw_sign),
    ):
        for part in parts:
            if within(*part.at[::2]):
                draw(sheets, part)  # type: ignore[arg-type]
    for lift in paved.lifts:
        if within(*lift.at):
            fixtures.draw_lift(sheets, lift)
    for way_out in site.exits:
        fixtures.draw_exit(sheets, way_out)
    for each in site.crossings:
        fixtures.draw_crossing(sheets, each.id, [each.start, each.end], each.width.value, each.signals, True)
    gates: dict[str, Link] = {}
    for links in links_of(site):
        if links and links[0].way.kind == "crossing" and within(*links[0].start.at[::2]):
            fixtures.draw_street_crossing(sheets, links)
        gates |= {link.end.id: link for link in links if link.end.kind == "gate" and link.run > 0.01}
    for link in gates.values():
        if within(*link.end.at[::2]):
            fixtures.draw_gate(sheets, link)
    return list(sheets.pieces())
