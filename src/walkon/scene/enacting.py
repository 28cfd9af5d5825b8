"""A mind's intents as BML, and whether each came off."""

import math
from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING

from walkon.geometry.rigid import Vec
from walkon.mind.intents import Intent
from walkon.scene.actions import Agent, Impossible, as_target, element
from walkon.scene.items import aspects_of, place_of, spot_of

if TYPE_CHECKING:
    from collections.abc import Callable

_THERE = 0.9  # metres
_GLANCE = 70.0  # degrees to each side


@dataclass(frozen=True, slots=True)
class Deed:
    bml: str
    finish: "Callable[[], bool]"  # once the block has ended: its effect, and whether it came off


def enact(agent: Agent, intent: Intent, pace: float, wary: float) -> Deed:
    """`wary` is their fear, from 0 to 1."""
    scene, target = agent.scene, intent.target or ""
    if intent.does == "go" and (goal := intent.at):
        mover = scene._stage.mover(scene._stage.people[agent.id])
        speed = f"{pace * mover.comfortable * mover.unit_speed:.3f}" if pace > 1.1 else None
        return Deed(element("locomotion", target=as_target(goal), speed=speed), lambda: near(agent.at, goal))
    if intent.does == "look-round":
        turns = (
            element(
                "locomotion",
                id=f"turn{at}",
                facing=f"{agent.facing + 120 * at:.0f}",
                start=f"turn{at - 1}:end" if at > 1 else None,
            )
            for at in (1, 2)
        )
        return Deed("".join(turns), lambda: True)
    if intent.does == "wait":
        half = intent.seconds * (1.0 + wary) / 2.0
        sides = ((agent.ahead(8.0, side * _GLANCE).split(), at * half) for at, side in enumerate((1, -1)))
        looks = (
            element("gaze", target=f"{x} {agent.at[1] + 1.3} {z}", start=start, end=start + half)
            for (x, z), start in sides
        )
        return Deed("".join(looks), lambda: True)
    if intent.does == "read":
        return Deed(element("gaze", target=target, start=0, end=intent.seconds), lambda: True)
    if intent.does == "rest":
        return Deed(element("wait", duration=1), lambda: True)
    if intent.does == "ask":
        words = element(
            "speech", element("text", "Excuse me, is there a way that I can take?"), id="ask", start="turn:end"
        )
        return Deed(
            element("locomotion", id="turn", facing=target) + element("gaze", target=target, end="ask:end") + words,
            lambda: True,
        )
    try:
        return _handling(agent, intent)
    except Impossible:
        return Deed(element("wait", duration=0.5), lambda: False)


def answer(asker: str, ways: list[str], kinds: dict[str, str]) -> str:
    """What somebody who has been asked does and says."""
    look = element("gaze", target=asker, end="say:end")
    if not ways:
        return (
            look
            + element("speech", element("text", "Sorry, I know of none."), id="say")
            + element("gesture", lexeme="SHRUG")
        )
    words = escape(f"Yes, the {kinds[ways[0]]} {'are' if kinds[ways[0]] == 'steps' else 'is'} that way.")
    return look + element("speech", element("text", words), id="say") + element("pointing", target=ways[0])


def near(at: Vec, goal: Vec) -> bool:
    return math.dist(at[::2], goal[::2]) < _THERE and abs(at[1] - goal[1]) < 0.6


def _handling(agent: Agent, intent: Intent) -> Deed:
    scene, target = agent.scene, intent.target or ""
    things, row = scene._stage.things, scene._stage.people[agent.id]
    if target not in things and target not in scene._stage.people:
        raise Impossible
    if intent.does == "give":
        return Deed(agent.give(target).bml, lambda: bool(things.in_hands(scene._stage.people[target])))
    aspects = aspects_of(scene)[target]
    if intent.does == "open" and aspects.semantic.get("state") == "open":
        return Deed(element("wait", duration=0.1), lambda: True)
    if intent.does == "open" and aspects.semantic.get("state") == "locked":
        # Only trying the handle tells.
        handle = spot_of(scene, target, aspects.access[0], agent.id) or place_of(scene, target)
        return Deed(element("reach", target=as_target(handle), hold=1.0), lambda: False)
    action = agent.use(intent.does, target)

    def finish() -> bool:
        if intent.does == "pick-up":
            return target in things.in_hands(row).values()
        if target not in things or math.dist(agent.at[::2], things[target][::2]) > 1.5:
            return False
        if action.effect and (intent.does != "open" or aspects.semantic.get("state") != "locked"):
            action.effect()
        return intent.does != "open" or aspects.semantic["state"] == "open"

    return Deed(action.bml, finish)
