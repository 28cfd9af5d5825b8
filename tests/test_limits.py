"""`benchmarks/refusing.py` measures the time and the memory that these take."""

import re
from pathlib import Path

import pytest

import walkon
from measuring.bombs import BOMBS, planted
from walkon.cli.main import main


@pytest.mark.parametrize("name", BOMBS)
def test_what_is_past_a_limit_is_refused_by_name_and_cause(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(planted(name, tmp_path)) == 2
    message = capsys.readouterr().err.splitlines()[-1]
    assert message.startswith(f"walkon: {name}")
    assert re.search(BOMBS[name][2], message.removeprefix(f"walkon: {name}"))
    assert list(Path().iterdir()) == [Path(name)]


@pytest.mark.parametrize("where", ["https://example.invalid/a", "//server/share/a", r"\\server\share\a"])
@pytest.mark.parametrize(
    "entry",
    [
        "place: %s.ifc\npeople: [{id: a}]",
        "gestures: %s.yaml\npeople: [{id: a}]",
        "motions: %s.bvh\npeople: [{id: a}]",
        "people:\n- {id: a, body: '%s.glb'}",
        "people:\n- {id: a, script: '%s.bml'}",
        "people:\n- {id: a, mind: {map: '%s.yaml'}}",
        "crowd: {count: 1, from: [0, 0], to: [1, 1], population: '%s.yaml'}",
    ],
)
def test_a_scene_names_nothing_on_the_network(entry, where, tmp_path):
    (path := tmp_path / "scene.yaml").write_text(f"walkon: 1\n{entry % where}\n")
    with pytest.raises(walkon.InputError, match=r"scene\.yaml:\d.*on the network"):
        walkon.load(path)


@pytest.mark.parametrize("name", ["../diary.txt", "../diary", "link.txt"])
def test_a_scene_has_no_text_from_outside_its_folder_read_aloud(name, tmp_path):
    for each in ("diary.txt", "diary"):
        (tmp_path / each).write_text("A private matter.")
    (folder := tmp_path / "scene").mkdir()
    (folder / "link.txt").symlink_to(tmp_path / "diary.txt")
    (folder / "scene.yaml").write_text(f"walkon: 1\npeople: [{{id: a, script: {name}}}]")
    with pytest.raises(walkon.InputError, match="outside the scene's folder"):
        walkon.load(folder / "scene.yaml")
