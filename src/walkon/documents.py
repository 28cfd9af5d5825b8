"""walkon's own YAML files, checked against a schema, with errors that name the file, line, key and cause."""

import hashlib
import os
import pickle
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from walkon import yamltree
from walkon.caches import kept, source_stamp
from walkon.errors import InputError, suggest
from walkon.text import read_number, read_text

VERSION = 1
SUFFIXES = (".yaml", ".yml")
MAX_BYTES = 4 * 2**20
TRUTHS = {"true": True, "yes": True, "false": False, "no": False}

Key: TypeAlias = str | int


class _KeyProblem(ValueError):
    """An error about one key of a mapping, raised where the mapping is checked."""

    def __init__(self, key: str, cause: str) -> None:
        super().__init__(cause)
        self.key = key


def _shape(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a mapping"
    return "empty" if value is None else f"'{str(value)[:40]}'"


def _text(value: object) -> str:
    if value is None:
        raise ValueError("it has no value; text that begins with # needs quotes")
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"it must be text, and is {_shape(value)}")
    return value.strip()


def _number(value: object) -> float:
    if not isinstance(value, str):
        raise ValueError(f"it must be a number, and is {_shape(value)}")
    return read_number(value)


def _whole(value: object) -> int:
    if isinstance(value, str) and re.fullmatch(r"[+-]?[0-9]{1,30}", value):
        return int(value)
    if not (number := _number(value)).is_integer():
        raise ValueError(f"it must be a whole number, and is {value}")
    return int(number)


def truth(value: object) -> bool:
    if str(value).lower() not in TRUTHS:
        raise ValueError(f"it must be true or false, and is {_shape(value)}")
    return TRUTHS[str(value).lower()]


def _point(value: object) -> tuple[float, ...]:
    expected = "a point is [x, y, z], or [x, z] on the ground"
    if not isinstance(value, list):
        raise ValueError(f"{expected}, and this is {_shape(value)}")
    numbers = tuple(map(_number, value))
    if len(numbers) not in (2, 3):
        hint = "; a decimal comma makes two numbers of one, so write 1.5 and not 1,5" if len(numbers) > 3 else ""
        raise ValueError(f"{expected}, and this has {len(numbers)} numbers{hint}")
    return numbers


def between(low: float, high: float) -> AfterValidator:
    def check(value: float) -> float:
        if not low <= value <= high:
            raise ValueError(f"it must be from {low:g} to {high:g}, and is {value:g}")
        return value

    return AfterValidator(check)


def counted(least: int, most: int, what: str) -> BeforeValidator:
    def check(value: object) -> object:
        if isinstance(value, list | dict) and not least <= len(value) <= most:
            count = least if least == most else f"{least} to {most}" if least else f"at most {most}"
            raise ValueError(f"it must hold {count} {what}, and holds {len(value)}")
        return value

    return BeforeValidator(check)


def one_of(choices: Sequence[str]) -> AfterValidator:
    def check(word: str) -> str:
        if word.casefold() not in choices:
            raise ValueError(f"there is no '{word[:40]}'. {suggest(word, choices)}")
        return word.casefold()

    return AfterValidator(check)


