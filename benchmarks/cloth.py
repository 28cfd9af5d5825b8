"""A cloth of 20 by 20 points that hangs from its upper edge in a breeze, beside MuJoCo's flex."""

import sys
from collections.abc import Iterator

import mujoco
import numpy as np
from timing import Row, side_by_side

import walkon

POINTS, SPACING = 20, 0.05
MODEL = f"""<mujoco><option timestep="0.002" solver="CG" tolerance="1e-6" density="1.2" viscosity="0.001"/><worldbody>
<flexcomp name="cloth" type="grid" count="{POINTS} {POINTS} 1" spacing="{SPACING} {SPACING} {SPACING}"
 dim="2" mass="0.25" radius="0.008" pos="0 0 2" euler="90 0 0"><edge equality="true" solref="0.004 1"/>
<contact selfcollide="none"/>
<pin gridrange="0 {POINTS - 1} {POINTS - 1} {POINTS - 1}"/></flexcomp></worldbody></mujoco>"""


def measure() -> Iterator[Row]:
    scene, model = walkon.Scene(), mujoco.MjModel.from_xml_string(MODEL)
    cloth = scene.add_effect(
        "it", "cloth", at=(0, 2.5, 0), size=SPACING * (POINTS - 1), spacing=SPACING, pinned="top", wind=(0, 0, 1)
    )
    data, model.opt.wind[1] = mujoco.MjData(model), 1.0
    ours, theirs = side_by_side(lambda: scene.step(1.0), lambda: mujoco.mj_step(model, data, 500), rounds=3)
    grids = [each.reshape(POINTS, POINTS, 3) for each in (cloth.points, data.flexvert_xpos)]
    own, other = (
        np.abs([np.linalg.norm(np.diff(grid, axis=axis), axis=-1).ravel() / SPACING - 1 for axis in (0, 1)]).max()
        for grid in grids
    )
    print(f"The most stretched thread: {own:.2%} in walkon, and {other:.2%} in MuJoCo.", file=sys.stderr)
    if own > other:
        raise SystemExit("walkon's cloth stretches more.")
    yield Row("A second of 20 x 20 cloth", ours, "MuJoCo", theirs, 10, True)
