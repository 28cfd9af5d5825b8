import random

import pytest

from walkon.documents import Document, Number, Point, Section, Text, Whole
from walkon.errors import InputError


class Item(Section):
    id: Text
    at: Point = (0.0, 0.0)
    size: Number = 1.0


class Sample(Section):
    walkon: Whole
    items: tuple[Item, ...] = ()


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "sample.yaml").write_text(text, encoding="utf-8")
        return Document(tmp_path / "sample.yaml").read(Sample)

    return read


@pytest.mark.parametrize("name", ["007", "no", "true", "1.10", "1e3", "2024-01-02", "José"])
def test_an_id_is_read_as_it_was_written(read, name):
    assert read(f"walkon: 1\nitems:\n- id: {name}").items[0].id == name


@pytest.mark.parametrize(
    ("written", "point"),
    [("[1,5]", (1, 5)), ("[1,5,2]", (1, 5, 2)), ("[1.5, '2']", (1.5, 2)), ("[-1,.5, 2e1]", (-1, 0.5, 20))],
)
def test_points(read, written, point):
    assert read(f"walkon: 1\nitems:\n- {{id: a, at: {written}}}").items[0].at == point


def test_keys_ignore_case_and_anchors_can_be_merged(read):
    items = read("Walkon: 1\nITEMS:\n- &a {Id: a, size: 3}\n- {<<: *a, id: b}").items
    assert [(item.id, item.size) for item in items] == [("a", 3), ("b", 3)]


@pytest.mark.parametrize(
    ("item", "line", "cause"),
    [
        ("id: a\n  sise: 2", 4, r"items\[0\].sise: there is no such key. Did you mean 'size'"),
        ("id: a\n  ID: b", 4, "'id' is given twice; the first is on line 3"),
        ("size: 2", 3, "the key 'id' is missing"),
        ("id: a\n  size: 1,5", 4, "decimal comma; write 1.5"),
        ("{id: a, size: 1,5}", 3, "decimal comma; write 1.5"),
        ("id: a\n  at: [1,5, 2]", 4, "decimal comma; write 1.5"),
        ("id: a\n  at: [1,5,2,5]", 4, "4 numbers; a decimal comma"),
        ("id: a\n  at: [.nan, 0]", 4, "not a finite number"),
        ("id: a\n  at: 3", 4, "a point is"),
        ("id: [a]", 3, "must be text"),
        ("{id:a}", 3, "space after the colon"),
        ("id: a\n\tsize: 2", 4, "tab"),
        ("id:\xa0a\n  size: 2", 4, "no-break space"),
        ("id: *nothing", 3, "no anchor"),
        ("&self [*self]", 3, "no anchor"),
        ("id: a\n---\nwalkon: 1", 5, "second YAML document"),
        pytest.param("[" * 3000, 3, "nested deeper", id="deep"),
    ],
)
def test_an_error_names_the_line_and_the_cause(read, item, line, cause):
    with pytest.raises(InputError, match=rf"sample.yaml:{line}: .*{cause}") as caught:
        read(f"walkon: 1\nitems:\n- {item}")
    assert caught.value.line == line


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("items: []", "'walkon: 1'"),
        ("- 1", "'walkon: 1'"),
        ("walkon: 2\nnew: 1", "upgrade"),
        ("walkon: one", "'walkon: 1'"),
    ],
)
def test_the_version_is_checked_before_anything_else(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_an_alias_bomb_is_refused(read):
    levels = "".join(f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]\n" for n in range(1, 12))
    with pytest.raises(InputError, match="aliases expanded"):
        read(f"walkon: 1\nk0: &k0 x\n{levels}")


def test_a_damaged_file_is_read_or_gives_a_placed_error(read):
    text = 'walkon: 1\nitems:\n  - &a {id: "a", at: [1, 2.5]}\n  - <<: *a\n    id: |\n      b\n'
    rng = random.Random(2)
    outcomes = set()
    for _ in range(300):
        at = rng.randrange(len(text))
        damage = rng.choice(["", *"[]{}:,&*!|>'\"%#-?\\ \t\n\x7f", "\\U99999999", "%YAML 9.9\n---\n", "!!python/none "])
        try:
            outcomes.add(type(read(text[:at] + damage + text[at + rng.choice([0, 1, 5]) :])))
        except InputError as error:
            outcomes.add(error.source.endswith("sample.yaml"))
    assert outcomes == {Sample, True}
