"""Who in a crowd walks with whom. A party is a run of people's numbers, and may be of one."""

import numpy as np

from walkon.geometry.noise import noise_key
from walkon.world.crowd.populations import Population


def parties_of(population: Population, count: int, seed: int) -> list[range]:
    """The first are the same whatever the count, which may cut the last one short."""
    shares = {1: max(1.0 - sum(population.groups.values()), 0.0), **population.groups}
    sizes = np.array(sorted(shares))
    odds = np.array([shares[size] / size for size in sizes])  # The shares are of people, and these are of parties.
    drawn = np.random.default_rng(noise_key(seed, "parties")).choice(sizes, count, p=odds / odds.sum())
    firsts = (drawn.cumsum() - drawn).tolist()
    return [range(first, min(first + size, count)) for first, size in zip(firsts, drawn, strict=True) if first < count]


def group_of(party: range, seed: int) -> str | None:
    """Its name as an agent has it, which no party of a crowd with another seed shares."""
    return f"{seed}-{party.start}" if len(party) > 1 else None
