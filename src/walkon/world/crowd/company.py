"""A crowd for a scene. Nobody vanishes at their goal, and there are people about whom it does not steer."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from walkon.arrays import Bools, Floats, Ints
from walkon.world.crowd import rows as r
from walkon.world.crowd.agents import LONGEST, Agent
from walkon.world.crowd.populations import PopulationLike
from walkon.world.crowd.simulation import Crowd
from walkon.world.routing.router import Router

MOST_BYSTANDERS = 32
_SAME_LEVEL = 0.3  # metres


class Company(Crowd):
    """Its arrays have a row for each agent."""

    _ELBOW_ROOM = 0.1  # metres, since these have arms, and sway

    def __init__(self, router: Router, agents: Sequence[Agent], seed: int, population: PopulationLike) -> None:
        vacancies = [replace(agents[0], start_time=LONGEST, group=None)] * MOST_BYSTANDERS
        super().__init__(router, [*agents, *vacancies], seed=seed, population=population)
        self._own, self._others = self._people[: len(agents)], self._people[len(agents) :]
        self._others["state"], self._others["face"], self._others["until"] = r.ARRIVED, r.NO_FACE, math.inf
        self._others["rank"], self._others["half"], self._others["axle"] = 2.0, 0.0, 0.0
        self._others["wheeled"] = True  # whom others make room for
        self.blocked: Bools = self._own["state"] == r.BLOCKED
        self.stalled: Bools = np.zeros(len(agents), bool)
        # Shares of their speed: that which their body keeps up with, and that which keeps them with their group.
        self._for_body, self._for_group = np.ones(len(agents)), np.ones(len(agents))

    @property
    def places(self) -> Floats:
        """x, y, z and heading."""
        return np.stack([self._own[name] for name in ("x", "y", "z", "heading")], axis=1)

    @property
    def arrivals(self) -> Floats:
        """NaN until they have arrived."""
        return np.asarray(self._own["arrival"])

    def limit(self, agent: int, speed: float, stairs_up: float, stairs_down: float) -> None:
        """To what their body can do."""
        who = self._own[agent]
        for name, most in (("speed", speed), ("stairs_up", stairs_up), ("stairs_down", stairs_down)):
            who[name] = min(who[name], most)

    def tick(self, present: Bools, restraints: Floats, bystanders: Floats) -> None:
        """One step. `bystanders` has rows of x, y, z, heading, the velocity in x and z, and a radius."""
        own, others, count = self._own, self._others, len(bystanders)
        # Whoever has called a lift keeps their place in it.
        own["state"][~present & np.isin(own["state"], (r.DUE, r.PAUSED, r.MOVING))] = r.ARRIVED
        self._for_body[:], own["restraint"] = restraints, np.minimum(restraints, self._for_group)
        others["state"][:count], others["state"][count:] = r.PAUSED, r.ARRIVED
        for name, column in zip(("x", "y", "z", "heading", "vx", "vz", "radius"), bystanders.T, strict=True):
            others[name][:count] = column
        self._advance()
        self.stalled |= own["state"] == r.STALLED
        stays = present & np.isin(own["state"], (r.ARRIVED, r.STALLED))
        own["state"][stays], own["until"][stays] = r.PAUSED, math.inf
        self._grouped = self._grouped[~stays[self._grouped]]  # Nobody waits for them any longer.

    def riders(self) -> tuple[Ints, Floats]:
        """Those whom a lift is taking up or down, and the level that each is bound for."""
        own = self._own
        riding = np.flatnonzero((own["state"] == r.CARRIED) & (abs(own["to_y"] - own["y"]) > _SAME_LEVEL))
        return riding, own["to_y"][riding]

    def _keep_together(self) -> None:
        self._own["restraint"] = 1.0
        super()._keep_together()
        self._for_group[:] = self._own["restraint"]
        self._own["restraint"] = np.minimum(self._for_body, self._for_group)
