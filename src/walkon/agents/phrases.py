"""Plain commands. One table of patterns serves the parser, the help and the speech recogniser's grammar."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import TypeAlias

from walkon.agents.names import NUMBERS, find, person_called, words_of
from walkon.errors import InputError, suggest
from walkon.scene.actions import Action, Agent, as_target, element
from walkon.scene.scene import Scene

DIRECTIONS = {"forward": 0, "forwards": 0, "back": 180, "backward": 180, "backwards": 180, "left": 90, "right": -90}
_MANNERS = {"run": "RUN", "jog": "JOG"}
_NUMBER = r"-?[0-9]+(?:\.[0-9]+)?"
_SLOTS = {
    "target": ".+?",
    "thing": ".+?",
    "direction": "|".join(DIRECTIONS),
    "number": "|".join((_NUMBER.removeprefix("-?"), *NUMBERS)),
}
_SAYING = re.compile(r"(?:(.{1,100}?)[\s,:]+)??(?:please\s+)?say[\s,:]+(.*\w.*)", re.IGNORECASE | re.DOTALL)
_LONGEST_NAME = 8  # words


@dataclass(frozen=True, slots=True)
class Said:
    """A sentence that fits a pattern."""

    agent: Agent
    verb: str
    slots: Mapping[str, str]
    line: str

    def find(self, slot: str) -> str | None:
        words = self.slots.get(slot, "it")
        return None if words == "it" else find(self.agent.scene, words, self.agent.id, self.line)

    @property
    def named(self) -> str:
        return find(self.agent.scene, self.slots["target"], self.agent.id, self.line)

    @property
    def target(self) -> str:
        """What is named, or a point."""
        if re.fullmatch(f"{_NUMBER}( {_NUMBER}){{1,2}}", self.slots["target"]):
            return as_target(tuple(map(float, self.slots["target"].split())))
        return self.named


def _walk_a_way(said: Said) -> Action:
    number, bearing = said.slots.get("number", "one"), DIRECTIONS[said.slots["direction"]]
    metres = NUMBERS.index(number) if number in NUMBERS else float(number)
    manner = "STRAFE" if bearing == 180 else _MANNERS.get(said.verb)
    return said.agent.move(said.agent.ahead(metres, bearing), manner=manner)


def _using(function: str) -> "Meaning":
    return lambda said: said.agent.use(function, said.named)


def _plain(kind: str, **attributes: object) -> "Meaning":
    return lambda said: Action(element(kind, "", target=said.target if "target" in said.slots else None, **attributes))


Meaning: TypeAlias = Callable[[Said], Action]
_METRES = "(metre | metres | meter | meters | m)"
SENSING = "what (can | do) you see"
# In JSGF's notation: (one | or another), [optional] and <slot>. The first that fits is taken.
PHRASES: dict[str, Meaning] = {
    "(walk | go | run | jog) [over] to <target>": lambda it: it.agent.move(it.target, manner=_MANNERS.get(it.verb)),
    f"(walk | go | run | jog) <direction> [<number> {_METRES}]": _walk_a_way,
    f"(walk | go | run | jog) <number> {_METRES} <direction>": _walk_a_way,
    "follow <target>": lambda it: Action(element("locomotion", follow=it.named)),
    "turn left": lambda it: it.agent.turn(it.agent.facing + 90),
    "turn right": lambda it: it.agent.turn(it.agent.facing - 90),
    "turn (around | round)": lambda it: it.agent.turn(it.agent.facing + 180),
    "(turn to | face) <target>": lambda it: it.agent.turn(it.target),
    "stop": lambda _: Action('<bml composition="REPLACE"/>'),
    "sit [down] on <target>": _using("sit"),
    "sit down": lambda it: it.agent.stance("SITTING"),
    "(stand | get) up": lambda it: it.agent.stance("STANDING"),
    "crouch [down]": lambda it: it.agent.stance("CROUCHING"),
    "lie down": lambda it: it.agent.stance("LYING"),
    "look at <target>": _plain("gazeShift"),
    "point (at | to) <target>": _plain("pointing"),
    "touch <target>": lambda it: it.agent.use("touch", it.target),
    "(press | push) <target>": _using("press"),
    "open <target>": _using("open"),
    "(close | shut) <target>": _using("close"),
    "take a bow": _plain("gesture", lexeme="BOW"),
    "(pick up | take) <target>": _using("pick-up"),
    "pick <target> up": _using("pick-up"),
    "put <thing> [down] on <target>": lambda it: it.agent.put_down(it.target, it.find("thing")),
    "put <thing> down": lambda it: it.agent.put_down(None, it.find("thing")),
    "put down <thing>": lambda it: it.agent.put_down(None, it.find("thing")),
    "give <thing> to <target>": lambda it: it.agent.give(it.named, it.find("thing")),
    "wave (at | to) <target>": lambda it: Action(element("gaze", target=it.target) + element("gesture", lexeme="WAVE")),
    "wave": _plain("gesture", lexeme="WAVE"),
    "clap [your hands]": _plain("gesture", lexeme="CLAP"),
    "shrug": _plain("gesture", lexeme="SHRUG"),
    "nod [your head]": _plain("head", lexeme="NOD"),
    "shake your head": _plain("head", lexeme="SHAKE"),
    "smile": _plain("faceLexeme", lexeme="SMILE"),
    "jump": _plain("locomotion", manner="JUMP"),
}
# These may be typed. Spoken, they are too easily taken for other words.
_SHORT = {"sit": "sit down", "stand": "stand up", "bow": "take a bow"}


@dataclass(frozen=True, slots=True)
class Sentence:
    person: str | None  # who is addressed
    command: str
    meaning: Callable[[Agent], Action] | None  # None asks what they see


def parse(scene: Scene, line: str) -> Sentence:
    saying = _SAYING.fullmatch(line)
    if saying and ((speaker := person_called(scene, saying[1] or "")) or saying[1] in (None, "please", "Please")):
        text = saying[2].strip('"\u201c\u201d')
        return Sentence(speaker, f"say {text}", lambda _: Action(element("speech", element("text", escape(text)))))
    words = _polite(words_of(line))
    # The longest name first, and then none, in case somebody is called Bow.
    addressed = [
        (person, _polite(words[count:]))
        for count in range(min(_LONGEST_NAME, len(words) - 1), 0, -1)
        if (person := person_called(scene, " ".join(words[:count])))
    ]
    readings: list[tuple[str | None, list[str]]] = [*addressed, (None, words)]
    for person, rest in readings:
        if sentence := _sentence(person, _SHORT.get(" ".join(rest), " ".join(rest)), line):
            return sentence
    raise _not_understood(scene, line, readings[0][1], bool(addressed))


def _polite(words: list[str]) -> list[str]:
    return words[words[:1] == ["please"] : len(words) - (words[-1:] == ["please"])]


def _sentence(person: str | None, command: str, line: str) -> Sentence | None:
    if _regex(SENSING).fullmatch(f"{command} "):
        return Sentence(person, command, None)
    matches = ((_regex(pattern).fullmatch(f"{command} "), meaning) for pattern, meaning in PHRASES.items())
    match, meaning = next(((match, meaning) for match, meaning in matches if match), (None, None))
    if not (match and meaning):
        return None
    slots = {slot: words for slot, words in match.groupdict().items() if words}
    return Sentence(person, command, lambda agent: meaning(Said(agent, command.split()[0], slots, line)))


def _not_understood(scene: Scene, line: str, words: list[str], addressed: bool) -> InputError:
    verb, cause = (words or [""])[0][:40], f"'{line[:80]}' is not a command."
    if forms := [pattern for pattern in PHRASES if verb in first_words([pattern])]:
        return InputError(f"{cause} Write: {'; '.join(forms)}")
    if not addressed and len(words) > 1 and words[1] in first_words(PHRASES):
        people = suggest(verb, (name for name in scene.people if person_called(scene, name)))
        return InputError(f"nobody is called '{verb}'. {people}")
    hint = suggest(verb, ("Select", "Act", "Sense", *first_words(PHRASES)))
    return InputError(f"{cause} {hint if hint.endswith('?') else 'HELP lists them.'}")


def first_words(patterns: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(wording[0] for pattern in patterns for wording in wordings(pattern)))


@cache
def wordings(pattern: str) -> tuple[tuple[str, ...], ...]:
    """Every row of words and slots that a pattern allows."""
    if not (group := re.search(r"\(([^][()]*)\)|\[([^][()]*)\]", pattern)):
        return (tuple(pattern.split()),)
    choices = group[1].split("|") if group[1] else ("", group[2])
    rows = (row for each in choices for row in wordings(f"{pattern[: group.start()]} {each} {pattern[group.end() :]}"))
    return tuple(dict.fromkeys(rows))


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    """For words that each have a space after them."""
    marks = {"(": "(?:", "[": "(?:", "]": ")?", ")": ")", "|": "|"}
    marks |= {f"<{slot}>": f"(?P<{slot}>{words}) " for slot, words in _SLOTS.items()}
    return re.compile("".join(marks.get(token, f"{token} ") for token in re.findall(r"[][()|]|[<\w>]+", pattern)))