def is_yaml(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() in SUFFIXES


EmptyIsNothing = BeforeValidator(lambda value: () if value is None else value)
OneOrMore = BeforeValidator(lambda value: value if isinstance(value, list) else [] if value is None else [value])
Text = Annotated[str, BeforeValidator(_text)]
Number = Annotated[float, BeforeValidator(_number)]
Whole = Annotated[int, BeforeValidator(_whole)]
Flag = Annotated[bool, BeforeValidator(truth)]
Point = Annotated[tuple[float, ...], BeforeValidator(_point)]


class Section(BaseModel):
    """A mapping in a document. A key that it does not know is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: object) -> object:
        fields = [field.alias or name for name, field in cls.model_fields.items()]
        if not isinstance(data, dict):
            raise ValueError(f"it must be a mapping with keys from {', '.join(fields)}, and is {_shape(data)}")
        for key in data:
            if key not in fields:
                hint = "Put an ordinary space after the colon." if ":" in key else suggest(key, fields)
                raise _KeyProblem(key, f"there is no such key. {hint}")
        return data


_Section = TypeVar("_Section", bound=Section)


class Document:
    """A YAML file that begins with `walkon:` and a version."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.source = os.fspath(path)
        self._text = read_text(path, max_bytes=MAX_BYTES)
        self._root = _tree(self._text, self.source)
        self._check_version()

    def read(self, schema: type[_Section]) -> _Section:
        """The content, or an InputError for its first fault."""
        try:
            return schema.model_validate(self._root.plain())
        except ValidationError as error:
            faults = [self._explain(fault) for fault in error.errors(include_url=False, include_input=False)[:100]]
            raise min(faults, key=lambda fault: fault.line or 0) from None

    def has(self, key: str) -> bool:
        """Whether this is a key at the top of the file."""
        return self._find((key,))[0] is not self._root

    def plain(self, key: str) -> object:
        """What a key at the top of the file holds, unchecked, or None."""
        return self._find((key,))[0].plain() if self.has(key) else None

    def error(self, cause: str, *keys: Key) -> InputError:
        """An error at the value that the keys lead to."""
        path = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).removeprefix(".")
        return InputError(f"{path}: {cause}" if path else cause, source=self.source, line=self.line(*keys))

    @contextmanager
    def locating(self, *keys: Key) -> Iterator[None]:
        """Place an InputError that has no place yet at these keys, or at the key below that its message begins with."""
        try:
            yield
        except InputError as error:
            if error.source is not None:
                raise
            below, word = self._find(keys)[0].value, error.cause.partition(" ")[0]
            raise self.error(
                error.cause, *keys, *([word] if isinstance(below, dict) and word in below else [])
            ) from None

    def line(self, *keys: Key) -> int:
        """The line of the last of the keys that exists."""
        return self._find(keys)[1]

    def written(self, *keys: Key) -> tuple[str, int]:
        """A text with the line breaks that it has in the file, unless in quotes, and the line that it begins on."""
        node = self._find(keys)[0]
        raw = self._text[node.start : node.end]
        if node.style in ("|", ">"):
            return (str(node.value) if node.style == "|" else raw.partition("\n")[2]), node.line + 1
        return (raw if not node.style and raw[0] not in "&!" else str(node.value)), node.line

    def _find(self, keys: tuple[Key, ...]) -> tuple[yamltree.Node, int]:
        node, line = self._root, self._root.line
        for key in keys:
            if isinstance(node.value, dict) and isinstance(key, str) and key in node.value:
                node, line = node.value[key], node.key_lines[key]
            elif isinstance(node.value, list) and isinstance(key, int) and 0 <= key < len(node.value):
                node = node.value[key]
                line = node.line
            else:
                break
        return node, line

    def _check_version(self) -> None:
        entries = self._root.value
        if not isinstance(entries, dict) or "walkon" not in entries:
            found = "the file is empty" if entries is None else "the format's version is missing"
            if entries is not None and "\xa0" in self._text:
                found += ", or is followed by a no-break space"
            raise self.error(f"{found}; begin the file with the line 'walkon: {VERSION}'")
        try:
            version = _whole(entries["walkon"].plain())
        except ValueError as error:
            raise self.error(f"{error}; write 'walkon: {VERSION}'", "walkon") from None
        if version != VERSION:
            advice = "upgrade walkon to read it" if version > VERSION else f"write 'walkon: {VERSION}'"
            raise self.error(f"the file is of version {version}, and this walkon reads {VERSION}; {advice}", "walkon")

    def _explain(self, fault: Any) -> InputError:
        keys, cause = fault["loc"], fault.get("ctx", {}).get("error")
        if isinstance(cause, _KeyProblem):
            return self.error(str(cause), *keys, cause.key)
        if fault["type"] == "missing":
            return self.error(f"the key '{keys[-1]}' is missing", *keys[:-1])
        if fault["type"] in ("list_type", "tuple_type"):
            return self.error("it must be a list, with '- ' before each item or as [a, b, c]", *keys)
        return self.error(str(cause or fault["msg"]), *keys)


def shipped(path: Path) -> Any:
    """One of walkon's own files of presets, as text, lists and mappings."""
    return _tree(read_text(path), str(path)).plain()


def _tree(text: str, source: str) -> yamltree.Node:
    """Those of walkon's own files are cached, since the parser is slow and every run reads them."""
    if len(text) < 2000 or not Path(source).is_relative_to(Path(__file__).parent):
        return yamltree.parse(text, source)
    name = f"yaml-{source_stamp(yamltree.__name__)}-{hashlib.sha256(text.encode()).hexdigest()[:16]}"
    tree: yamltree.Node = pickle.loads(kept(name, lambda: pickle.dumps(yamltree.parse(text, source))))
    return tree
