"""Whole processes, with their kernels compiled already, beside one that only imports numba."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import Row, side_by_side

SCRIPT = """<bml><locomotion id="go" target="0 0 6"/><gaze target="2 1.6 9" start="0" end="10"/>
<gesture lexeme="WAVE" start="go:end"/><head lexeme="NOD" start="8"/></bml>"""


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "script.bml").write_text(SCRIPT)
        lines = ["-c", "import numba"], ["-m", "walkon", "run", "script.bml", "-o", "a.glb"], ["-m", "walkon", "--help"]
        calls = (
            partial(subprocess.run, [sys.executable, *line], cwd=folder, check=True, capture_output=True)
            for line in lines
        )
        numba, running, helping = side_by_side(*calls, clock=time.perf_counter)
    yield Row("`walkon run` of a 10 s script to GLB", running, '`python -c "import numba"`', numba, 5)
    yield Row("`walkon --help`", helping, "The same", numba, 0.7)
