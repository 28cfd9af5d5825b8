"""What the console says of itself, and how it completes a line."""

import re
from collections.abc import Iterator

from walkon.agents.effectors import ARGUMENTS, EFFECTORS
from walkon.agents.names import callings, person_called
from walkon.agents.phrases import DIRECTIONS, PHRASES, SENSING, first_words, wordings
from walkon.behavior.acts.kinds import kinds
from walkon.errors import InputError, suggest
from walkon.scene.items import aspects_of, people_of
from walkon.scene.scene import Scene

_MOST_COMPLETIONS = 100
_OVERVIEW = """\
Select PERSON                    Command this person from now on
Select EFFECTOR ACTION FUNCTION  Choose what an action does:  Select motor move translate
Act EFFECTOR ACTION ARGUMENTS    Do it:                       Act motor move 3,0 true 0.5
Sense [ID]                       What they see, and what it offers
Wait SECONDS                     Let time pass
Ana, walk to the door            A plain command
<head lexeme="NOD"/>             BML
HELP [Act | Sense | plain]       More on these"""
_SENSE = """\
Sense lists what the person sees from the bridge of their nose, the nearest first: where it is, what is known of it, and
the functions that it offers. What is behind the head, a wall or a floor is not seen. Sense ID tells of one alone."""


def help_on(topic: str) -> str:
    topics = {"": _OVERVIEW, "act": _acts(), "select": _acts(), "sense": _SENSE, "plain": _phrases()}
    if topic.lower() not in topics:
        raise InputError(f"there is no help on '{topic[:40]}'. {suggest(topic[:40], filter(None, topics))}")
    return topics[topic.lower()]


def _acts() -> str:
    rows = [
        f"{effector:9} {action:7} {function:10} {ARGUMENTS[function]}".rstrip()
        for effector in ("motor", "hand")
        for action, functions in EFFECTORS[effector].items()
        for function in functions
    ]
    notes = (
        "For a certain hand, write left or right. With RELATIVE true, the default, X,Z and DEGREES count from",
        "the person, along the world's axes. SPEED is in metres a second. An action with one function needs no Select.",
    )
    return "\n".join(("EFFECTOR  ACTION  FUNCTION   ARGUMENTS", *rows, *notes))


def _phrases() -> str:
    return "\n".join(("Each may begin with a name. [This] may be left out.", *PHRASES, SENSING, "say <words>"))


def completions(scene: Scene, text: str) -> list[str]:
    """What may stand in place of the last word, which is what follows the last space."""
    *before, last = re.split(r"\s+", text.lstrip())
    if last.startswith("<"):
        choices: Iterator[str] = (f"<{kind}" for kind in kinds())
    else:
        choices = _following(scene, [word.lower() for word in before])
    return list(dict.fromkeys(each for each in choices if each.lower().startswith(last.lower())))[:_MOST_COMPLETIONS]


def _following(scene: Scene, words: list[str]) -> Iterator[str]:
    people, patterns = people_of(scene), (*PHRASES, SENSING, "say")
    if not words:
        yield from ("Select", "Act", "Sense", "Wait", "HELP", *(f"{name}," for name in people), *first_words(patterns))
    elif words[0] == "help":
        yield from ("Act", "Select", "Sense", "plain") * (len(words) == 1)
    elif words[0] == "sense" or (words[0] == "act" and len(words) == 3):
        points = (f"{name}.{each.id}" for name, its in aspects_of(scene).items() for each in its.access if each.id)
        ids = (*people, *scene._stage.things, *(points if words[0] == "act" else ()))
        yield from (f'"{name}"' if " " in name else name for name in ids)
    elif words[0] in ("select", "act"):
        actions = EFFECTORS.get(words[1], {}) if words[1:] else {}
        steps = ((*EFFECTORS, *(people if words[0] == "select" else ())), actions, actions.get(words[-1], ()))
        yield from steps[len(words) - 1] if len(words) <= len(steps) else ()
    else:
        said = [word for word in words[bool(person_called(scene, words[0])) :] if word not in ("the", "please")]
        slots = {"<direction>": list(DIRECTIONS), "<number>": []}
        slots |= dict.fromkeys(("<target>", "<thing>"), [calling for _, calling, _ in callings(scene)])  # noqa: RUF024
        for row in (row for pattern in patterns for row in wordings(pattern) if len(row) > len(said)):
            if all(own == word or _may_fill(own, word) for own, word in zip(row, said, strict=False)):
                yield from slots.get(row[len(said)], [row[len(said)]])


def _may_fill(slot: str, word: str) -> bool:
    if slot == "<direction>":
        return word in DIRECTIONS
    return word[0].isdigit() if slot == "<number>" else slot.startswith("<")
