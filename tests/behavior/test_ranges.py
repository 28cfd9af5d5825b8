"""No joint of the upper body leaves its declared range, whatever is asked of it."""

import numpy as np
import pytest

from measuring import joints as j
from measuring.performing import perform

# The stretch of each axis from which limits are drawn.
AXES = {
    "neck": {"flexion": (-50, 50), "abduction": (-30, 30), "rotation": (-60, 60)},
    "trunk": {"flexion": (-25, 50), "abduction": (-25, 25), "rotation": (-35, 35)},
    "shoulder": {"flexion": (-40, 140), "abduction": (-20, 120), "rotation": (-60, 60)},
    "elbow": {"flexion": (0, 140), "rotation": (-70, 70)},
    "wrist": {"flexion": (-50, 60), "abduction": (-25, 18)},
}
DEFICITS = ("stiffness", "slowness", "smallness", "rest-tremor", "action-tremor", "incoordination", "weakness")


def random_limits(random):
    for name, axes in AXES.items():
        for side in ("",) if name in ("neck", "trunk") else ("l_", "r_"):
            limit = {}
            for axis, (least, most) in axes.items():
                low, high = sorted(random.integers(least, most, 2).tolist())
                # An arm that is held up both forward and sideways above the level exists in no one's anatomy.
                low = min(low, 45) if name == "shoulder" else low
                if random.random() < 0.5:
                    limit[axis] = [low, low if random.random() < 0.15 else high]
            if limit:
                yield {"joint": side + name, **limit}


def random_script(random):
    def point(furthest):
        x, z = random.uniform(-furthest, furthest, 2)
        return f"{x:.2f} {random.uniform(0, 2.4):.2f} {z:.2f}"

    hand = random.choice(["", 'mode="LEFT_HAND"', 'mode="RIGHT_HAND"'])
    return f"""
        <locomotion id="go" target="{point(2)}" manner="{random.choice(["WALK", "JOG"])}"/>
        <gesture id="g" lexeme="{random.choice(["WAVE", "BEAT"])}" mode="BOTH_HANDS"/>
        <head lexeme="{random.choice(["NOD", "SHAKE", "TILT"])}" amount="1" start="p:start"/>
        <pointing id="p" target="{point(4)}" {hand} start="g:end"/>
        <gaze id="eyes" target="{point(4)}" start="1" end="p:end"/>
        <reach target="{point(1.5)}" {hand} start="p:end+1"/>"""


def random_case(seed):
    random = np.random.default_rng(seed)
    limits = list(random_limits(random))
    deficits = [{"deficit": str(name), "site": "arm", "severity": 0.6} for name in random.choice(DEFICITS, 2)]
    return limits, perform(random_script(random), impairments=limits + deficits, height=random.uniform(1.2, 1.95))


@pytest.mark.parametrize("seed", range(24))
def test_random_ranges_hold_through_random_behaviours(seed):
    limits, (_, play) = random_case(seed)
    for limit in limits:
        assert j.worst_excess(play, limit) < 1, limit
    assert j.worst_jolt(play) < 0.09
