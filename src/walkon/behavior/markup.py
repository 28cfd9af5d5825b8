"""XML text to elements, as leniently as real scripts need: any number of roots, prefixes declared or not."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from xml.parsers import expat

from walkon.behavior.dialects import PREFIXES, SPELLINGS
from walkon.behavior.script import Element
from walkon.errors import InputError

MAX_DEPTH = 64
MAX_ELEMENTS = 200_000

_ROOT = "walkon-document"
_DECLARATION = re.compile(r"<\?xml(?=\s)", re.IGNORECASE)
_DOCTYPE = re.compile(r"(?>\s+|<!--.*?-->|<\?.*?\?>)*+(<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>)", re.DOTALL | re.IGNORECASE)
_TAG_NAME = re.compile(r"[^\s<>]{0,60}")


def parse(text: str, source: str | None, first_line: int = 1) -> Element:
    """An element that holds everything at the top level of the text."""
    # Inside our own root, a declaration is legal only as an ordinary processing instruction.
    text = _DECLARATION.sub("<?was", text.lstrip("\ufeff"))
    if doctype := _DOCTYPE.match(text):
        # The parser never sees the DOCTYPE, so no DTD can be loaded and no entity defined.
        text = text[: doctype.start(1)] + "\n" * doctype[1].count("\n") + text[doctype.end(1) :]
    return _Builder(source, first_line).build(text)


@dataclass(slots=True)
class _Open:
    """An element whose end tag is still to come."""

    tag: str
    name: str
    attributes: dict[str, str]
    content: list[Element | str]
    line: int
    namespace: str
    scope: Mapping[str, str]  # namespaces by prefix
    core: str  # the namespace of the <bml> around it, which counts as BML's whatever it is


class _Builder:
    def __init__(self, source: str | None, first_line: int) -> None:
        self._source = source
        self._lines_before = first_line - 1
        self._open = [_Open("", "", {}, [], first_line, "", {}, "")]
        self._count = 0
        self._parser = expat.ParserCreate()
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = self._text

    def build(self, text: str) -> Element:
        data = f"<{_ROOT}>{text}</{_ROOT}>".encode(errors="replace")
        try:
            self._parser.Parse(data, True)
        except expat.ExpatError as error:
            raise self._explain(error, data) from None
        finally:
            del self._parser  # It refers back to this builder, and the cycle would wait for the collector.
        (root,) = self._open[0].content
        assert isinstance(root, Element)
        return root

    def _start(self, tag: str, written: dict[str, str]) -> None:
        line = self._parser.CurrentLineNumber + self._lines_before
        self._count += 1
        if len(self._open) > MAX_DEPTH + 1:
            raise self._error(f"elements are nested deeper than the limit of {MAX_DEPTH}", line)
        if self._count > MAX_ELEMENTS + 1:
            raise self._error(f"the script has more than the limit of {MAX_ELEMENTS:,} elements", line)

        scope, core = self._open[-1].scope, self._open[-1].core
        if declared := {key[6:]: value.strip() for key, value in written.items() if _declares(key)}:
            scope = {**scope, **declared}
        prefix, _, local = tag.rpartition(":")
        if local.lower() == "bml":
            core = scope.get(prefix, "")
        attributes = {}
        for key, value in written.items():
            if not _declares(key):
                name = _canonical(key, scope, core) if ":" in key else key.lower()
                if name in attributes:
                    raise self._error(f"<{tag}> has the attribute '{name}' twice", line)
                attributes[name] = value.strip()
        name = _canonical(tag, scope, core)
        self._open.append(
            _Open(tag, SPELLINGS.get(name, name), attributes, [], line, scope.get(prefix, ""), scope, core)
        )

    def _end(self, _tag: str) -> None:
        done = self._open.pop()
        self._open[-1].content.append(
            Element(done.name, done.attributes, tuple(done.content), done.line, done.namespace)
        )

    def _text(self, text: str) -> None:
        self._open[-1].content.append(text)

    def _error(self, cause: str, line: int) -> InputError:
        return InputError(cause, source=self._source, line=line)

    def _explain(self, error: expat.ExpatError, data: bytes) -> InputError:
        at = self._parser.ErrorByteIndex
        before = data[max(at - 80, 0) : at].decode(errors="ignore").removeprefix(f"<{_ROOT}>")
        after = data[at : at + 120].decode(errors="ignore").removesuffix(f"</{_ROOT}>")
        line = error.lineno + self._lines_before
        cause = expat.errors.messages[error.code]
        inner = self._open[-1]
        if cause == expat.errors.XML_ERROR_TAG_MISMATCH:
            closing = "".join(_TAG_NAME.findall(after)[:1])
            if closing == _ROOT:
                cause, line = f"<{inner.tag}> is never closed", inner.line
            elif inner.tag == _ROOT:
                cause = f"</{closing}> closes nothing"
            else:
                cause = f"found </{closing}>, but <{inner.tag}> of line {inner.line} is still open"
        elif cause == expat.errors.XML_ERROR_UNDEFINED_ENTITY:
            cause = "entities are never expanded, other than &lt; &gt; &amp; &quot; &apos; and numbered ones"
        elif cause == expat.errors.XML_ERROR_INVALID_TOKEN:
            cause = _invalid_token(before, after)
        return self._error(f"the XML is not well-formed: {cause}", line)


def _declares(key: str) -> bool:
    return key == "xmlns" or key.startswith("xmlns:")


def _canonical(name: str, scope: Mapping[str, str], core: str) -> str:
    prefix, _, local = name.rpartition(":")
    namespace = scope.get(prefix)
    if namespace is None:
        prefix = "" if prefix.lower() == "bml" else prefix
    else:
        prefix = "" if namespace == core else PREFIXES.get(namespace, prefix or "other")
    return f"{prefix}:{local}".lower() if prefix else local.lower()


def _invalid_token(before: str, after: str) -> str:
    if not after:
        return "the text ends in the middle of a tag"
    if after[0] in "\u201c\u201d\u201e\u2018\u2019":
        return f'a value is in curly quotes ({after[0]}); use straight ones (")'
    if after[0] == "\xa0":
        return "a tag holds a no-break space; use an ordinary one"
    if re.search(r"&[^\s;<>]*$", before):
        return "a lone & must be written &amp;"
    near = before.rpartition("\n")[2][-30:] + after.partition("\n")[0][:15]
    hint = "a value needs quotes" if before.rstrip().endswith("=") else f"{after[0]!r} is not expected"
    return f"{hint} in {near.strip()!r}"
