"""Parses the XML of a data file. No DTD is read and no entity is expanded."""

from collections.abc import Callable
from xml.parsers import expat

from walkon.errors import InputError

DEEPEST = 1000
_CUT_SHORT = (
    expat.errors.XML_ERROR_NO_ELEMENTS,
    expat.errors.XML_ERROR_UNCLOSED_TOKEN,
    expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION,
)


class XmlFile:
    """Hands each element to a caller, who builds what it needs and may ask where in the file that is."""

    def __init__(self, text: str, source: str | None = None) -> None:
        self._text, self._source = text.lstrip(), source  # XML allows nothing before its declaration.
        self._skipped = text.count("\n", 0, len(text) - len(self._text))
        self._parser = expat.ParserCreate("utf-8")
        self.open: list[str] = []  # the tags around the element that is handed over

    @property
    def line(self) -> int:
        return self._parser.CurrentLineNumber + self._skipped

    def error(self, cause: str) -> InputError:
        return InputError(cause, source=self._source, line=self.line)

    def parse(
        self,
        start: Callable[[str, dict[str, str]], object],
        end: Callable[[str], object] | None = None,
        text: Callable[[str], object] | None = None,
    ) -> None:
        """Tags come without their prefix."""

        def opened(tag: str, attributes: dict[str, str]) -> None:
            if len(self.open) >= DEEPEST:
                raise self.error(f"elements are nested deeper than the limit of {DEEPEST:,}")
            start(tag := tag.rpartition(":")[2], attributes)
            self.open.append(tag)

        def closed(_: str) -> None:
            tag = self.open.pop()
            if end:
                end(tag)

        parser = self._parser
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = opened, closed
        parser.CharacterDataHandler, parser.EntityDeclHandler = text, self._entity
        try:
            parser.Parse(self._text, True)
        except expat.ExpatError as error:
            if (fault := expat.errors.messages[error.code]) not in _CUT_SHORT:
                raise self.error(f"this is not well-formed XML: {fault}") from None
            inside = f", inside <{self.open[-1][:40]}>" if self.open else ""
            raise self.error(f"the file is cut short{inside}") from None

    def _entity(self, name: str, is_parameter: bool, *_: object) -> None:
        if not is_parameter:  # Early X3D files choose a profile with parameter entities, which expat leaves alone.
            raise self.error(f"the entity '{name[:40]}' is declared, and walkon expands none")
