"""REVE's `Select` and `Act`: an effector has actions, and each carries out the function that is selected for it."""

import re
from collections.abc import Iterable, Sequence

from walkon.behavior.acts.attributes import as_number
from walkon.errors import InputError, suggest
from walkon.gait.orders import SLOWEST
from walkon.scene.actions import Action, Agent, as_target
from walkon.scene.items import aspects_of, named
from walkon.text import read_number

_BY_HAND: dict[str, tuple[str, ...]] = {"use": ("touch", "press", "open", "close", "pick-up", "put-down", "give")}
EFFECTORS: dict[str, dict[str, tuple[str, ...]]] = {
    "motor": {"move": ("translate",), "turn": ("rotate",), "use": ("sit", "stand")},
    **dict.fromkeys(("hand", "left", "right"), _BY_HAND),
}
ARGUMENTS = {
    "translate": "X,Z [RELATIVE [SPEED]], or ID [SPEED]",
    "rotate": "DEGREES [RELATIVE], or ID",
    "sit": "[ID]",
    "stand": "",
    "touch": "ID[.POINT], or X,Y,Z",
    **dict.fromkeys(("press", "open", "close"), "ID[.POINT]"),
    "pick-up": "ID",
    "put-down": "[ID, or X,Z]",
    "give": "PERSON",
}
_SITES = {"l_dactylion": "left", "r_dactylion": "right", "left_hand": "left", "right_hand": "right"}


def chosen(words: Sequence[str]) -> list[str]:
    """An effector, one of its actions and one of that action's functions, as far as the words go."""
    effector = _one_of("effector", _SITES.get(words[0].lower(), words[0]), EFFECTORS)
    path = [effector, *(_one_of(f"action of {effector}", word, EFFECTORS[effector]) for word in words[1:2])]
    if len(words) > 2:
        path.append(_one_of(f"function of {' '.join(path)}", "-".join(words[2:]), EFFECTORS[effector][path[1]]))
    return path


def _one_of(what: str, word: str, choices: Iterable[str]) -> str:
    if (spelt := word.lower().replace("_", "-")) not in choices:
        raise InputError(f"'{word[:40]}' is no {what}. {suggest(word[:40], choices)}")
    return spelt


def act(agent: Agent, effector: str, function: str, words: Sequence[str]) -> Action:
    most, hand = {"translate": 3, "rotate": 2, "stand": 0}.get(function, 1), None if effector == "hand" else effector
    if len(words) > most or (not words and ARGUMENTS[function][:1].isalpha()):
        raise InputError(f"{function} takes {ARGUMENTS[function] or 'no arguments'}.")
    if function == "translate":
        return _translate(agent, words)
    if function == "rotate":
        if (degrees := as_number(words[0])) is None:
            return agent.turn(_target(agent, words[0]))
        return agent.turn(degrees + agent.facing * _is_relative(words))
    if function == "put-down":
        return agent.put_down(_target(agent, words[0]) if words else None, hand=hand)
    if function == "give":
        return agent.give(named(agent.scene, words[0], people_only=True), hand=hand)
    if not words:
        return agent.stance("SITTING" if function == "sit" else "STANDING")
    if function == "touch" and _point(agent, words[0]):
        return agent.use(function, _target(agent, words[0]), hand)
    name, _, point = words[0].rpartition(".")
    if words[0] in agent.scene._stage.things or not name:
        return agent.use(function, named(agent.scene, words[0]), hand)
    aspects = aspects_of(agent.scene).get(name := named(agent.scene, name))
    if point not in (points := [each.id for each in aspects.access if each.id] if aspects else []):
        raise InputError(f"'{name}' has no access point '{point[:40]}'. {suggest(point[:40], points)}")
    return agent.use(function, name, hand, point)


def _translate(agent: Agent, words: Sequence[str]) -> Action:
    point = _point(agent, words[0])
    if not point and len(words) > 2:
        raise InputError(f"translate takes {ARGUMENTS['translate']}.")
    speeds = [read_number(word) for word in words[2 if point else 1 :]]
    if point and _is_relative(words):
        point = tuple(own + by for own, by in zip(agent.at[:: 4 - len(point)], point, strict=True))
    if speeds and speeds[0] < SLOWEST:
        raise InputError(f"the speed is {speeds[0]:g}; it must be at least {SLOWEST:g} metres a second.")
    return agent.move(as_target(point) if point else named(agent.scene, words[0]), speeds[0] if speeds else None)


def _is_relative(words: Sequence[str]) -> bool:
    if len(words) > 1 and words[1].lower() not in ("true", "false"):
        raise InputError(f"RELATIVE is '{words[1][:40]}'; write true to go by so much, or false to go to there.")
    return len(words) < 2 or words[1].lower() == "true"


def _point(agent: Agent, word: str) -> tuple[float, ...]:
    """Nothing, if the word is not meant as numbers."""
    stage = agent.scene._stage
    if word in stage.things or word in stage.people or not re.match(r"[-+\u2212.]*\d|.*,", word):
        return ()
    if len(parts := word.split(",")) not in (2, 3):
        raise InputError(f"'{word[:40]}' is not a point. Write X,Z or X,Y,Z, with decimal points, such as 3,0.5")
    return tuple(map(read_number, parts))


def _target(agent: Agent, word: str) -> str:
    return as_target(point) if (point := _point(agent, word)) else named(agent.scene, word)
