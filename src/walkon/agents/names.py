"""What people and things are called in a sentence, typed or spoken."""

import math
import re
import unicodedata
from collections.abc import Iterator

from walkon.errors import InputError, suggest
from walkon.scene.items import aspects_of, people_of, place_of
from walkon.scene.scene import Scene

NUMBERS = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_WORD = re.compile(r"(?:(?<!\w)-)?[0-9]+(?:\.[0-9]+)?|[^\W\d_]+(?:'[a-z]+)?")
_ALSO = {"seat": ("chair",), "lift": ("elevator",), "stairs": ("steps",)}


def words_of(text: str) -> list[str]:
    """In lower case, with no accents and no punctuation. A number is one word."""
    letters = unicodedata.normalize("NFKD", text.replace("\u2019", "'").replace("\u2212", "-")).casefold()
    return _WORD.findall("".join(letter for letter in letters if not unicodedata.combining(letter)))


def spoken(name: str) -> str:
    """As it is said: `frontDoor_2` is "front door two"."""
    words = words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))
    return " ".join(" point ".join(map(_number, word.lstrip("-").split("."))) for word in words)


def _number(word: str) -> str:
    if not (word.isascii() and word.isdecimal()):
        return word
    if len(word) > 2 or word.startswith("0"):
        return " ".join(NUMBERS[int(digit)] for digit in word)
    tens, units = divmod(int(word), 10)
    return NUMBERS[int(word)] if tens < 2 else f"{_TENS[tens - 2]} {NUMBERS[units]}".removesuffix(" zero")


def _key(name: str) -> str:
    return spoken(name).replace(" ", "")


def callings(scene: Scene) -> Iterator[tuple[int, str, str]]:
    """A rank, a name and an id. Ids rank first, then names, and last kinds, such as "door" or "red door"."""
    things = scene._stage.things
    yield from ((0, name, name) for name in (*people_of(scene), *scene.things))
    for name, aspects in aspects_of(scene).items():
        facts = aspects.semantic
        if "name" in facts:
            yield 1, facts["name"], name
        if kind := facts.get("kind"):
            yield from ((2, word, name) for word in (kind, *_ALSO.get(kind, ())))
            yield from ((2, f"{facts[key]} {kind}", name) for key in ("colour", "color") if key in facts)
    yield from ((0, name, name) for name in things if name in things.fixed)


def person_called(scene: Scene, words: str) -> str | None:
    key = _key(words)
    return next((name for name in people_of(scene) if key and _key(name) == key), None)


def find(scene: Scene, words: str, seeker: str, line: str) -> str:
    """The id of what the words of a line name. Of several, one that the line spells exactly, or else the nearest."""
    keys, here = (_key(words), _key(words.removeprefix("the "))), place_of(scene, seeker)
    known = list(callings(scene))
    found = [
        (rank, name not in line, math.dist(here, place_of(scene, name)), name)
        for rank, calling, name in known
        if _key(calling) in keys
    ]
    if not found:
        words = words.removeprefix("the ")[:100]
        raise InputError(f"nothing is called '{words}'. {suggest(words, (calling for _, calling, _ in known))}")
    return min(found)[-1]
