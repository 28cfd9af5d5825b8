"""The handle on a person's mind, which also sees its intents through."""

from collections import deque
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from walkon.behavior.acts.journeys import ground_below
from walkon.behavior.reader import read_script
from walkon.behavior.runs import Run, State
from walkon.gait.travel import traveller_with
from walkon.geometry.rigid import Vec
from walkon.mind.intents import Intent
from walkon.mind.minds import EMOTIONS, FATIGUE
from walkon.mind.pedestrian import Pedestrian
from walkon.mind.settings import AFFORDANCES, read_settings
from walkon.mind.surroundings import WAYS
from walkon.scene.actions import Agent, as_target, element
from walkon.scene.enacting import Deed, answer, enact
from walkon.scene.errands import Errand
from walkon.scene.goals import Goal, named, read_goals
from walkon.scene.items import place_of
from walkon.world.given import Given
from walkon.world.travel import Traveller

if TYPE_CHECKING:
    from walkon.scene.thinking import Thinking

SHOWN, _FADED = 0.6, 0.35  # the activations at which an emotion begins and ceases to show
_MOST_FAILURES = 12
_PAUSE = 5.0  # seconds of a rest, after which they ask themselves again
_GIVING_UP = 900.0  # seconds on one goal


class Mind:
    """Made by `Person.think`."""

    def __init__(self, thinking: "Thinking", name: str, given: Given, folder: Path) -> None:
        self._thinking, self._id, self._agent = thinking, name, Agent(thinking.scene, name)
        scene = self._scene = thinking.scene
        self._person, self._performer = scene._stage.people[name], scene._director._register.performers[name]
        aid = scene._stage.walkers.conditions[self._person].fitted[0]
        self._settings = read_settings(given, folder, aid)
        self._goals = deque(read_goals(scene, given.get("goals", [])))
        knows = given.get("knows", [])
        known = list(thinking.rows.surroundings.numbers) if knows.value == "all" else self._names(knows)
        who = self._traveller()
        self._row = thinking.rows.add(self._settings, who)
        self._walker = Pedestrian(thinking.rows, self._row, who)
        for each in known:
            self._walker.keep(each)
        self._goal: Goal | None = None
        self._errand: Errand | None = None
        self._locked: set[str] = set()
        self._intents: deque[Intent] = deque()
        self._doing: tuple[Intent, Deed, Run] | None = None
        self._emotion: str | None = None
        self._failures, self._began, self._arrives, self._pursued = 0, 0.0, False, -1

    @property
    def knows(self) -> set[str]:
        """The ids of what they have sensed or been told of, and still remember."""
        return {item.id for item in self._walker.known()}

    @property
    def feels(self) -> dict[str, float]:
        """Their fatigue and emotions, each from 0 to 1."""
        state = self._walker.state
        return {
            "fatigue": float(state["sensors"][FATIGUE]),
            **dict(zip(EMOTIONS, state["emotions"].tolist(), strict=True)),
        }

    @property
    def busy(self) -> bool:
        """Whether they have a goal."""
        return self._present and bool(self._goal or self._goals)

    def pursue(self, *goals: Any) -> None:
        """Add goals: an id to go to, or a mapping such as {"go": (3, 4)} or {"fetch": "cup", "to": "ana"}."""
        self._goals += read_goals(self._scene, Given(list(goals), ("goals",)))

    def tell(self, *ids: str) -> None:
        """Let them know of things or parts of the place, for good."""
        self._thinking.note_things()
        for name in self._names(Given(list(ids), ("ids",))):
            self._walker.keep(name, "told")
        if self._walker.goals:
            self._walker.appraise(self._agent.at)

    def explain(self) -> str:
        """What they feel, and why they do what they do."""
        state, chosen = self._walker.state, self._walker.affordance
        felt = " and ".join(name for name, amount in self.feels.items() if amount > _FADED) or "at ease"
        offers = zip(AFFORDANCES, state["sensors"].tolist(), state["activations"].tolist(), strict=False)
        ranked = ", ".join(
            f"{name} {active:.2f}" for name, offer, active in sorted(offers, key=lambda each: -each[2]) if offer
        )
        if chosen is None:
            return f"I feel {felt}. " + (f"I am to {self._goal}." if self._goal else "I have no goal.")
        return f"I feel {felt}. I chose {chosen}, because {self._walker.why}. I weighed {ranked}."

    @property
    def _present(self) -> bool:
        return self._performer.name == self._id

    @property
    def _due(self) -> bool:
        return self._doing[2].state is State.ENDED if self._doing else bool(self._goal or self._goals)

    def _take_in(self, news: bool) -> None:
        """Before the maps settle: see how the last intent went, and what is afforded now."""
        changed = news and self._walker.take_in()
        if self._doing and self._due:
            self._finish(*self._doing[:2])
        if not self._goal and self._goals:
            self._begin(self._goals.popleft())
        idle = not self._doing and not self._intents
        if self._walker.goals and (
            idle or (changed and self._walker.affordance in ("search", "sign", "helper", "steps"))
        ):
            self._walker.appraise(self._agent.at)
        for item, how in self._walker.learnt:
            self._tell("learnt", item=item, how=how)
        self._walker.learnt = []

    def _decide(self, changed: bool) -> None:
        self._show_emotion()
        doing = self._doing[0] if self._doing else None
        if (
            changed
            and self._walker.goals
            and (doing is None or doing.does in ("go", "look-round"))
            and self._on_the_level()
        ):
            self._intents.clear()
            if self._doing:
                self._scene._director.interrupt(self._id, self._doing[2].id)
                self._doing = None
                self._walker.appraise(self._agent.at)
        elif changed and doing:
            self._walker.state["chosen"] = self._pursued  # The change is taken up when it can be.
        if self._doing or not self._goal:
            return
        if not self._intents:
            self._plan()
        if self._intents:
            self._do(self._intents.popleft())

    def _begin(self, goal: Goal) -> None:
        self._goal, self._failures, self._began, self._arrives = goal, 0, self._scene.time, False
        self._walker.who = self._traveller()
        self._thinking.rows.embody(self._row, self._walker.who)
        self._errand = None if goal.kind == "go" else Errand(self._agent, goal, self._locked)
        if goal.kind == "go":
            stage = self._scene._stage
            there = isinstance(goal.target, tuple) or goal.target in stage.things or goal.target in stage.people
            if not there:
                return self._end("gone")
            at = place_of(self._scene, goal.target) if isinstance(goal.target, str) else goal.target
            self._walker.set_out([ground_below(stage, at)])
        return None

    def _plan(self) -> None:
        rows, walker = self._thinking.rows, self._walker
        if self._failures > _MOST_FAILURES or self._scene.time - self._began > _GIVING_UP:
            return self._end("lost")
        if self._errand:
            plan = self._errand.plan(rows.surroundings, walker)
            self._intents, self._arrives = deque(plan or ()), True
            steps = ", ".join(f"{each.does} {each.target}" for each in self._intents if each.target)
            return self._tell("planned", steps=steps) if plan else self._end(None if plan == [] else "no-plan")
        seen = int(rows.senses.rows[self._row]["helper"])
        helper = list(self._scene._stage.people)[seen] if seen >= 0 else None
        before, self._pursued = walker.why, int(walker.state["chosen"])
        self._intents = deque(
            walker.intents(self._agent.at, (helper, place_of(self._scene, helper)) if helper else None)
        )
        self._arrives = walker.affordance in ("onward", *WAYS)
        if not self._intents:
            return self._end(None if self._arrives else "lost")
        if walker.why != before:
            self._tell("chose", affordance=str(walker.affordance), why=walker.why)
            if self._settings.speaks:
                self._send(element("speech", element("text", escape(f"{walker.why[0].upper()}{walker.why[1:]}."))))
        return None

    def _do(self, intent: Intent) -> None:
        state = self._walker.state
        deed = enact(self._agent, intent, float(state["pace"]), float(state["emotions"][0]))
        if intent.does == "sit":
            self._thinking.rows.taken[self._thinking.rows.surroundings.numbers[str(intent.target)]] = True
        self._doing = intent, deed, self._send(deed.bml)

    def _finish(self, intent: Intent, deed: Deed) -> None:
        well, rows = deed.finish(), self._thinking.rows
        if well and self._walker.lingers(intent):
            pause = Deed(element("wait", duration=_PAUSE), lambda: True) if intent.does != "wait" else deed
            self._doing = intent, pause, self._send(pause.bml)
            return
        self._doing, self._failures = None, self._failures + (not well)
        (self._errand or self._walker).done(intent, well)
        if intent.does == "sit":
            rows.taken[rows.surroundings.numbers[str(intent.target)]] = False
        elif intent.does == "ask" and intent.target in self._scene._stage.people:
            self._hear_from(str(intent.target))
        if not well:
            self._intents.clear()
            self._tell("failed", intent=intent.does, target=intent.target or "")
        elif not self._intents and self._arrives:
            self._end(None)

    def _hear_from(self, helper: str) -> None:
        """Somebody with no mind of their own is taken to know the place."""
        place, other = self._thinking.rows.surroundings, self._thinking.minds.get(helper)
        kinds = {
            item.id: item.kind for item in (other._walker.known(*WAYS) if other else place.items) if item.kind in WAYS
        }
        told = self._walker.be_told(self._agent.at, helper, frozenset(kinds))
        self._scene._director.send(helper, read_script(answer(self._id, told, kinds)))
        self._intents.append(Intent("read", helper, seconds=2.5))

    def _end(self, failure: str | None) -> None:
        assert self._goal
        goal = str(self._goal)
        self._tell("gave_up", goal=goal, reason=failure) if failure else self._tell("achieved", goal=goal)
        self._walker.set_out(()) if failure else self._walker.arrive()
        self._goal, self._errand, self._walker.why = None, None, ""

    def _turn_to(self, sound: Vec) -> None:
        """Somebody who is standing idle turns round, and anybody else their head."""
        target, idle = as_target(sound), not self._performer.runs
        self._tell("heard", at=[float(each) for each in sound])
        self._send(
            element("gaze", target=target, start=0, end=2.5) + element("locomotion", facing=target, start=0.3) * idle
        )

    def _show_emotion(self) -> None:
        amounts = self._walker.state["emotions"]
        strongest = EMOTIONS[int(np.argmax(amounts))]
        lasts = self._emotion if self._emotion and amounts[EMOTIONS.index(self._emotion)] > _FADED else None
        if (shown := strongest if amounts.max() > SHOWN else lasts) != self._emotion:
            self._emotion = shown
            self._tell("felt", emotion=shown or "neutral")
            self._send(element("fml", element("mood", type=shown or "neutral", intensity=0.75)))

    def _on_the_level(self) -> bool:
        """Nobody changes their mind on stairs or in a lift."""
        mover, (x, y, z) = self._scene._stage.mover(self._person), self._agent.at
        place = self._scene._stage.walkers.place
        return not mover.ride and all(
            abs(place.height_met(x + dx, z + dz, y) - y) < 0.01 for dx, dz in ((0.1, 0.1), (-0.1, -0.1))
        )

    def _send(self, bml: str) -> Run:
        director = self._scene._director
        (name,) = director.send(self._id, read_script(bml))
        return director._register.own(self._performer, name)[-1]

    def _tell(self, event: str, **fields: Any) -> None:
        self._scene._director.tell(self._id, event, **fields)

    def _names(self, given: Given) -> list[str]:
        listed = [given] if isinstance(given.value, str) else given.items(0, 10_000, "a list of ids, or all")
        return [named(self._scene, each) for each in listed]

    def _traveller(self) -> Traveller:
        mover = self._scene._stage.mover(self._person)
        return traveller_with(mover.size, mover.condition)
