"""Text as people save and type it: the one place that decodes a file, and the one that reads a number."""

import codecs
import math
import os
import re
import unicodedata
from pathlib import Path

from walkon.errors import InputError
from walkon.outputs import note_input

MAX_BYTES = 16 * 2**20

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*?encoding\s*=\s*["']([\w.:-]+)["']""", re.IGNORECASE)
_WITH_COMMA = re.compile(r"[+-]?[0-9]+,[0-9]+")
_CONTROLS = "".join(map(chr, (*range(0x09), *range(0x0E, 0x20))))
# Files that declare one of these are saved as UTF-8 or as Windows-1252 as often as not.
_UNRELIABLE = ("ascii", "iso8859-1", "cp1252")
_WINDOWS_1252 = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(0x80, 0xA0)}


def read_text(path: str | os.PathLike[str], *, max_bytes: int = MAX_BYTES) -> str:
    """The text of a file, with no byte-order mark and with `\\n` for every line end."""
    return decode(read_bytes(path, max_bytes), os.fspath(path))


def read_bytes(path: str | os.PathLike[str], max_bytes: int) -> bytes:
    source = os.fspath(path)
    note_input(path)
    try:
        if Path(path).is_dir():
            raise InputError("this is a folder, not a file", source=source)
        with Path(path).open("rb") as file:
            data = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise InputError("there is no such file", source=source) from None
    except OSError as error:
        raise InputError(f"the file cannot be read: {error.strerror}", source=source) from None
    if len(data) > max_bytes:
        raise InputError(f"the file is larger than the limit of {max_bytes / 2**20:g} MB", source=source)
    return data


def decode(data: bytes, source: str | None = None) -> str:
    """Decode by the byte-order mark, else as UTF-16, as XML declares, as UTF-8 or as Windows-1252."""
    if encoding := _wide_encoding(data) or _declared_encoding(data, source):
        try:
            text = data.decode(encoding)
        except (UnicodeError, LookupError):
            raise InputError(f"the file is not valid {encoding.upper()} text", source=source) from None
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text = data.decode("latin-1").translate(_WINDOWS_1252)
    text = text.lstrip("\ufeff").removesuffix("\x1a")  # DOS tools end a file with Ctrl-Z.
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Looking for each in turn is five times as quick as the pattern.
    if any(each in text for each in _CONTROLS) and (control := re.search(f"[{_CONTROLS}]", text)):
        line = text.count("\n", 0, control.start()) + 1
        cause = f"this is a binary file, not text: it holds the control character {ord(control[0]):#04x}"
        raise InputError(cause, source=source, line=line)
    return unicodedata.normalize("NFC", text)  # Some Mac programs store a letter and its accent apart.


def read_number(text: str) -> float:
    """A finite decimal number. Raises an InputError with no place for anything else."""
    spelled = text.strip().replace("\u2212", "-")
    if _WITH_COMMA.fullmatch(spelled):
        raise InputError(f"'{text}' has a decimal comma; write {spelled.replace(',', '.')}")
    try:
        number = float(spelled.lower().replace(".nan", "nan").replace(".inf", "inf"))  # as YAML spells them
    except ValueError:
        raise InputError(f"'{text[:40]}' is not a number, such as 1.5") from None
    if not math.isfinite(number):
        raise InputError(f"'{text[:40]}' is not a finite number")
    return number


def folded(name: str) -> str:
    """The same for names that differ only in case, in spaces round them, or in how their accents are stored."""
    return unicodedata.normalize("NFC", name.strip()).casefold()


def _wide_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Markup is mostly ASCII, so UTF-16 without a mark has a zero in every other byte.
    head = data[:400]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if len(data) % 2 or max(even, odd) <= len(head) / 4 or min(even, odd) > len(head) / 20:
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _declared_encoding(data: bytes, source: str | None) -> str | None:
    declared = _DECLARED.match(data[:400])
    if not declared:
        return None
    name = declared[1].decode("ascii")
    try:
        encoding = codecs.lookup(name).name
    except LookupError:
        if data.isascii():
            return None
        raise InputError(f"the encoding '{name}' is not known; save the file as UTF-8", source=source, line=1) from None
    return None if encoding in _UNRELIABLE or encoding.startswith("utf") else encoding
