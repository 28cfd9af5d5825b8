import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from fuzzing.parsers import SEEDS, STORED
from walkon import progress
from walkon.cli.display import SparseLines, showing_progress
from walkon.scene.scene import Scene

FILES = {"nod.bml": '<head lexeme="NOD"/>', "bad.bml": "<head>", "two.yaml": "walkon: 1\npeople: [{id: a}, {id: b}]"}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("rn", "No such command"),
        ("run --sed 3", "--seed"),
        ("check", "INPUT"),
        ("run [red]absent.bml -o a.glb", "[red]absent.bml: there is no such file"),
        ("run . -o a.glb", "folder"),
        ("run bad.bml -o a.glb", "bad.bml:1: "),
        ("run nod.bml", "-o nod.mp4"),
        ("run nod.bml -o a.glb -o a.gbl", "Did you mean '.glb'"),
        ("run two.yaml -o a.bvh", "one person"),
        ("run nod.bml -o a.glb --thing box", "ID=X,Y,Z"),
        ("run nod.bml -o a.glb --thing box=1,5,0,2", "decimal points"),
        ("run nod.bml -o a.glb --thing box=1,nan,2", "finite"),
        ("check nod.bml --thing box=1,1e9,2", "coordinate"),
        ("run nod.bml -o a.glb --fps 0", "fps"),
        ("walk", "-o walk.mp4"),
        ("walk -o a.glb --height 1,7", "write 1.7"),
        ("walk -o a.glb --height 170", "metres"),
        ("walk -o a.glb --speed 50", "speed"),
    ],
)
def test_bad_input_is_one_message_and_writes_nothing(walkon, line, words):
    result = walkon(line, FILES)
    assert (result.status, result.out, len(result.errors)) == (2, "", 1)
    assert words in result.errors[0]
    assert {path.name for path in Path().iterdir()} == set(FILES)


def test_ctrl_c_is_one_message(walkon, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(Scene, "run", interrupt)
    result = walkon("run nod.bml -o a.glb", FILES)
    assert (result.status, result.errors) == (130, ["walkon: interrupted"])


@pytest.mark.parametrize(("line", "words"), [("--help", "check"), ("walk -h", "--speed"), ("--version", "walkon 0.")])
def test_help_and_version_do_not_import_the_engine(line, words):
    command = [sys.executable, "-X", "importtime", "-m", "walkon", *line.split()]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {each.rpartition("|")[2].strip() for each in result.stderr.splitlines()}
    assert words in result.stdout
    assert imported & {"typer", "numpy", "numba"} == {"typer"}
    assert "pydantic" not in imported or line == "walk -h"  # typer itself imports it on the way to a command.


def test_a_log_gets_a_line_only_now_and_then(capsys):
    clock = [0]
    listener = SparseLines(lambda: clock[0])
    for clock[0] in range(26):
        listener("Drawing", clock[0], 25)
    assert capsys.readouterr().err == "Drawing: 40%\nDrawing: 80%\n"


def test_a_terminal_gets_a_bar_with_its_label_as_written(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with showing_progress():
        progress.report("Drawing [/b].mp4", 1, 4)
    assert "Drawing [/b].mp4" in capsys.readouterr().err


def test_compiling_is_announced_once(capsys):
    with showing_progress():
        numba.njit(lambda: 1)()
        numba.njit(lambda: 2)()
    assert capsys.readouterr().err.count("Compiling") == 1


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("run a.ifc -o a.glb", "study"),
        ("check a.bvh", "convert"),
        ("convert a.c3d -o a.glb", "gait"),
        ("study a.bml", "run"),
    ],
)
def test_a_file_that_is_given_to_the_wrong_command_is_sent_to_the_right_one(walkon, line, advice):
    done = walkon(line, {line.split()[1]: "Anything & more"})
    assert done.status == 2
    assert f"Try 'walkon {advice}'" in done.errors[0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run clip.bml -o Recording.glb", "Recording.glb: this is an input"),
        ("run body.yaml -o Recording.glb", "Recording.glb: this is an input"),
        ("run study.yaml -o a.glb", "Try 'walkon study'"),
        ("run fitted.yaml -o a.glb", "Try 'walkon walk --gait'"),
        ("study body.yaml", "Try 'walkon run'"),
        ("walk --body square.obj -o a.glb", "'walkon rig' gives it one"),
        ("walk --gait fitted.yaml:left -o a.glb", "names its own side"),
        (r"walk -o C:\Users\a.glb", "a path of Windows"),
        ("run windows.yaml -o a.glb", "write a path in single ones"),
    ],
)
def test_a_newcomers_mistake_is_explained_and_costs_no_file(walkon, line, cause):
    for source in (STORED / "study.yaml", STORED / "recording.glb", SEEDS / "square.obj"):
        shutil.copy(source, source.name.replace("recording", "Recording"))
    files = {
        "clip.bml": '<animation name="Recording"/>',
        "body.yaml": "walkon: 1\npeople: [{id: a, body: Recording.glb}]",
        "fitted.yaml": "walkon: 1\nside: both\ndeficits: [{deficit: pain, site: hip, side: right}]",
        "windows.yaml": 'walkon: 1\nplace: "C:\\Users\\a.ifc"',
    }
    done = walkon(line, files)
    assert done.status == 2
    assert cause in done.errors[-1]
    assert Path("Recording.glb").read_bytes() == (STORED / "recording.glb").read_bytes()
