"""Runs the benchmarks that are named, or all, and prints their table. With --write it goes into docs/performance.md."""

import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path

NAMES = (
    *("frame", "blending", "reaching", "steering", "reading", "cloth", "drawing", "starting"),
    *("footprints", "minds", "scaling"),
)
HEAD = "| Work | walkon | Against | Takes | Ratio | Goal |\n|---|---|---|---|---|---|"
PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


def rows_of(name: str) -> list[str]:
    return [str(row) for row in import_module(name).measure()]


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["WALKON_THREADS"] = "1"
    lines = [HEAD]
    print(HEAD)
    for name in [each for each in sys.argv[1:] if each != "--write"] or NAMES:
        # A process for each, so that none inherits another's heap.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            rows = pool.submit(rows_of, name).result()
        lines += rows
        print(*rows, sep="\n", flush=True)
    if sys.argv[1:] == ["--write"]:
        text = re.sub(re.escape(HEAD) + r"(\n\|.*)*", "\n".join(lines), PAGE.read_text(encoding="utf-8"))
        PAGE.write_text(text, encoding="utf-8")
