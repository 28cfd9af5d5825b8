"""VHML and APML, whose tags stand in the text that is spoken and take their times from it."""

from collections.abc import Iterator

from walkon.behavior.languages.composing import Composer, Intention, later
from walkon.behavior.script import BEHAVIOR_TYPE_NOT_SUPPORTED, Element, Problem
from walkon.errors import suggest

_EMOTIONS = (
    *("afraid", "angry", "bored", "confused", "dazed", "disgusted", "happy", "neutral", "sad", "surprised"),
    *("anger", "disgust", "fear", "joy", "sadness", "surprise", "default-emotion"),
)
_SPOKEN = {  # with their names in SSML
    **{name: name for name in ("prosody", "say-as", "voice", "sub", "phoneme", "p", "s")},
    **dict.fromkeys(("emph", "emphasis", "emphasize-syllable", "emphasise-syllable"), "emphasis"),
    **{"paragraph": "p", "person": "voice", "speaker": "voice", "pitch": "prosody", "rate": "prosody"},
}
_PLAIN = ("a", "anchor", "b", "i", "em", "br", "text", "span", "div", "pron", "volume", "vhml", "apml")
_PAUSES = {"none": 0.0, "small": 0.2, "short": 0.2, "medium": 0.4, "large": 0.8, "long": 0.8}
_VOICE_KEYS = ("gender", "age", "xml:lang")
_MILLISECOND = 0.001  # the unit of a bare number


def compile_vhml(root: Element, source: str | None, problems: list[Problem]) -> Iterator[Element]:
    text = _Text(Composer(problems))
    content = text.content_of(root)
    language = {"id": "speech", "xml:lang": root.attributes.get("xml:lang"), "policy": "queue"}
    text.composer.add("speech", root.line, language, Element("text", {}, content, root.line))
    for intention in text.intentions:
        text.composer.show(intention)
    yield text.composer.block(root.line, {})


class _Text:
    def __init__(self, composer: Composer) -> None:
        self.composer = composer
        self.intentions: list[Intention] = []
        self._marks = 0

    def content_of(self, parent: Element) -> tuple[Element | str, ...]:
        return tuple(
            part for item in parent.content for part in ([item] if isinstance(item, str) else self._element(item))
        )

    def _element(self, element: Element) -> Iterator[Element | str]:
        name, given, line = element.local_name, element.attributes, element.line
        if label := given.get("mark") or (name == "mark" and given.get("name")):
            yield Element("sync", {"id": label}, (), line)
        if name in ("break", "pause"):
            yield self._pause(self._length_of_pause(element), line)
        elif meant := self._meaning(element):
            yield from self._shown(element, *meant)
        else:
            if name not in (*_SPOKEN, *_PLAIN, "mark"):
                known = (*_EMOTIONS, *_SPOKEN, *self.composer.lexicon.types("vhml"))
                message = f"<{name}> is not performed, though any words in it are spoken. {suggest(name, known)}"
                self.composer.warn(BEHAVIOR_TYPE_NOT_SUPPORTED, message, line)
            yield from self._spoken(element)
        if wait := self.composer.seconds("wait", given.get("wait"), line, _MILLISECOND):
            yield self._pause(wait, line)

    def _meaning(self, element: Element) -> tuple[str, str, dict[str, str]] | None:
        """The tag and type that it has in the lexicon, and any attributes for its behaviours."""
        name, given, lexicon = element.local_name, element.attributes, self.composer.lexicon
        side, _, rest = name.partition("-")
        if emotion := name if name in _EMOTIONS else given.get("disposition"):
            return "emotion", emotion, {}
        if lexicon.knows("vhml", sided := f"{given.get('which')}-{name}"):
            return "vhml", sided, {}
        if lexicon.knows("vhml", name):
            repeats = given.get("repeat") if name in ("agree", "disagree", "nod", "shake") else None
            return "vhml", name, {"repetition": repeats} if repeats else {}
        if side in ("left", "right") and lexicon.knows("vhml", rest):
            return "vhml", rest, {}
        if lexicon.knows("vhml", f"right-{name}"):
            return "vhml", f"right-{name}", {}
        if lexicon.knows(tag := {"affective": "emotion"}.get(name, name)):  # APML has FML's tags.
            return tag, given.get("type", ""), {}
        return None

    def _shown(self, element: Element, tag: str, kind: str, attributes: dict[str, str]) -> Iterator[Element | str]:
        composer, given, line = self.composer, element.attributes, element.line
        opening, inside = self._mark(line), self._spoken(element)
        for signal in composer.lexicon.signals(tag, kind) or ():
            if "prosody" in signal and element.text:
                inside = (Element("prosody", {key: signal[key] for key in signal if key != "prosody"}, inside, line),)
        yield from (opening, *inside)
        start, end = f"speech:{opening.attributes['id']}", None
        if duration := composer.seconds("duration", given.get("duration"), line, _MILLISECOND):
            end = later(start, duration)
        elif element.text:
            yield (closing := self._mark(line))
            end = f"speech:{closing.attributes['id']}"
        elif tag == "emotion":
            end = "speech:end"  # An empty one sets the mood from here on.
        strength = composer.strength(given.get("intensity"), line, full=100)
        self.intentions.append(Intention(tag, kind, line, start, end, strength, given.get("target"), attributes))

    def _spoken(self, element: Element) -> tuple[Element | str, ...]:
        name, given, content = _SPOKEN.get(element.local_name), element.attributes, self.content_of(element)
        if name == "voice":
            given = {key: given[key] for key in _VOICE_KEYS if key in given}
        elif name == "say-as" and "type" in given:
            given = {"interpret-as": {"acronym": "characters"}.get(given["type"], given["type"].rpartition(":")[2])}
        return (Element(name, given, content, element.line),) if name else content

    def _length_of_pause(self, element: Element) -> float:
        written = next(
            (element.attributes[key] for key in ("time", "msec", "size", "length") if key in element.attributes), ""
        )
        if written.lower() in _PAUSES:
            return _PAUSES[written.lower()]
        seconds = self.composer.seconds("the length", written, element.line, _MILLISECOND)
        return _PAUSES["medium"] if seconds is None else seconds

    @staticmethod
    def _pause(seconds: float, line: int) -> Element:
        return Element("break", {"time": f"{seconds:.3f}s"}, (), line)

    def _mark(self, line: int) -> Element:
        self._marks += 1
        return Element("sync", {"id": f"tag{self._marks}"}, (), line)
