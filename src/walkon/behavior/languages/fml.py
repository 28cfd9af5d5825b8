"""FML, which says what a speaker means: Greta's FML-APML, and ICT's inside <act>."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeAlias

from walkon.behavior.languages.composing import Composer, Intention, later
from walkon.behavior.languages.lexicon import built_in, extended
from walkon.behavior.languages.text import say, words_of
from walkon.behavior.references import file_beside, read_reference
from walkon.behavior.script import PARSING_FAILURE, Element, Problem, SyncRef
from walkon.errors import InputError, suggest

_REGULATIONS = {"fake": 0.8, "inhibited": 0.3, "inhibit": 0.3}  # how much of the emotion shows
_STANCES = {"intended": 1.0, "voluntary": 1.0, "leaked": 0.5, "involuntary": 0.5}  # the same, by an affect's stance
_PRIORITIES = {"lowest": 0.0, "low": 0.25, "normal": 0.5, "medium": 0.5, "high": 0.75, "highest": 1.0}
_LONGEST_CHAIN = 100  # of intentions that are timed by one another
_TARGETS = ("target", "ref_id")
_TYPES = ("type", "gaze-type", "prop_value", "ref_type", "name")

_Named: TypeAlias = Mapping[str | None, Element]


def compile_fml(root: Element, source: str | None, problems: list[Problem]) -> Iterator[Element]:
    """`root` is an <fml>, or holds some beside any <bml>. The intentions join the first block."""
    lists = [root] if root.local_name == "fml" else [child for child in root.children if child.local_name == "fml"]
    own, *others = [child for child in root.children if child.name == "bml"] or [Element("bml", {}, (), root.line)]
    files = [name for each in lists if (name := each.attributes.get("walkon:lexicon"))]
    try:
        lexicon = extended(*(file_beside(source, name) for name in files)) if files else built_in()
    except InputError as error:
        raise InputError(str(error), source=source, line=lists[0].line) from None
    composer = Composer(problems, lexicon, (child.attributes.get("id", "") for child in own.children))
    is_greta = root.local_name == "fml-apml"
    elements, previous = [each for holder in lists for each in holder.descendants()], None
    for element in elements:
        if element.local_name == "personality":
            composer.personality = composer.read_personality(element)
    speech = _add_written(composer, own, is_greta)
    if speech and not any(each.local_name in ("emotion", "affect", "mood") for each in elements):
        composer.show_temper(speech, root.line)

    named = {each.attributes.get("id"): each for each in reversed(elements) if each.attributes.get("id") != speech}
    for element in elements:
        if element.local_name == "turn" and "type" not in element.attributes:
            _show_turn(composer, element, speech)
            continue
        intention = _intention(composer, element, speech if is_greta else None, named)
        if intention.start is None:  # What has no time lasts as long as the speech, or else follows what came before.
            timed = (f"{speech}:start", f"{speech}:end") if speech else (previous and f"{previous}:end", None)
            intention = replace(intention, start=timed[0], end=intention.end or timed[1])
        previous = next(iter(composer.show(intention)), previous)
        if element.local_name == "gaze":
            _show_reason(composer, element.attributes.get("reason", ""), intention)

    shared = {key: root.attributes[key] for key in ("id", "composition") if is_greta and key in root.attributes}
    dialect = {"walkon:dialect": "greta" if is_greta else "smartbody" if len(own.children) > 1 else "lenient"}
    yield composer.block(own.line, {**dialect, **shared, **own.attributes})
    yield from others


def _add_written(composer: Composer, block: Element, is_greta: bool) -> str | None:
    """Add the behaviours that the script has itself, and return the id of its first speech."""
    first = None
    for member in block.children:
        if member.name != "speech":
            composer.members.append(member)
            continue
        attributes = {**member.attributes, "id": member.attributes.get("id") or composer.new_id("speech")}
        if first is None and _moment(attributes.get("start")) == SyncRef(None, "start"):
            del attributes["start"]  # It waits for a gesture that strikes on its first word.
        first = first or attributes["id"]
        if not is_greta and not member.children and len(block.children) == 1:
            say(composer, words_of(member.text, member.line), attributes)  # as ICT's own generator would
            continue
        composer.members.append(replace(member, attributes=attributes))
        for tone in (child for child in member.children if child.name in ("pitchaccent", "boundary")):
            if (moment := _moment(tone.attributes.get("start"))) and moment.behavior == attributes["id"]:
                start = str(moment.moved(-0.4 if tone.name == "boundary" else 0.0))
                kind = tone.attributes.get("type", "")
                composer.show(Intention(tone.name, kind, tone.line, start, later(start, 0.6), optional=True))
    return first


def _show_turn(composer: Composer, turn: Element, speech: str | None) -> None:
    """ICT's `start` and `end` say what becomes of the turn as the speech begins and ends."""
    for point, lead in (("start", 0.0), ("end", -0.3)):
        if kind := turn.attributes.get(point):
            time = speech and str(SyncRef(speech, point, lead))
            composer.show(Intention("turn", kind, turn.line, time, optional=True))


