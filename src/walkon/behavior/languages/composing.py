"""Gathers the behaviours of one block, and turns intentions into them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from walkon.behavior.dialects import SPELLINGS
from walkon.behavior.languages.lexicon import Lexicon, Signal, built_in
from walkon.behavior.languages.personality import TYPES, Personality
from walkon.behavior.references import read_reference
from walkon.behavior.script import BEHAVIOR_TYPE_NOT_SUPPORTED, PARSING_FAILURE, SUBSTITUTED, Element, Problem
from walkon.errors import InputError, suggest
from walkon.text import read_number

_STRUCK = ("gesture", "pointing", "head")  # Their stroke falls on the intention's start; the rest begin there.
_HELD = ("faceLexeme", "gaze")
_SCALED = ("faceLexeme", "faceShift", "head", "walkon:mood")
_SHORTEST_LEAD = 0.8  # seconds after the start of a block, before which no stroke is asked for
_SECONDS = re.compile(r"(.*?)\s*(ms|msec|s|sec|)", re.IGNORECASE | re.DOTALL)
_DEGREES = {"none": 0.0, "low": 0.4, "medium": 0.7, "normal": 0.7, "high": 1.0, "strong": 1.0}


@dataclass(frozen=True, slots=True)
class Intention:
    tag: str
    type: str
    line: int
    start: str | None = None  # as BML writes a time
    end: str | None = None
    strength: float = 1.0
    target: str | None = None
    attributes: Mapping[str, str] = field(default_factory=dict)  # for each of its behaviours
    optional: bool = False  # Nobody asked for it, so it gives way, and in silence.
    leads: bool = True  # A stroke falls on its start, so the preparation comes before.


class Composer:
    """`problems` is shared by all the blocks of a script."""

    def __init__(self, problems: list[Problem], lexicon: Lexicon | None = None, taken: Iterable[str] = ()) -> None:
        self.problems, self.lexicon = problems, lexicon or built_in()
        self.members: list[Element] = []
        self.personality = Personality()
        self._taken, self._numbers = set(taken), Counter[str]()

    def block(self, line: int, attributes: Mapping[str, str]) -> Element:
        members = tuple(self._voiced(each) if each.name == "speech" else each for each in self.members)
        return Element("bml", {"walkon:dialect": "lenient", **attributes}, members, line)

    def read_personality(self, element: Element) -> Personality:
        """Of MPML's <agent> or FML's <personality>. Each trait runs from 0 to 100."""
        given, line = element.attributes, element.line
        kind = given.get("type", "").lower() if element.local_name == "personality" else ""
        if kind and kind not in TYPES:
            message = f"there is no personality '{kind}', so it is left out. {suggest(kind, TYPES)}"
            self.warn(BEHAVIOR_TYPE_NOT_SUPPORTED, message, line)
        traits = list(TYPES.get(kind, (0.0, 0.0)))
        for place, key in enumerate(("agreeableness", "activity")):
            value = self.number(key, given.get(key), line)
            if value is not None and 0 <= value <= 100:
                traits[place] = value / 50 - 1
            elif value is not None:
                self.warn(PARSING_FAILURE, f"{key} is ignored: it is {value:g}, and must be from 0 to 100.", line)
        return Personality(traits[0], traits[1], given.get("voice", "").strip() or None)

    def _voiced(self, speech: Element) -> Element:
        """A rate that the speech has already stands."""
        if rate := self.personality.rate():
            speech = replace(speech, attributes={"rate": rate, **speech.attributes})
        if not (speaker := self.personality.speaker()):
            return speech

        def spoken(holder: Element) -> Element:
            return replace(holder, content=(Element("voice", speaker, holder.content, holder.line),))

        if not any(child.name in ("text", "description") for child in speech.children):
            return spoken(speech)
        content = (spoken(it) if isinstance(it, Element) and it.name == "text" else it for it in speech.content)
        return replace(speech, content=tuple(content))

    def new_id(self, stem: str) -> str:
        while True:
            self._numbers[stem] += 1
            if (name := f"{stem}{self._numbers[stem]}") not in self._taken:
                return name

    def add(self, kind: str, line: int, attributes: Mapping[str, str | None], *content: Element | str) -> str:
        """Returns the behaviour's id. An attribute that is None is left out."""
        name = attributes.get("id") or self.new_id(kind.rpartition(":")[2])
        given = {key.lower(): value for key, value in attributes.items() if value is not None}
        self.members.append(Element(kind, {"id": name, **given}, content, line))
        return name

    def show(self, intention: Intention) -> list[str]:
        """Add the behaviours that the lexicon has for it, and return their ids."""
        tag, signals = intention.tag, self.lexicon.signals(intention.tag, intention.type, bool(intention.target))
        if signals is None:
            if self.lexicon.knows(tag):
                what, hint = f"<{tag}> of the type '{intention.type}'", suggest(intention.type, self.lexicon.types(tag))
            else:
                what, hint = f"<{tag}>", suggest(tag, self.lexicon.tags)
            self.warn(
                BEHAVIOR_TYPE_NOT_SUPPORTED, f"the lexicon has no {what}, so it is left out. {hint}", intention.line
            )
        return [self._add_signal(signal, intention) for signal in signals or () if "prosody" not in signal]

    def show_temper(self, speech: str, line: int) -> None:
        """The face that somebody's agreeableness gives them while they speak with no emotion."""
        if kind := self.personality.agreeableness:
            name, times = "agreeable" if kind > 0 else "disagreeable", (f"{speech}:start", f"{speech}:end")
            self.show(Intention("temper", name, line, *times, strength=abs(kind)))

    def warn(self, kind: str, message: str, line: int, behavior: str | None = None) -> None:
        self.problems.append(Problem(kind, message, behavior, line))

    def number(self, key: str, written: str | None, line: int) -> float | None:
        try:
            return read_number(written) if written else None
        except InputError as error:
            self.warn(PARSING_FAILURE, f"{key} is ignored: {error.cause}", line)
            return None

    def seconds(self, key: str, written: str | None, line: int, unit: float = 1.0) -> float | None:
        """Of `2s`, `750ms`, or a bare number of units."""
        found = _SECONDS.fullmatch((written or "")[:40])
        assert found
        number = self.number(key, found[1], line)
        scale = {"m": 0.001, "s": 1.0, "": unit}[found[2][:1].lower()]
        return None if number is None else max(number * scale, 0.0)

    def strength(self, written: str | None, line: int, full: float = 1.0) -> float:
        """From 0 to 1, of a word such as `low` or of a number up to `full`."""
        if written and written.lower() in _DEGREES:
            return _DEGREES[written.lower()]
        number = self.number("the intensity", written and written.removesuffix("%"), line)
        return 1.0 if number is None else min(max(number / full, 0.0), 1.0)

    def _add_signal(self, signal: Signal, intention: Intention) -> str:
        words = {"$type": intention.type, "$target": intention.target or ""}
        (kind, main), *rest = ((key, words.get(value, value)) for key, value in signal.items())
        kind, attributes = SPELLINGS.get(kind.lower(), kind), (*rest, *intention.attributes.items())
        given: dict[str, str | None] = {key.lower(): value or None for key, value in attributes}
        holds, near = given.pop("holds", None), given.pop("near", None)
        if kind != "gesture":
            given.pop("tmp", None)
        else:
            given = {**self.personality.gesture(), **given}
        content: tuple[Element, ...] = ()
        if kind in ("posture", "postureShift"):
            content = (
                Element("pose", {"part": given.pop("part", None) or "ARMS", "lexeme": main}, (), intention.line),
            )
        elif main and main != "-":
            given[{"gaze": "target", "pointing": "target", "saccade": "mode"}.get(kind, "lexeme")] = main
        if kind in _SCALED or (kind == "posture" and "amount" in given):
            full = self.number("amount", given.get("amount") or "0.8", intention.line) or 0.0
            amount = full * intention.strength
            given["amount"] = f"{min(amount * self.personality.gain(kind, main), max(amount, 1.0)):.3g}"
        elif kind == "gaze" and not given.get("target"):
            angle = self.number("offsetAngle", given.get("offsetangle"), intention.line) or 0.0
            given["offsetangle"] = f"{angle * intention.strength:.3g}"
        strikes = kind in _STRUCK and intention.leads and _has_lead(intention.start)
        peaks = kind == "faceLexeme" and intention.optional  # Brows that accent a word are up as it begins.
        given["stroke" if strikes else "attackPeak" if peaks else "start"] = intention.start
        given["relax"] = intention.end if kind in _HELD else None
        given["walkon:optional"] = "true" if intention.optional else None
        name = self.add(kind, intention.line, given, *content)
        if holds and intention.end:
            until = Element("sync", {"ref": f"{name}:relax"}, (), intention.line)
            after = Element("after", {"ref": intention.end}, (until,), intention.line)
            self.members.append(Element("constraint", {}, (after,), intention.line))
        if near:
            message = f"'{intention.type}' has no exact counterpart, so the {kind} {main} is played."
            self.warn(SUBSTITUTED, message, intention.line, name)
        return name


def later(time: str, seconds: float) -> str:
    """A time as BML writes it, moved by some seconds. One that cannot be read is left for the reader to report."""
    try:
        moment = read_reference(time)
    except InputError:
        return time
    return str(moment.moved(round(seconds, 4)))


def _has_lead(time: str | None) -> bool:
    """Whether there is time to prepare for a stroke then. Speech can wait for one, but the block's start cannot."""
    try:
        moment = read_reference(time or "0")
    except InputError:
        return False
    return moment.point != "end" or moment.offset < 0 if moment.behavior else moment.offset >= _SHORTEST_LEAD
