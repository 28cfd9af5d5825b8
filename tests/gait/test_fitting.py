"""Quick cases of `walkon gait --fit`. scripts/validate_fit.py has all the measured walks."""

from pathlib import Path

import numpy as np
import pytest
from ruamel.yaml import YAML

from measuring import measures
from measuring.performing import measured_curve
from measuring.playback import played
from walkon.cli.main import main
from walkon.cli.measured import analyse_file
from walkon.errors import InputError
from walkon.gait.lab.fitting.model import Pace, manner_of, paced
from walkon.gait.lab.fitting.profile import fit_profile
from walkon.scene.walks import straight_walk


def test_a_measured_crouch_on_the_toes_is_reproduced_by_deficits(corpus, tmp_path):
    table, profile = corpus / "gait/pathological/crouch_opensim.csv", tmp_path / "crouch.yaml"
    assert main(["gait", str(table), "--group", "crouch3", "--fit", str(profile)]) == 0
    deficits = YAML(typ="safe").load(profile)["deficits"]
    assert len(deficits) <= 12
    assert {"knee", "ankle"} <= {entry.get("joint") for entry in deficits}
    play = played(straight_walk(None, 8, 0, impairments=[{"gait": str(profile)}]).run())
    for name, curve in measures.sagittal_angles(play, "r").items():
        assert np.std(measures.mean_cycle(play, "r", curve) - measured_curve(table, "crouch3", name)) < 5, name


@pytest.mark.parametrize("pace", [Pace(0.054, 0.2), Pace(0.14, 0.45), Pace(0.25, 1.3), Pace(0.55, 1.7)])
def test_deficits_of_pace_reach_any_measured_speed_and_stride(pace):
    manner = manner_of(paced([{"joint": "knee", "side": "left", "flexion": [15, 50]}], pace))
    assert (manner.pace * 0.42, manner.stride(pace.speed)) == pytest.approx((pace.speed, pace.stride), rel=0.005)


def test_a_fit_needs_a_knee(tmp_path):
    rows = (f"hip_flexion,{percent},10" for percent in range(0, 101, 10))
    Path(tmp_path / "a.csv").write_text("\n".join(["variable,percent,mean", *rows]))
    with pytest.raises(InputError, match="needs the knee"):
        fit_profile(analyse_file(tmp_path / "a.csv"), "a.csv", play=None)
