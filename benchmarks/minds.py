"""The same 1,000 people go to the same goals by their minds, and by a script."""

from collections.abc import Iterator

import numpy as np
from frame import FRAMES, PEOPLE, second_of
from timing import Row, side_by_side

import walkon


def square(with_minds: bool) -> walkon.Scene:
    random = np.random.default_rng(1)
    seats = [{"id": f"seat{number}", "at": [8 * number - 80, 62]} for number in range(20)]
    signs = [{"id": f"sign{number}", "at": [8 * number - 80, -62], "to": f"seat{number}"} for number in range(20)]
    scene = walkon.Scene(place={"seats": seats, "signs": signs})
    for number, (x, z) in enumerate(random.uniform((-80, -60), (80, -20), (PEOPLE, 2)).tolist()):
        person = scene.add_person(f"p{number}", (x, z))
        if with_minds:
            person.think(goals={"go": (x, z + 80)})
        else:
            person.do(f'<locomotion target="{x} {z + 80}"/>')
    scene.step(3.0)
    return scene


def measure() -> Iterator[Row]:
    thinking, scripted = side_by_side(second_of(square(True)), second_of(square(False)), rounds=21)
    yield Row("A frame of 1,000 people with minds", thinking / FRAMES, "The same by script", scripted / FRAMES, 1.25)
