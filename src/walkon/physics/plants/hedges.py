"""A row of bushes, grown for some years, as the obstacle that it has become."""

from typing import Any

import numpy as np
import shapely

from walkon.physics.contacts import SOLID
from walkon.physics.plants.growing import grown, species
from walkon.physics.plants.turtle import spread
from walkon.world.given import Given
from walkon.world.points import standing
from walkon.world.site import Site

MOST_YEARS = 8
_KINDS_OF_BUSH, _HEADROOM = 4, 2.1


def hedge(site: Site, given: Given) -> dict[str, Any]:
    """An entry of a place's obstacles. A year is one step of the bush's rules."""
    given.mapping(("id", "from", "to", "years", "soil"))
    start, end = (np.array(standing(site, given.get(key))) for key in ("from", "to"))
    rules = species()["bush"] | {
        "steps": given.get("years").whole(1, MOST_YEARS),
        "soil": given.get("soil", 1).number(0.1, 2),
    }
    random, sun, nothing = np.random.default_rng(0), np.array([0.0, 100.0, 0.0]), np.zeros(0, SOLID)
    bushes = (grown(Given(rules, given.keys), (0.0, 0.0, 0.0), sun, nothing, random) for _ in range(_KINDS_OF_BUSH))
    tropism = Given(rules, ()).get("tropism").number(0, 20)
    twigs = np.vstack([spread(each, nothing, (0.0, 0.0, 0.0), tuple(sun), tropism, np.inf)[0] for each in bushes])
    low = twigs[twigs[:, 1] < _HEADROOM, ::2]
    outline = shapely.multipoints(np.vstack([low + start[::2], low + end[::2]])).convex_hull.simplify(0.01)
    corners = shapely.get_coordinates(outline)[:-1].round(3).tolist()
    entry = {"outline": corners, "level": start[1], "height": twigs[:, 1].max(), "kind": "other", "name": "hedge"}
    return entry | ({"id": given.get("id").name()} if given.has("id") else {})
