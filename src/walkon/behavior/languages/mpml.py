"""MPML, which scripts presentations. Each action is a block of its agent's, and waits for those that come before it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from walkon.behavior.languages.composing import Composer, Intention
from walkon.behavior.languages.text import say, words_of
from walkon.behavior.script import BEHAVIOR_TYPE_NOT_SUPPORTED, NO_SUCH_TARGET, Element, Problem
from walkon.errors import suggest

# A page of 800 by 600 pixels is a floor of 4 by 1.5 m, seen from +Z, with its middle at the origin.
_PAGE, _FLOOR = (800.0, 600.0), (4.0, 1.5)
_GROUPS = ("mpml", "body", "seq", "par", "scene", "page", "agent", "emotion", "a", "anchor", "switch")
_ACTIONS = ("move", "play", "act", "speak", "think", "pause", "wait")
_DECLARATIONS = ("head", "spot", "region", "layout", "title", "meta")


def compile_mpml(root: Element, source: str | None, problems: list[Problem]) -> Iterator[Element]:
    show = _Presentation(root, problems)
    entrances = [show.action(replace(each, name="move"), name, None, []) for name, each in show.placed.items()]
    show.perform(root, next(iter(show.agents), None), None, entrances)
    yield from show.blocks


class _Presentation:
    def __init__(self, root: Element, problems: list[Problem]) -> None:
        self.blocks: list[Element] = []
        self._problems = problems
        everything = list(root.descendants())
        self._spots = {each.attributes.get("id"): each for each in everything if each.local_name in ("spot", "region")}
        self.agents = {
            _name_of(each): each for each in reversed(everything) if each.local_name == "agent" and _name_of(each)
        }
        self.agents = dict(reversed(self.agents.items()))
        self._personalities = {name: Composer(problems).read_personality(each) for name, each in self.agents.items()}
        self.placed = {
            name: each for name, each in self.agents.items() if {"spot", "location", "x"} & {*each.attributes}
        }

    def perform(self, element: Element, agent: str | None, mood: str | None, after: list[str]) -> list[str]:
        """Returns the blocks that must end before whatever follows the element."""
        name, given = element.local_name, element.attributes
        named = _name_of(element) if name == "agent" else given.get("agent") or given.get("agents", "").split(",")[0]
        agent = self._agent(named.strip(), element.line) if named else agent
        if name in _ACTIONS:
            return [self.action(element, agent, mood, after)]
        if name == "page" and given.get("ref"):
            after = [self.action(element, agent, mood, after)]
        elif name == "emotion":
            mood = _mood_of(element)
        elif name not in _GROUPS:
            if name not in _DECLARATIONS:
                message = f"<{name}> is not performed. {suggest(name, (*_ACTIONS, *_GROUPS))}"
                self._problems.append(Problem(BEHAVIOR_TYPE_NOT_SUPPORTED, message, line=element.line))
            return after
        if name == "par" and element.children:
            return list(dict.fromkeys(end for it in element.children for end in self.perform(it, agent, mood, after)))
        for child in element.children[: 1 if name == "switch" else None]:
            if child.local_name == "emotion" and not child.children:
                mood = _mood_of(child)
            after = self.perform(child, agent, mood, after)
        return after

    def action(self, element: Element, agent: str | None, mood: str | None, after: list[str]) -> str:
        name, given, line, composer = element.local_name, element.attributes, element.line, Composer(self._problems)
        composer.personality = self._personalities.get(agent or "", composer.personality)
        if name == "speak":
            mood = next((_mood_of(each) for each in element.descendants() if each.local_name == "emotion"), mood)
            voice = next(
                (each for each in composer.lexicon.signals("emotion", mood or "") or () if "prosody" in each), {}
            )
            manner = {key: voice.get(key) for key in ("rate", "pitch", "volume")}
            speech = say(composer, words_of(element.text or given.get("text", ""), line), {"policy": "queue", **manner})
            if mood:
                composer.show(Intention("emotion", mood, line, f"{speech}:start", f"{speech}:end"))
            else:
                composer.show_temper(speech, line)
        elif name == "move":
            composer.add("locomotion", line, {"target": self._place(composer, given, line), "facing": "0"})
        elif name == "page":
            composer.add("event", line, {"message": f"page {given['ref']}"})
        elif name in ("pause", "wait"):
            written = given.get("time") or given.get("duration") or given.get("dur") or "1s"
            composer.add("wait", line, {"duration": f"{composer.seconds('the time', written, line, 0.001) or 0:g}"})
        else:
            composer.show(
                Intention("act", "think" if name == "think" else given.get("act") or given.get("name", ""), line)
            )
        if mood and name in ("play", "act"):
            composer.show(Intention("emotion", mood, line))
        own = {"id": f"{name}{len(self.blocks) + 1}", "characterid": agent, "bmla:appendafter": ",".join(after)}
        self.blocks.append(composer.block(line, {key: value for key, value in own.items() if value}))
        return self.blocks[-1].attributes["id"]

    def _agent(self, name: str, line: int) -> str:
        if self.agents and name not in self.agents:
            message = f"no agent '{name}' is declared, so one is added. {suggest(name, self.agents)}"
            self._problems.append(Problem(NO_SUCH_TARGET, message, line=line))
        return name

    def _place(self, composer: Composer, given: Mapping[str, str], line: int) -> str | None:
        """A spot that the script does not declare is taken for the name of a thing."""
        spot = given.get("spot") or given.get("region")
        if spot and spot not in self._spots:
            return spot
        given = self._spots[spot].attributes if spot else given
        written = given.get("location", "").replace(",", " ").split() or [given.get("x", ""), given.get("y", "50%")]
        metres = []
        for text, pixels, size in zip(written, _PAGE, _FLOOR, strict=False):
            number = composer.number("the place", text.removesuffix("%").removesuffix("px"), line)
            if number is None:
                return None
            metres.append((number / (100 if text.endswith("%") else pixels) - 0.5) * size)
        return " ".join(f"{each:.3f}" for each in metres)


def _name_of(agent: Element) -> str:
    return agent.attributes.get("id") or agent.attributes.get("name") or agent.attributes.get("character", "")


def _mood_of(emotion: Element) -> str | None:
    """Of `type="angry"`, or MPML 3's `assign="james:angry"`."""
    return (emotion.attributes.get("type") or emotion.attributes.get("assign", "")).rpartition(":")[2] or None
