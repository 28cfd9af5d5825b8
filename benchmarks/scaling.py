"""How the cost grows with people, threads and seconds."""

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil
from frame import FRAMES, second_of
from timing import Row, side_by_side

import walkon
from walkon.threads import thread_count


def walkers(people: int) -> walkon.Scene:
    random, scene = np.random.default_rng(1), walkon.Scene(seed=1)
    scene.add_thing("clock", at=(0, 6, 0))
    for number in range(people):
        x, z = 3.0 * number, random.uniform(-40, 40)
        person = scene.add_person(f"p{number}", at=(x, z), height=random.uniform(1.5, 1.95))
        person.do(f'<locomotion target="{x} {z + 60}"/><gaze target="clock" start="0" end="60"/>')
    scene.step(3.0)
    return scene


def on_threads(count: int, work):
    def threaded():
        os.environ["WALKON_THREADS"] = str(count)
        thread_count.cache_clear()
        return work()

    return threaded


def recorded(seconds: int, folder: str):
    def work() -> None:
        scene = walkon.Scene()
        scene.add_person("ana").do(f'<locomotion target="0 {2 * seconds}"/>')
        scene.run(seconds).save(Path(folder) / "take.glb")

    return work


def measure() -> Iterator[Row]:
    few, before = walkers(1000), psutil.Process().memory_info().rss
    many = walkers(10_000)
    if not np.array_equal(on_threads(2, many.positions)(), on_threads(1, many.positions)()):
        raise SystemExit("Two threads give another result than one.")
    grown = psutil.Process().memory_info().rss - before
    yield Row("Memory for each of 10,000 people", grown / 10_000, "The goal", 50_000, 1, in_bytes=True)
    small, large = side_by_side(second_of(few), second_of(many), rounds=5)
    yield Row(
        "A walking, gazing person among 10,000", large / FRAMES / 10_000, "Among 1,000", small / FRAMES / 1000, 1.5
    )
    two, one = side_by_side(*(on_threads(count, second_of(many)) for count in (2, 1)), clock=time.perf_counter)
    yield Row("A frame of those 10,000 on two threads", two / FRAMES, "On one", one / FRAMES, 1.6, True)
    with tempfile.TemporaryDirectory() as folder:
        long, short = side_by_side(recorded(600, folder), recorded(60, folder), rounds=3)
    yield Row("Recording 600 s to GLB", long, "60 s", short, 11)
