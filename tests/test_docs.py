"""Runs every code block of the manual, a page at a time. Of each video, three small frames are drawn."""

import io
import json
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import pytest

import walkon
from measuring.manual import REAL, ROOT, blocks_of, furnish
from walkon.cli.main import main
from walkon.render import video

PAGES = [
    name for name in ("README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))) if blocks_of(name)
]
# Installs cannot be made from inside a test. Each is made by this file, in these words.
ELSEWHERE = {
    "python3 -m venv .venv && .venv/bin/pip install . && .venv/bin/walkon run": ("scripts/check_install.py", '"run"'),
    'python3 -m venv .venv && .venv/bin/pip install -e ".[test]" && .venv/bin/pytest': (".ci/run", '-e ".[test]"'),
    'python3 -m venv .venv && . .venv/bin/activate && pip install ".[plans,fbx]"': (
        "scripts/check_install.py",
        "[plans,fbx]",
    ),
    "npm ci --prefix web": (".ci/run", "npm ci --prefix web"),
    "npm run build --prefix web": (".ci/run", "npm run build --prefix web"),
}
# What a piece of a YAML file needs round it.
COMPLETIONS = {
    **dict.fromkeys(("people", "place"), ""),
    **dict.fromkeys(("things", "camera"), "people: [{id: ana}]\n"),
    "adaptations": "place: shop.yaml\n",
}
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


class Reader:
    """Does what a page says, in one folder and one Python session."""

    def __init__(self, closing, monkeypatch):
        self._closing, self._monkeypatch, self._port = closing, monkeypatch, None
        scene = walkon.Scene()
        self._names = {"walkon": walkon, "scene": scene}

    def sh(self, text):
        for line in (line.partition("  #")[0].strip() for line in text.splitlines()):
            if line in ELSEWHERE:
                assert ELSEWHERE[line][1] in (ROOT / ELSEWHERE[line][0]).read_text(encoding="utf-8")
            elif line.startswith(("walkon serve", "dask scheduler")):
                self._serve(line)
            elif line.startswith("dask worker"):
                self._start(
                    self._local(line).replace("--nworkers auto", "--nworkers 1 --no-dashboard --host 127.0.0.1")
                )
            elif line.startswith("walkon "):
                self._walkon(line)
            else:
                line = self._local(line).replace("curl ", "curl --fail --silent --noproxy '*' ")
                subprocess.run(line, shell=True, check=True, env=ENVIRONMENT, timeout=300)

    def python(self, text):
        if "ana." in text and "ana =" not in text:
            self._names.setdefault(
                "ana", self._names["scene"].people.get("ana") or self._names["scene"].add_person("ana")
            )
        exec(self._local(text), self._names)

    def yaml(self, text):
        whole = text if text.startswith("walkon:") else f"walkon: 1\n{text}{COMPLETIONS[text.partition(':')[0]]}"
        Path("block.yaml").write_text(whole, encoding="utf-8")
        assert main(["check", "block.yaml"]) == 0

    def xml(self, text):
        if text.startswith("<syncPointProgress"):
            ElementTree.fromstring(text)
            return
        # Behaviours of one kind that have no times are alternatives.
        for script in text.splitlines() if text.count("<stance") > 1 else [text]:
            Path("block.bml").write_text(script, encoding="utf-8")
            assert main(["check", "block.bml"]) == 0

    def json(self, text):
        json.loads(text)

    def text(self, text):
        """A message that walkon prints."""

    def _walkon(self, line):
        words = [
            str(name)
            for word in shlex.split(self._local(line))[1:]
            for name in (Path().glob(word) if "*" in word else [word])
        ]
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"wave\n")))
        assert main(words) in ((0, 1) if {"--strict", "--lint"} & set(words) else (0,)), line

    def _local(self, text):
        return text.replace(":8000", f":{self._port}").replace("scheduler:8786", f"127.0.0.1:{self._port}")

    def _start(self, line):
        process = subprocess.Popen(shlex.split(line), env=ENVIRONMENT)
        self._closing.callback(process.wait)
        self._closing.callback(process.terminate)
        return process

    def _serve(self, line):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        process = self._start(
            f"{line} --host 127.0.0.1 --port {self._port}" + " --no-dashboard" * line.startswith("dask")
        )
        while True:
            assert process.poll() is None, line
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", self._port)):
                    return
            time.sleep(0.1)


@pytest.mark.parametrize("page", PAGES)
def test_a_page_works_as_written(page, tmp_path, monkeypatch, request):
    blocks, whole = blocks_of(page), video.draw_frames
    needs_corpus = any(name in block.text for name in REAL for block in blocks)
    furnish(tmp_path, request.getfixturevalue("corpus") if needs_corpus else None)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(video, "SIZE", (128, 72))
    monkeypatch.setattr(video, "draw_frames", lambda *given: (frame for frame in islice(whole(*given), 3)))
    with ExitStack() as closing:
        reader = Reader(closing, monkeypatch)
        for block in blocks:
            if block.title:
                Path(block.title).write_text(block.text, encoding="utf-8")
            getattr(reader, block.language)(block.text)


def test_the_recipes_for_contributors_work(tmp_path):
    """On a copy of the package. A registration is run in its module, since a changed file would be compiled again."""
    shutil.copytree(Path(walkon.__file__).parent, tmp_path / "src" / "walkon")
    program = ["import importlib, walkon.cli.main"]
    for block in blocks_of("CONTRIBUTING.md"):
        if block.title and not (tmp_path / block.title).exists():
            (tmp_path / block.title).write_text(block.text, encoding="utf-8")
        elif block.title:
            module = ".".join(Path(block.title).with_suffix("").parts[1:])
            program.append(f"exec({block.text!r}, vars(importlib.import_module({module!r})))")
        elif block.language == "sh":
            program.append(f"assert walkon.cli.main.main({block.text.split()[1:]}) == 0")
        else:
            program.append(block.text)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "src")}
    subprocess.run([sys.executable, "-c", "\n".join(program)], cwd=tmp_path, env=environment, check=True)
    assert b'"person_pole"' in (tmp_path / "pole.glb").read_bytes()
    assert {row.partition(",")[2] for row in (tmp_path / "walk.steps").read_text().split()} == {"left", "right"}
