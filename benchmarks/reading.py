"""Reading a BVH file of 16 MB, beside pybvh."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pybvh
from timing import Row, corpus, side_by_side

from walkon.formats.bvh_reader import read_bvh
from walkon.motion.showing import posed

TIMES = 10


def measure() -> Iterator[Row]:
    head, _, motion = (corpus() / "bvh" / "100style_example.bvh").read_text().partition("Frames:")
    _, rate, *frames = motion.strip().splitlines()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "long.bvh"
        path.write_text("\n".join([f"{head}Frames: {TIMES * len(frames)}", rate, *TIMES * frames]))
        figure, other = read_bvh(path), pybvh.read_bvh_file(path)
        places = posed(figure.skeleton, figure.clips["long"], slice(None))[0]
        np.testing.assert_allclose(places, other.joint_positions(), atol=1e-2)
        ours, theirs = side_by_side(lambda: read_bvh(path), lambda: pybvh.read_bvh_file(path))
    yield Row("Reading 16 MB of BVH", ours, "pybvh", theirs, 3, True)
