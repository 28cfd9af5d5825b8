"""What somebody on an errand believes of doors and things, and the plan that follows from it."""

from walkon.behavior.acts.journeys import ground_below
from walkon.geometry.rigid import Vec
from walkon.mind.intents import Intent
from walkon.mind.pedestrian import Pedestrian
from walkon.mind.planning import BACK, HERE, Beliefs, plan
from walkon.mind.surroundings import WAYS, Surroundings
from walkon.scene.actions import Agent
from walkon.scene.goals import ERRANDS, Goal
from walkon.scene.items import aspects_of, place_of

_MOST_FAILURES = 8


class Errand:
    """They are told where the thing is. That a door is locked they find out by trying it."""

    def __init__(self, agent: Agent, goal: Goal, locked: set[str]) -> None:
        self._agent, self._goal, self._failures = agent, goal, 0
        self._beliefs = Beliefs({BACK: agent.at}, locked=locked)

    def plan(self, place: Surroundings, mind: Pedestrian) -> list[Intent] | None:
        scene, beliefs, goal = self._agent.scene, self._beliefs, self._goal
        aspects, target = aspects_of(scene), str(goal.target)
        if self._failures > _MOST_FAILURES or target not in aspects:
            return None
        # A button is beside its door or is signed, so whoever finds the door locked knows of it.
        beliefs.operates = {
            name: point.operates
            for name, own in aspects.items()
            for point in own.access
            if point.operates in beliefs.locked and point.operates
        }
        beliefs.places |= {name: self._floor(name) for name in (target, goal.taker, *beliefs.operates) if name}
        beliefs.places[HERE] = self._agent.at
        beliefs.functions[target] = tuple(each for point in aspects[target].access for each in point.functions)
        beliefs.holding = set(scene._stage.things.in_hands(scene._stage.people[self._agent.id]).values())
        ways = frozenset(item.id for item in mind.known(*WAYS))
        router = place.router(ways, frozenset(beliefs.locked - set(beliefs.operates.values()) - beliefs.open))
        taker = (goal.taker or BACK) if goal.kind == "fetch" else None
        return plan(router, mind.who, beliefs, ERRANDS[goal.kind], target, taker)

    def done(self, intent: Intent, well: bool) -> None:
        beliefs, target = self._beliefs, intent.target or ""
        self._failures += not well
        if intent.does == "open":
            (beliefs.open if well else beliefs.locked).add(target)
        elif intent.does == "press" and well and target in beliefs.operates:
            beliefs.open.add(beliefs.operates[target])

    def _floor(self, name: str) -> Vec:
        return ground_below(self._agent.scene._stage, place_of(self._agent.scene, name))
