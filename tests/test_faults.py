"""Interruptions, a full disk, a home that cannot be written, a damaged cache, and two runs at once."""

import contextlib
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from measuring.processes import finish, run, start
from walkon import outputs
from walkon.caches import cache_folder, kept
from walkon.executor import Executor

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses /proc, and limits of resources")
WALK = ("walk", "--seconds", "1", "--fps", "5")
BVH = Path(__file__).parent / "fuzzing" / "seeds" / "leg.bvh"
ONE_KERNEL = """
import numpy as np
from walkon.formats.numerals import plain_table
print(plain_table(np.array(list(b"1.5 2" + 80 * bytes([10])), np.uint8), 1, 2).sum())
"""


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def is_writing(process, folder):
    with contextlib.suppress(OSError):
        opened = Path(f"/proc/{process.pid}/fd").iterdir()
        return any(each.readlink().parent == folder and each.stat().st_size for each in opened)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)])
def test_a_run_that_is_stopped_as_it_writes_leaves_the_folder_as_it_was(sent, status, tmp_path):
    (tmp_path / "walk.glb").write_text("older")
    process = start(tmp_path, "walk", "--seconds", "60", "-o", "walk.glb", "-o", "walk.mp4")
    while not is_writing(process, tmp_path):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.02)
    process.send_signal(sent)
    assert finish(process).status == status
    assert contents(tmp_path) == {"walk.glb": b"older"}


def test_a_disk_that_fills_is_named_and_costs_no_older_file(tmp_path):
    """One for each library that writes."""
    names = [f"walk.{suffix}" for suffix in ("glb", "mp4", "c3d", "wav")]
    assert run(tmp_path, *WALK, *(f"-o{name}" for name in names)).status == 0
    before = contents(tmp_path)
    for name in names:
        done = run(tmp_path, *WALK, "--seed", "2", "-o", "walk.jsonl", "-o", name, limits={"RLIMIT_FSIZE": 3000})
        assert done.status == 2
        assert f"{name}: cannot be written" in done.errors
        assert contents(tmp_path) == before


def test_drafts_are_hidden_files_where_none_can_be_nameless(tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE")
    with contextlib.suppress(KeyboardInterrupt), outputs.whole_file(tmp_path / "new" / "a.txt") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {}
    with outputs.whole_file(tmp_path / "a.txt") as draft:
        draft.write_text("whole")
    assert contents(tmp_path) == {"a.txt": b"whole"}


def test_a_home_that_cannot_be_written_changes_nothing(tmp_path):
    (home := tmp_path / "home").write_text("Nothing can be made below a file, even by root.")
    assert run(tmp_path, "convert", BVH, "-o", "usual.glb").status == 0
    assert (
        run(tmp_path, "convert", BVH, "-o", "homeless.glb", HOME=home, XDG_CACHE_HOME=None, WALKON_CACHE=None).status
        == 0
    )
    assert (tmp_path / "homeless.glb").read_bytes() == (tmp_path / "usual.glb").read_bytes()


def one_kernel(cache, before=""):
    """Whether it had to be compiled."""
    environment = os.environ | {"WALKON_CACHE": str(cache), "NUMBA_DEBUG_CACHE": "1"}
    done = subprocess.run(
        [sys.executable, "-B", "-c", before + ONE_KERNEL], env=environment, capture_output=True, text=True
    )
    assert done.stdout.endswith("3.5\n"), done.stderr
    return "data loaded" not in done.stdout


def test_a_damaged_kernel_is_compiled_again(tmp_path):
    assert [one_kernel(tmp_path), one_kernel(tmp_path)] == [True, False]
    for pattern, damage in (
        ("*.nbc", lambda data: data[:500] + bytes(900) + data[1400:]),
        ("*.nbi", lambda data: data[:40]),
    ):
        for path in tmp_path.rglob(pattern):
            path.write_bytes(damage(path.read_bytes()))
        assert [one_kernel(tmp_path), one_kernel(tmp_path)] == [True, False]


def test_a_kernel_runs_though_the_cache_is_full(tmp_path):
    assert one_kernel(tmp_path, "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))")
    assert [one_kernel(tmp_path), one_kernel(tmp_path)] == [True, False]


def test_anything_else_that_is_damaged_in_the_cache_is_made_again(tmp_path):
    name = f"trial-{tmp_path.name}-{os.getpid()}"
    assert [kept(name, lambda: b"first"), kept(name, lambda: b"second")] == [b"first", b"first"]
    (path := cache_folder() / f"{name}.bin").write_bytes(path.read_bytes().replace(b"first", b"worst"))
    assert kept(name, lambda: b"second") == b"second"
    path.unlink()

    with contextlib.suppress(KeyboardInterrupt), Executor(key=name) as executor:
        executor.run("", [lambda: "first"])
        raise KeyboardInterrupt
    (path := cache_folder() / "sweeps" / name / "0").write_bytes(path.read_bytes().replace(b"first", b"worst"))
    with Executor(key=name) as executor:
        assert executor.run("", [lambda: "second"]) == ["second"]


def test_two_runs_at_once_leave_one_whole_result(tmp_path):
    lines = [(*WALK, "--speed", speed, "-o") for speed in ("0.8", "1.4")]
    both = [start(tmp_path, *line, "same.glb") for line in lines]
    assert [finish(process).status for process in both] == [0, 0]
    assert [run(tmp_path, *line, f"{number}.glb").status for number, line in enumerate(lines)] == [0, 0]
    found = contents(tmp_path)
    assert found.pop("same.glb") in found.values()
    assert sorted(found) == ["0.glb", "1.glb"]
