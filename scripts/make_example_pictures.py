"""Draws docs/images/example-NAME.jpg for each example that is named, or for all that have effects or minds."""

import sys
from pathlib import Path

import numpy as np

import walkon
from walkon.examples.catalogue import FILES
from walkon.examples.cockpit import sailing
from walkon.mind.settings import pedestrian_map
from walkon.render.director import plan_cameras
from walkon.render.stills import still

IMAGES = Path(__file__).parents[1] / "docs" / "images"
MOMENTS = {"plants": 1.0, "tablecloth": 1.0, "wayfinding": 0.25, "snake": 0.3, "fish": 0.25, "clothes": 0.5}


def draw(name: str) -> None:
    take = (sailing(0, 10) if name == "helmsman" else walkon.load(FILES[name]).run(fps=10))._take
    frame = round(MOMENTS.get(name, 0.6) * (take.frames - 1))
    picture = still(take, frame, size=(640, 360), view=plan_cameras(take, 16 / 9)[frame])
    picture.save(IMAGES / f"example-{name}.jpg", quality=85)


def draw_map() -> None:
    map, states = pedestrian_map(), [None]
    for fatigue in np.linspace(0, 1, 30):
        states.append(map.step(states[-1], {"steps": 0.9, "ramp": 0.7, "seat": 0.9, "fatigue": fatigue})[0])
    map.draw(IMAGES / "pedestrian-map.png", states[1:])


if __name__ == "__main__":
    for each in sys.argv[1:] or sorted(FILES.keys() - {"handover", "speeds", "touch"}):
        draw(each)
    draw_map()