def _show_reason(composer: Composer, reason: str, gaze: Intention) -> None:
    """A reason is free text, such as `planning_speech_rejection`. The last word that the lexicon has is the nearest."""
    known = [word for word in re.findall("[a-z]+", reason.lower()) if composer.lexicon.knows("reason", word)]
    if known:
        composer.show(Intention("reason", known[-1], gaze.line, gaze.start, gaze.end))


def _share_shown(composer: Composer, affect: Element) -> float:
    stance = affect.attributes.get("stance", "").lower()
    if stance and stance not in _STANCES:
        message = f"the stance '{stance}' is ignored. {suggest(stance, _STANCES)}"
        composer.warn(PARSING_FAILURE, message, affect.line)
    return _STANCES.get(stance, 1.0)


def _rank(composer: Composer, element: Element) -> float | None:
    """By `priority`, which is a word or a number, or else by `importance`."""
    written = element.attributes.get("priority", "").lower()
    if written in _PRIORITIES:
        return _PRIORITIES[written]
    key = "priority" if written else "importance"
    return composer.number(f"the {key}", element.attributes.get(key), element.line)


def _intention(composer: Composer, element: Element, speech: str | None, named: _Named) -> Intention:
    given, tag, line = element.attributes, element.local_name, element.line
    kind = next((given[key] for key in _TYPES if given.get(key)), "")
    target = next((given[key] for key in _TARGETS if given.get(key)), None)
    strength = composer.strength(given.get("intensity"), line) * _REGULATIONS.get(given.get("regulation", ""), 1.0)
    if tag == "appraisal" and (value := composer.number("the value", given.get("value"), line)) is not None:
        kind, strength = f"not-{kind}" if value < 0 else kind, min(abs(value), 1.0)
    if tag == "emphasis":
        kind = kind or given.get("level", "")
    if tag in ("affect", "emotion"):
        strength *= _share_shown(composer, element)
    importance = _rank(composer, element)
    start, end = (_from_speech(_time_of(element, key, named), speech) for key in ("start", "end"))
    ranked = {} if importance is None else {"priority": f"{importance:g}"}
    return Intention(tag, kind, line, start, end, strength, target, ranked)


def _time_of(element: Element, key: str, named: _Named, depth: int = 0) -> str | None:
    """An intention may be timed by another, and a number that cannot be its end is its length."""
    written = element.attributes.get(key)
    moment = _moment(written)
    if moment is None or depth > _LONGEST_CHAIN:
        return written
    if moment.behavior and moment.behavior in named and moment.point in ("start", "end"):
        other = _time_of(named[moment.behavior], moment.point, named, depth + 1)
        return other and later(other, moment.offset)
    if key == "end" and moment.behavior is None:
        start = _moment(_time_of(element, "start", named, depth + 1))
        if start and (start.behavior or start.offset >= moment.offset):
            return str(start.moved(moment.offset))
    return written


def _from_speech(time: str | None, speech: str | None) -> str | None:
    """Greta's numbers count from the first word."""
    moment = _moment(time)
    if speech and moment and moment.behavior is None:
        return str(SyncRef(speech, "start", moment.offset))
    return time or None


def _moment(time: str | None) -> SyncRef | None:
    try:
        return read_reference(time) if time else None
    except InputError:
        return None
