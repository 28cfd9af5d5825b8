"""What each intention is shown by."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TypeAlias

from walkon.documents import Document, Section, Text, Whole

Signal: TypeAlias = Mapping[str, str]  # a kind of behaviour with its lexeme, and then further attributes
ANY, AIMED = "any", "aimed"  # the entries for a type that is not listed, and for an intention with a target


class IntentionsFile(Section):
    walkon: Whole
    intentions: dict[str, dict[str, list[dict[str, Text]]]]


class Lexicon:
    def __init__(self, *paths: Path) -> None:
        """An entry of a later file replaces that of an earlier."""
        self._entries: dict[str, dict[str, Sequence[Signal]]] = {}
        self.tags: list[str] = []
        for path in paths:
            document = Document(path)
            for tags, types in document.read(IntentionsFile).intentions.items():
                for names, signals in types.items():
                    if not all(signals):
                        raise document.error("write a behaviour as {gesture: WAVE}", "intentions", tags, names)
                spelt = {fold(name): signals for names, signals in types.items() for name in names.split()}
                self.tags += tags.split()
                for tag in tags.split():
                    self._entries.setdefault(fold(tag), {}).update(spelt)

    def knows(self, tag: str, name: str | None = None) -> bool:
        return fold(tag) in self._entries and (name is None or fold(name) in self._entries[fold(tag)])

    def types(self, tag: str) -> list[str]:
        return [name for name in self._entries.get(fold(tag), ()) if name not in (ANY, AIMED)]

    def signals(self, tag: str, name: str, aimed: bool = False) -> Sequence[Signal] | None:
        types = self._entries.get(fold(tag), {})
        keys = (AIMED, fold(name), ANY) if aimed else (fold(name), ANY)
        return next((types[key] for key in keys if key in types), None)


def fold(name: str) -> str:
    """Neither case nor separators tell names apart."""
    return name.rpartition(":")[2].lower().replace("-", "").replace("_", "").replace(" ", "")


@cache
def built_in() -> Lexicon:
    return extended()


def extended(*paths: Path) -> Lexicon:
    return Lexicon(Path(__file__).with_name("intentions.yaml"), *paths)
