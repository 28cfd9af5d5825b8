import errno
import json
import os
import stat

import pytest

from formats.puppet import make_take
from walkon.errors import InputError, WalkonError
from walkon.formats import jsonl
from walkon.formats.registry import check_outputs, write

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def failing_with(error):
    def writer(take, path):
        path.write_text("half")
        raise error

    return writer


def test_the_suffix_picks_the_format_in_any_case_and_folders_are_made(tmp_path):
    write(make_take(), [tmp_path / "new" / "deep" / "a.GLB", str(tmp_path / "a.Bvh")])
    assert (tmp_path / "new" / "deep" / "a.GLB").read_bytes().startswith(b"glTF")
    assert (tmp_path / "a.Bvh").read_text().startswith("HIERARCHY")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.Bvh", "a.GLB", "deep", "new"]


@pytest.mark.parametrize(
    ("name", "people", "message"),
    [
        ("a.gbl", 1, "Did you mean '.glb'"),
        ("a", 1, "needs a suffix"),
        ("folder.glb", 1, "is a folder"),
        ("file/a.glb", 1, "is not a folder"),
        ("a.bvh", 2, "holds one person, and there are 2"),
        ("a" * 300 + ".glb", 1, "cannot be written"),
    ],
)
def test_a_bad_output_is_refused_before_any_work(name, people, message, tmp_path):
    (tmp_path / "folder.glb").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=message):
        check_outputs([tmp_path / "new" / "good.glb", tmp_path / name], people)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["file", "folder.glb"]


@pytest.mark.parametrize(
    ("raised", "seen", "message"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt, None),
        (OSError(errno.ENOSPC, "No space left on device"), WalkonError, "b.jsonl: cannot be written: no space left"),
    ],
)
def test_a_failure_leaves_everything_as_it_was(raised, seen, message, tmp_path, monkeypatch):
    monkeypatch.setattr(jsonl, "write_jsonl", failing_with(raised))
    (tmp_path / "a.glb").write_text("older")
    with pytest.raises(seen, match=message):
        write(make_take(), [tmp_path / "a.glb", tmp_path / "a.bvh", tmp_path / "new" / "deep" / "b.jsonl"])
    assert [path.name for path in tmp_path.iterdir()] == ["a.glb"]
    assert (tmp_path / "a.glb").read_text() == "older"


@posix
def test_a_new_file_has_ordinary_permissions_and_a_replaced_one_keeps_its_own(tmp_path):
    (tmp_path / "ordinary").touch()
    (tmp_path / "private.glb").touch(mode=0o600)
    write(make_take(), [tmp_path / "new.glb", tmp_path / "private.glb"])
    assert (tmp_path / "new.glb").stat().st_mode == (tmp_path / "ordinary").stat().st_mode
    assert stat.S_IMODE((tmp_path / "private.glb").stat().st_mode) == 0o600


@posix
def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link.glb").symlink_to("real")
    write(make_take(), [tmp_path / "link.glb"])
    assert (tmp_path / "link.glb").is_symlink()
    assert (tmp_path / "real").read_bytes().startswith(b"glTF")


def test_events_are_utf8_and_one_to_a_line(tmp_path):
    events = (
        {"t": 0.0, "person": "佐藤", "event": "block_start", "block": None},
        {"t": 0.5, "person": "佐藤", "event": "warning", "message": "a\nb\u2028c\x85d\udc80"},
    )
    write(make_take(events=events), [tmp_path / "a.jsonl"])
    text = (tmp_path / "a.jsonl").read_text(encoding="utf-8")
    assert tuple(map(json.loads, text.splitlines())) == ({**events[0], "walkon": 1}, *events[1:])
    assert "佐藤" in text
