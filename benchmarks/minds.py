"""What 1,000 pedestrians' minds add to a frame. The same people go to the same goals by a script, and by their minds.

python benchmarks/minds.py
"""

import numpy as np
from timing import side_by_side

import walkon

PEOPLE, FRAMES = 1000, 30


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


def second_of(scene: walkon.Scene):
    def work() -> None:
        for _ in range(FRAMES):
            scene.step(1 / FRAMES)
            scene.positions()

    return work


if __name__ == "__main__":
    thinking, scripted = side_by_side(second_of(square(True)), second_of(square(False)), rounds=21)
    print(f"A frame: {1e3 * thinking / FRAMES:.2f} ms with minds, {1e3 * scripted / FRAMES:.2f} ms without")
    print(f"Minds add {thinking / scripted - 1:.0%}")
