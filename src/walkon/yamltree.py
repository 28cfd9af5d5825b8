"""YAML text to a tree that remembers its lines.

Scalars stay text, so that the schema decides what is a number: the id `007` or `no` is read as it was written.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from walkon.errors import InputError

MAX_DEPTH = 32
MAX_VALUES = 500_000  # with every alias expanded

_NULLS = ("", "~", "null", "Null", "NULL")
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+,[0-9]+")


@dataclass(frozen=True, slots=True)
class Node:
    """A value and where it is. The keys of a mapping are in lower case."""

    value: "str | list[Node] | dict[str, Node] | None"
    line: int
    start: int  # its first character in the text, and the one after its last
    end: int
    style: str | None = None  # of a scalar: a quote, | or >
    size: int = 1
    depth: int = 0
    key_lines: dict[str, int] = field(default_factory=dict)

    def plain(self) -> object:
        """The value as strings, lists, dicts and None."""
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        if isinstance(self.value, dict):
            return {key: item.plain() for key, item in self.value.items()}
        return self.value


def parse(text: str, source: str | None) -> Node:
    """The tree of the one document in the text."""
    try:
        return _Composer(text, source).document()
    except InputError:
        raise
    except MarkedYAMLError as error:
        raise _explain(error, text, source) from None
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:  # The last three: odd directives, escapes.
        raise InputError(f"this is not valid YAML: {str(error).splitlines()[0]}", source=source) from None


def _explain(error: MarkedYAMLError, text: str, source: str | None) -> InputError:
    mark = error.problem_mark or error.context_mark
    cause = str(error.problem)
    if error.context_mark and error.context_mark.line != mark.line:
        cause += f", {error.context} that begins on line {error.context_mark.line + 1}"
    if text[mark.index : mark.index + 1] == "\t":
        cause = "it has a tab; indent with spaces"
    elif "\xa0" in "".join(text.split("\n")[max(mark.line - 1, 0) : mark.line + 1]):
        cause = "this line or the one before has a no-break space; use ordinary ones"
    elif "escape" in cause:
        cause += "; a backslash is special between double quotes, so write a path in single ones, or with /"
    elif "mapping values are not allowed" in cause:
        cause += "; check the indentation, and put text that holds ': ' in quotes"
    return InputError(f"this is not valid YAML: {cause}", source=source, line=mark.line + 1)


class _Composer:
    def __init__(self, text: str, source: str | None) -> None:
        self._text = text
        self._source = source
        self._events: Iterator[Any] = YAML(typ="safe", pure=True).parse(text)
        self._anchors: dict[str, Node] = {}

    def document(self) -> Node:
        documents = (self._node(event, 0) for event in self._events if isinstance(event, events.NodeEvent))
        filled = (node for node in documents if node.value is not None)
        first = next(filled, Node(None, 1, 0, 0))
        if second := next(filled, None):
            raise self._error("a second YAML document begins here, and a file holds one", second.line)
        return first

    def _error(self, cause: str, line: int) -> InputError:
        return InputError(cause, source=self._source, line=line)

    def _node(self, event: Any, depth: int) -> Node:
        line = event.start_mark.line + 1
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._error(f"*{event.anchor} names no anchor that is complete before it", line)
            return self._anchors[event.anchor]
        if isinstance(event, events.ScalarEvent):
            value = None if not event.style and event.value in _NULLS else event.value.replace("\a", "")
            node = Node(value, line, event.start_mark.index, event.end_mark.index, event.style)
        else:
            node = self._collection(event, line, depth)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _collection(self, opening: Any, line: int, depth: int) -> Node:
        items: list[Node] = []
        size, below = 1, 0
        while depth + below < MAX_DEPTH and not isinstance(event := next(self._events), events.CollectionEndEvent):
            items.append(self._node(event, depth + 1))
            size, below = size + items[-1].size, max(below, items[-1].depth)
            if size > MAX_VALUES:
                raise self._error(f"with aliases expanded, this is over the limit of {MAX_VALUES:,} values", line)
        if depth + below >= MAX_DEPTH:
            raise self._error(f"values are nested deeper than the limit of {MAX_DEPTH}", line)
        place = line, opening.start_mark.index, event.end_mark.index
        if isinstance(opening, events.SequenceStartEvent):
            # [1,5] and [1,5,2] are lists without spaces, but [1,5, 2] is 1.5 and 2.
            if opening.flow_style and any(after.start > before.end + 1 for before, after in pairwise(items)):
                self._refuse_decimal_commas(items)
            return Node(items, *place, size=size, depth=below + 1)
        self._refuse_decimal_commas(items)
        entries, key_lines = self._entries(items)
        return Node(entries, *place, size=size, depth=below + 1, key_lines=key_lines)

    def _refuse_decimal_commas(self, items: list[Node]) -> None:
        for before, after in pairwise(items):
            if written := _DECIMAL_COMMA.fullmatch(self._text, before.start, after.end):
                number = written[0]
                cause = f"{number} looks like a decimal comma; write {number.replace(',', '.')}"
                raise self._error(f"{cause}, or {number.replace(',', ', ')} for two values", before.line)

    def _entries(self, items: list[Node]) -> tuple[dict[str, Node], dict[str, int]]:
        entries: dict[str, Node] = {}
        lines: dict[str, int] = {}
        for key, value in zip(items[::2], items[1::2], strict=True):
            if not isinstance(key.value, str):
                raise self._error("a key must be a word", key.line)
            name = key.value.strip().lower()
            if name in entries:
                raise self._error(f"the key '{name}' is given twice; the first is on line {lines[name]}", key.line)
            entries[name], lines[name] = value, key.line
        if merged := entries.pop("<<", None):
            for other in merged.value if isinstance(merged.value, list) else [merged]:
                if not isinstance(other.value, dict):
                    raise self._error("<< merges a mapping, such as *name", lines["<<"])
                entries, lines = other.value | entries, other.key_lines | lines
        return entries, lines
