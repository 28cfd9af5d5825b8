"""Put people on their paths, and on new ones when they are pushed off them or another goal would be quicker."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from walkon.arrays import Ints, Rows
from walkon.errors import InputError
from walkon.geometry.rigid import Vec
from walkon.world.crowd import rows as r
from walkon.world.crowd.agents import WALL_GIVE, Agent
from walkon.world.crowd.ground import first_seen, ground_of
from walkon.world.crowd.paths import Path, Paths
from walkon.world.routing.router import Router
from walkon.world.routing.snapping import face_under, spot_of
from walkon.world.travel import Route

_HELPED_STEP = 0.07  # metres that somebody is helped over, on a route that needs help
_USUAL_FLOW = 1.0  # people a second, supposed of a goal until more are seen to leave by it
_WORTH_CHANGING, _MOST_CHANGES = 0.6, 8  # another goal takes under this share of the time; people in one review


class Guide:
    def __init__(self, router: Router, agents: Sequence[Agent], people: Rows, lifts: bool, elbow_room: float) -> None:
        """`elbow_room` is the metres more than they need that those on foot keep from walls, where the way has them."""
        self._agents, self._people, self._elbow_room = agents, people, elbow_room
        self._router, self._lifts = router, lifts
        ends = [at for agent in agents for at in (agent.start, *agent.goals)]
        self._layout = None if router.site.ways else router.layout_for(list(dict.fromkeys(ends)))
        self.ground = ground_of(self._layout)
        self.paths = Paths(router, self.ground, people, lifts)
        self.alone, self.goal = np.full(len(agents), math.nan), np.zeros(len(agents), np.int64)
        self._choosing = np.array([len(each.goals) > 1 and not each.route and each.group is None for each in agents])
        self._leaders: dict[str, tuple[Agent, Path]] = {}
        self._ends: dict[Vec, int] = {}
        # The least able member of a group chooses its way.
        for person in sorted(range(len(agents)), key=self._ability):
            try:
                self._start(person)
            except InputError as error:
                raise InputError(f"agent {person}: {error.cause}") from None

    def release(self, person: int) -> None:
        """From the lift or the signal that is their next stop."""
        who = self._people[person]
        after = who["stop"] + 1
        who["state"], who["first"], who["aim"], who["lane"] = r.MOVING, after, after, 0.0
        who["stop"] = self.paths.points["stop"][after]
        if self._layout:
            who["face"] = self._face(self._at(person), person)

    def recover(self, person: int) -> None:
        """Somebody who can see no point of their path gets a new one."""
        agent = self._agents[person]
        goals = (agent.route.legs[-1].points[-1],) if agent.route else (agent.goals[self.goal[person]],)
        if found := self.paths.find(person, agent.traveller, goals):
            self._join(person, *found)

    def review_goals(self, queueing: Ints, time: float) -> None:
        """Of those who queue, the last few change to another of their goals, if that would be much quicker."""
        people = self._people
        if not len(queueing := queueing[self._choosing[queueing]]):
            return
        bound: dict[Vec, list[float]] = defaultdict(list)
        flows: dict[Vec, float] = defaultdict(float)
        for person in np.flatnonzero(people["state"] == r.MOVING).tolist():
            bound[self._goal_of(person)].append(people["left"][person])
        for person in np.flatnonzero(people["arrival"] > time - 10.0).tolist():
            flows[self._goal_of(person)] += 0.1

        def seconds(person: int, goal: Vec, metres: float, ahead: int) -> float:
            return float(max(metres / people["speed"][person], ahead / max(flows[goal], _USUAL_FLOW)))

        for person in queueing[np.argsort(-people["left"][queueing], kind="stable")[:_MOST_CHANGES]].tolist():
            agent, own, left = self._agents[person], self._goal_of(person), people["left"][person]
            limit = _WORTH_CHANGING * seconds(person, own, left, sum(each < left for each in bound[own]))
            at = self._at(person)
            hope, goal = min((seconds(person, g, math.dist(at, g), len(bound[g])), g) for g in agent.goals)
            found = goal != own and hope < limit and self.paths.find(person, agent.traveller, (goal,))
            if found and seconds(person, goal, self.paths.points["left"][found[1]], len(bound[goal])) < limit:
                self._join(person, *found)
                bound[goal].append(math.inf)
                self._choosing[person] = False

    def _ability(self, person: int) -> tuple[bool, float]:
        who = self._agents[person].traveller
        return (True, 0.0) if self._agents[person].group is None else (who.stairs_up > 0.0, -who.least_width)

    def _start(self, person: int) -> None:
        agent, who, paths = self._agents[person], self._people[person], self.paths
        traveller, start = agent.traveller, agent.route.legs[0].points[0] if agent.route else agent.start
        who["climb"], who["girth"] = traveller.highest_step + 1e-3, traveller.least_width / 2.0 - WALL_GIVE
        who["face"] = r.NO_FACE
        if self._layout:
            if (face := face_under(self._layout, start)) is None:
                start, face = spot_of(self._layout, traveller, start)
            who["face"], start = face, (start[0], self._layout.faces[face].height(start[0], start[2]), start[2])
        who["x"], who["y"], who["z"] = start
        goals = tuple((x, y, z) for x, y, z in agent.goals)
        found = paths.own(person, agent.route, traveller) if agent.route else paths.find(person, traveller, goals)
        if not found:
            who["state"] = r.BLOCKED
            return
        path, joined = self._with_group(person, goals, *found)
        if joined == path.first and (not self._layout or traveller.wheeled):
            start = path.route.legs[0].points[0]
            who["x"], who["y"], who["z"] = start
            who["face"] = self._face(start, person) if self._layout else r.NO_FACE
        self._join(person, path, joined)
        self.alone[person] = paths.seconds_alone(traveller, start, joined, path.last)
        onward = paths.points[joined : path.last + 1]
        point = onward[np.argmax(np.hypot(onward["x"] - start[0], onward["z"] - start[2]) > 0.2)]
        bearing = math.atan2(point["x"] - start[0], point["z"] - start[2])
        who["wish_x"], who["wish_z"] = math.sin(bearing), math.cos(bearing)
        who["heading"] = bearing + math.pi * point["backward"] if agent.heading is None else agent.heading

    def _with_group(self, person: int, goals: tuple[Vec, ...], path: Path, joined: int) -> tuple[Path, int]:
        """Companions go the way of the first of their group, if they can see where it starts."""
        agent = self._agents[person]
        if agent.group is None or agent.route:
            return path, joined
        leader, led = self._leaders.setdefault(agent.group, (agent, path))
        if leader is agent or agent.traveller.wheeled:
            return path, joined
        if leader.goals != agent.goals:  # In a scene each has a spot of their own, and goes to it as the first would.
            route = self._router.route(leader.traveller, self._at(person), goals, lifts=self._lifts)
            led = path if route.verdict == "blocked" else self.paths.add(person, route, leader.traveller)
        if led is path or agent.traveller.least_width > led.narrowest:
            return path, joined
        legs = tuple(leg for leg in led.route.legs if not leg.backward)
        near = math.dist(self._at(person), led.route.legs[0].points[0]) < 10.0
        if (
            not (near and legs)
            or first_seen(self.ground, self._people, person, self.paths.points, np.array([led.first])) < 0
        ):
            return path, joined
        path = self.paths.add(person, Route(led.route.verdict, legs), agent.traveller)
        return path, path.first + 1

    def _join(self, person: int, path: Path, joined: int) -> None:
        agent, who, point = self._agents[person], self._people[person], self.paths.points[joined]
        who["aim"], who["first"], who["stop"], who["lost"] = joined, joined, point["stop"], False
        who["left"] = point["left"] + math.hypot(point["x"] - who["x"], point["z"] - who["z"])
        least = min(agent.traveller.least_width, path.narrowest) / 2.0
        spare = 0.0 if agent.traveller.wheeled else min(self._elbow_room, (path.narrowest / 2.0 - least) / 2.0)
        who["girth"] = least + spare - WALL_GIVE
        if path.route.verdict == "needs-help":
            who["climb"] = max(who["climb"], _HELPED_STEP)
        end = path.route.legs[-1].points[-1]
        who["lane"], who["bound"] = 0.0, self._ends.setdefault(end, len(self._ends))
        self.goal[person] = min(range(len(agent.goals)), key=lambda each: math.dist(agent.goals[each], end), default=0)

    def _face(self, at: Vec, person: int) -> int:
        assert self._layout
        face = face_under(self._layout, at)
        return spot_of(self._layout, self._agents[person].traveller, at)[1] if face is None else face

    def _at(self, person: int) -> Vec:
        who = self._people[person]
        return float(who["x"]), float(who["y"]), float(who["z"])

    def _goal_of(self, person: int) -> Vec:
        agent = self._agents[person]
        return agent.goals[self.goal[person]] if agent.goals else agent.start
