"""Gives streets the heights that a map lacks, so that bodies have steps and kerbs to climb.

Steps and kerbs fix differences of height. What they leave over must be made up by slopes, and a linear programme keeps
those few and gentle, and on the ways that are tagged as sloping. No verdict rests on these heights.
"""

from dataclasses import replace

import numpy as np

from walkon.world.site import Site
from walkon.world.streets.network import Link, links_of

RISER, TREAD = 0.16, 0.3
_STOREY = 4.5
_GENTLE, _RAMP = 0.03, 0.06
# What a metre's miss costs.
_FIXED, _TOO_STEEP, _SLOPING, _TAGGED_SLOPING, _LEVEL = 500.0, 40.0, 1.0, 0.05, 0.002


def with_heights(site: Site) -> Site:
    rows = {junction.id: row for row, junction in enumerate(site.junctions)}
    # Each wish is (start, end, rise, slack, cost): the end lies within the slack of so much above the start.
    wishes: list[tuple[int, int, float, float, float]] = []
    ground = len(rows)
    for links in links_of(site):
        run = sum(link.run for link in links)
        for link in links:
            start, end, (drop, to_drop) = rows[link.start.id], rows[link.end.id], link.drops
            wishes += [(start, end, rise + to_drop - drop, *rest) for rise, *rest in _wishes(link, run)]  # type: ignore[misc]
            level = dict(link.way.tags).get("level", "0")
            if link.way.kind != "lift" and level.lstrip("-").replace(".", "", 1).isdecimal() and len(level) < 6:
                wishes.append((ground, start, float(level) * _STOREY + drop, 0.0, _LEVEL * min(link.run, 10.0)))
    heights = _solve(np.array(wishes), ground) if wishes else np.zeros(ground)
    raised = (
        replace(each, at=(each.at[0], round(float(y), 4) + 0.0, each.at[2]))
        for each, y in zip(site.junctions, heights, strict=True)
    )
    return replace(site, junctions=tuple(raised))


def _wishes(link: Link, whole_run: float) -> list[tuple[float, float, float]]:
    """Each as its rise, slack and cost."""
    way, tags = link.way, dict(link.way.tags)
    if way.kind == "lift":
        return [(2.0 * _STOREY, 1.5 * _STOREY, _TOO_STEEP)]
    if way.kind in ("steps", "escalator"):
        steps = way.steps.value or max(round(whole_run / TREAD), 1)
        downward = tags.get("incline", "").startswith(("down", "-"))
        rise = (-1.0 if downward else 1.0) * steps * RISER * link.run / max(whole_run, 1e-9)
        return [(rise, 0.0, _FIXED if way.steps.value else _TOO_STEEP / 2.0)]
    if way.slope.value is not None:
        return [(way.slope.value * link.run, 0.0, _FIXED / 5.0)]
    sloping = "incline" in tags or ";" in tags.get("level", "")
    # Of like links, the longest takes the slope.
    cost = (_TAGGED_SLOPING if sloping else _SLOPING) * (1.0 + 1.0 / (1.0 + link.run))
    return [(0.0, 0.0, cost), (0.0, (_RAMP if sloping else _GENTLE) * link.run, _TOO_STEEP)]


def _solve(wishes: np.ndarray, count: int) -> np.ndarray:
    """The heights whose misses beyond each slack cost least. One more, the ground's, is 0.

    They are the prices of the dual problem, a flow of least cost, which is much the smaller.
    """
    starts, ends = wishes[:, :2].astype(int).T
    rises, slacks, costs = wishes[:, 2:].T
    each = np.arange(len(wishes))
    entries = np.repeat([1.0, -1.0], len(each)), (np.r_[ends, starts], np.tile(each, 2))
    from scipy import sparse  # These are slow to load, and only a map needs them.
    from scipy.optimize import linprog

    gains = sparse.csr_matrix(entries, (count + 1, len(each)))[:count]
    result = linprog(
        np.r_[slacks + rises, slacks - rises],
        A_eq=sparse.hstack([gains, -gains]),
        b_eq=np.zeros(count),
        bounds=np.c_[np.zeros(2 * len(each)), np.tile(costs, 2)],
    )
    return np.asarray(result.eqlin.marginals) if result.success else np.zeros(count)
