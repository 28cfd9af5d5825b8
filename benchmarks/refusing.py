"""The time and the memory that the whole process takes to refuse each hostile file of the tests."""

import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from measuring.bombs import BOMBS, planted
from measuring.processes import start

if __name__ == "__main__":
    for name in BOMBS:
        with tempfile.TemporaryDirectory() as folder:
            arguments, began = planted(name, Path(folder)), time.perf_counter()
            _, status, usage = os.wait4(start(folder, *arguments).pid, 0)
            seconds, megabytes = time.perf_counter() - began, usage.ru_maxrss / 1024
            print(f"{name:16} exit {os.waitstatus_to_exitcode(status)} in {seconds:.1f} s and {megabytes:.0f} MB")
