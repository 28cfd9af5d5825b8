from pathlib import Path
from types import SimpleNamespace

import pytest

from walkon.cli.main import main


@pytest.fixture
def walkon(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder, after writing the files given as {name: text}."""
    monkeypatch.chdir(tmp_path)

    def run(line, files=None):
        for name, text in (files or {}).items():
            Path(name).write_text(text, encoding="utf-8")
        status = main(line.split())
        out, err = capsys.readouterr()
        errors = [each for each in err.splitlines() if not each.startswith("Compiling") and not each.endswith("%")]
        return SimpleNamespace(status=status, out=out, errors=errors)

    return run
