import codecs
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from walkon.errors import InputError
from walkon.text import decode, read_number, read_text

TEXT = "id: José\nsays: \u201colá\u201d €\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, newline):
    path = tmp_path / "cena é.yaml"
    path.write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_text(path) == TEXT


@pytest.mark.parametrize(
    ("declared", "actual", "word"),
    [
        ("ISO-8859-1", "latin-1", "Grüße"),
        ("ISO-8859-1", "utf-8", "Grüße"),
        ("UTF-8", "latin-1", "Grüße"),
        ("UTF-16", "utf-8", "Grüße"),
        ("ISO-8859-2", "iso8859-2", "Łódź"),
        ("Shift_JIS", "shift_jis", "こんにちは"),
    ],
)
def test_a_declared_encoding_is_honoured_unless_the_bytes_belie_it(declared, actual, word):
    text = f'<?xml version="1.0" encoding="{declared}"?><text>{word}</text>'
    assert decode(text.encode(actual)) == text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"glTF\x02\x00\x00\x00\x10\x20", "binary file"),
        (codecs.BOM_UTF16_LE + b"a\x00b", "not valid UTF-16"),
        (b'<?xml version="1.0" encoding="klingon"?>\xe9', "'klingon' is not known"),
        (b'<?xml version="1.0" encoding="hex"?>', "not valid HEX"),
        (b"a" * 101, "larger than the limit"),
    ],
)
def test_what_is_not_text_is_refused_by_name(tmp_path, data, cause):
    (tmp_path / "input").write_bytes(data)
    with pytest.raises(InputError, match=f"input.*{cause}"):
        read_text(tmp_path / "input", max_bytes=100)


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(InputError, match="absent: there is no such file"):
        read_text(tmp_path / "absent")
    with pytest.raises(InputError, match="is a folder"):
        read_text(tmp_path)


@given(st.binary(max_size=60))
def test_any_bytes_give_clean_text_or_an_input_error(data):
    with suppress(InputError):
        assert not {"\r", "\0"} & set(decode(data))


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_reads_back(number):
    assert read_number(f" {number} ") == number


@pytest.mark.parametrize(
    ("text", "cause"), [("1,5", "write 1.5"), (".NaN", "finite"), ("1e999", "finite"), ("2m", "not a number")]
)
def test_a_bad_number_is_named_for_what_it_is(text, cause):
    with pytest.raises(InputError, match=cause):
        read_number(text)


def test_an_accent_that_is_stored_apart_from_its_letter_is_joined_to_it(tmp_path):
    (path := tmp_path / "names.txt").write_text("cafe\u0301", encoding="utf-8")
    assert read_text(path) == "caf\u00e9"
