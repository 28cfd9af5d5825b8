"""The first walk of a profile that has never been solved, beside the same walk once it has.

python benchmarks/first_walk.py
"""

import random
import time

import walkon
from walkon.body.presets import GAITS


def cpu_seconds(impairments: list[str]) -> float:
    began = time.process_time()
    scene = walkon.Scene()
    scene.add_person("a", impairments=impairments).do('<locomotion target="0 4"/>')
    scene.run()
    return time.process_time() - began


def main() -> None:
    def new(gait: str) -> str:
        """A severity near 0.7 that no cache can hold."""
        return f"{gait}:left:{random.uniform(0.69, 0.71)}"

    cpu_seconds([new("antalgic")])  # This compiles the kernels.
    print(f"{'CPU seconds to record a walk of 4 m':40}{'first':>8}{'again':>8}")
    for gaits in (*([gait] for gait in GAITS), ["hemiplegic", "crouch"], ["parkinsonian", "foot-drop", "antalgic"]):
        profile = [new(gait) for gait in gaits]
        print(f"{' + '.join(gaits):40}{cpu_seconds(profile):8.2f}{cpu_seconds(profile):8.2f}")


if __name__ == "__main__":
    main()
