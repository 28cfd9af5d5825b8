"""What whole processes use: CPU time to compile on the first run, and memory for a long video."""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from starting import SCRIPT
from timing import Row


def usage_of(folder: str, *arguments: str, **environment: str) -> resource.struct_rusage:
    command = [sys.executable, "-m", "walkon", *arguments]
    process = subprocess.Popen(command, cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"walkon {' '.join(arguments)} failed.")
    return usage


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "script.bml").write_text(SCRIPT)
        for name, line in {"that script": ("script.bml",), "the built-in scene": ()}.items():
            runs = (usage_of(folder, "run", *line, "-o", "a.glb", WALKON_CACHE=f"{folder}/{name}") for _ in range(2))
            first, second = (usage.ru_utime + usage.ru_stime for usage in runs)
            yield Row(f"The first run of {name}, beyond the second", first - second, "The goal", 60, 1)
        films = (usage_of(folder, "walk", "--seconds", seconds, "-o", "a.mp4") for seconds in ("1", "4", "40"))
        _, short, long = (usage.ru_maxrss * 1024 for usage in films)
        yield Row("The most memory for a video of 40 s", long, "Of 4 s", short, 1.1, in_bytes=True)
