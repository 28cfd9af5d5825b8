"""Spoken commands: the plain commands' patterns and a scene's names as a grammar, and sound heard through it."""

import re
from dataclasses import dataclass

from walkon.agents.names import NUMBERS, callings, spoken
from walkon.agents.phrases import DIRECTIONS, PHRASES, SENSING
from walkon.errors import InputError
from walkon.scene.items import people_of
from walkon.scene.scene import Scene
from walkon.speech.listening import recognise
from walkon.speech.sound import decode_sound

LONGEST_SECONDS, MOST_BYTES, MOST_NAMES = 15.0, 12 * 2**20, 200
# Up to four words in Latin letters, which leaves out such ids as a plan's GUIDs.
_SAYABLE = re.compile(r"([a-z\u00e0-\u024f']{1,30} ){1,4}")


@dataclass(frozen=True, slots=True)
class Names:
    """As they are said. It can be sent to another process."""

    people: tuple[str, ...]
    things: tuple[str, ...]


def names_of(scene: Scene) -> Names:
    def sayable(names: list[str]) -> tuple[str, ...]:
        said = dict.fromkeys(spoken(name).removeprefix("the ") for name in names)
        return tuple(name for name in said if _SAYABLE.fullmatch(f"{name} "))[:MOST_NAMES]

    people = people_of(scene)
    return Names(sayable(people), sayable([calling for _, calling, name in callings(scene) if name not in people]))


def hear(sound: bytes, names: Names, source: str | None = None) -> str | None:
    """The command in a sound file's bytes, as a line for the console, or None if they hold none.

    pocketsphinx keeps the interpreter's lock while it works, so a server calls this in another process.
    """
    if len(sound) > MOST_BYTES:
        raise InputError(f"the sound is larger than the limit of {MOST_BYTES // 2**20} MB.", source=source)
    return recognise(*decode_sound(sound, source, LONGEST_SECONDS), rules_of(names), names.people)


def rules_of(names: Names) -> dict[str, str]:
    """By name, in JSGF's notation. The first is the sentence."""
    targets = [*names.people, *(["[the] <name>"] if names.things else [])]
    patterns = [each.replace(" | m)", ")") for each in (*PHRASES, SENSING) if targets or "<target>" not in each]
    rules = {
        "sentence": f"{'[<person>] ' * bool(names.people)}([please] <command> | <command> please)",
        "command": " | ".join(patterns),
        "person": " | ".join(names.people),
        "target": " | ".join(targets),
        "thing": "it | [the] <name>" if names.things else "it",
        "name": " | ".join(names.things),
        "direction": " | ".join(DIRECTIONS),
        "number": " | ".join(NUMBERS[1:11]),
    }
    return {name: rule for name, rule in rules.items() if rule}
