"""The analysis, on walkon's own files and on other laboratories'."""

import csv
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import walkon
from measuring import measures
from measuring.performing import measured_curve
from measuring.playback import played
from walkon.cli.measured import analyse_file
from walkon.errors import InputError
from walkon.formats.c3d import read_c3d
from walkon.gait.lab.analysis import analyse
from walkon.gait.lab.bands import normal_bands
from walkon.gait.lab.labels import site_of, subjects
from walkon.gait.lab.markers import trial_from_markers
from walkon.gait.lab.results import results
from walkon.scene.walks import straight_walk

SAGITTAL = ("hip_flexion", "knee_flexion", "ankle_dorsiflexion")


def rms(difference):
    return float(np.sqrt(np.mean(np.square(difference))))


def of_markers(markers, **changes):
    markers = replace(markers, **changes)
    return analyse(trial_from_markers(markers, range(len(markers.labels))))


def assert_alike(found, wanted, share=0.01, degrees=0.5):
    for name in ("speed", "cadence", "stride_length"):
        assert getattr(found, name) == pytest.approx(getattr(wanted, name), rel=share), name
    for ours, theirs in ((found.left, wanted.left), (found.right, wanted.right)):
        for name in SAGITTAL:
            assert rms(ours.curves[name].mean - theirs.curves[name].mean) < degrees, name


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    recording, stem = straight_walk(1.1, 6, 0).run(), tmp_path_factory.mktemp("walk") / "walk"
    recording.save(*(stem.with_suffix(suffix) for suffix in (".glb", ".bvh", ".mot", ".c3d")))
    return recording, stem


@pytest.fixture(scope="module")
def skin(walk):
    """The walk's markers as a laboratory would have them: with no events, and not known to be exact."""
    return replace(read_c3d(walk[1].with_suffix(".c3d")), events=(), leg_length=None)


def test_a_glb_measures_as_it_plays(walk):
    recording, stem = walk
    found, play = analyse_file(stem.with_suffix(".glb")), played(recording)
    assert found.speed == pytest.approx(1.1, rel=0.02)
    assert found.cadence == pytest.approx(measures.cadence(play), rel=0.01)
    assert found.symmetry["step_length"] == pytest.approx(1, abs=0.03)
    assert 0.005 < found.measures["toe_clearance"].mean < 0.025
    lefts = [e["t"] for e in recording.events if e["event"] == "foot_strike" and e["side"] == "left"]
    for name, curve in measures.sagittal_angles(play, "l").items():
        cycles = [np.interp(np.linspace(*stride, 101), play.times, curve) for stride in pairwise(lefts)]
        assert np.std(found.left.curves[name].mean - np.mean(cycles, axis=0)) < 2, name
    strikes = [event.time for event in found.events if event.strike]
    landed = [event["t"] for event in recording.events if event["event"] == "foot_strike" and 0.3 < event["t"] < 5.8]
    assert len(landed) > 7
    assert max(min(abs(time - strike) for strike in strikes) for time in landed) < 0.02


@pytest.mark.parametrize("suffix", [".bvh", ".mot", ".c3d"])
def test_every_export_reads_back_to_the_same_results(walk, suffix):
    wanted, found = (analyse_file(walk[1].with_suffix(each)) for each in (".glb", suffix))
    assert_alike(found, wanted, share=1e-4, degrees=0.02)
    assert found.gps == pytest.approx(wanted.gps, abs=0.02)
    for name, spread in wanted.measures.items():
        assert found.measures[name].mean == pytest.approx(spread.mean, rel=0.01, abs=1e-4), name
    for name, curve in wanted.right.curves.items():
        assert rms(found.right.curves[name].mean - curve.mean) < 0.3, name


def test_a_mot_has_opensims_names_and_axes(walk, corpus):
    def columns(path):
        text = path.read_text().split("endheader\n")[1].splitlines()
        return dict(zip(text[0].split(), np.loadtxt(text[1:]).T, strict=True))

    ours, theirs = columns(walk[1].with_suffix(".mot")), columns(corpus / "gait/files/subject01_walk1_ik.mot")
    assert set(theirs) <= set(ours)
    assert ours["knee_angle_r"].min() < -50
    assert ours["pelvis_tx"][-1] == pytest.approx(6.6, abs=0.2)


@pytest.mark.parametrize(
    ("turn", "scale", "units"),
    [((140, 0, 0), 1, "mm"), ((0, -90, 0), 0.001, "m"), ((20, 0, 90), 0.1, ""), ((33, 180, 0), 0.001, "mm")],
)
@pytest.mark.parametrize("handed", [1, -1])
def test_axes_and_units_change_nothing(skin, turn, scale, units, handed):
    matrix = Rotation.from_euler("zxy", turn, degrees=True).as_matrix() * scale * (handed, 1, 1)
    found, wanted = of_markers(skin, positions=skin.positions @ matrix.T, units=units), of_markers(skin)
    assert_alike(found, wanted, share=1e-4, degrees=0.02)
    assert found.measures["step_width"].mean == pytest.approx(wanted.measures["step_width"].mean, abs=1e-4)


def test_a_treadmill_gives_the_same_walk(skin):
    belt = np.outer(np.arange(len(skin.positions)) / skin.fps, (1100, 0, 0))[:, None]
    found = of_markers(skin, positions=skin.positions - belt)
    assert found.treadmill
    assert_alike(found, of_markers(skin))


def test_noise_gaps_and_reflections_change_little(corpus):
    markers = replace(read_c3d(corpus / "gait/files/healthy_treadmill_slow_lower_body.c3d"), events=())
    random, positions = np.random.default_rng(1), markers.positions.copy()
    positions += random.normal(0, 1, positions.shape)
    for frame, marker in random.integers(0, positions.shape[:2], (150, 2)):
        positions[frame : frame + 12, marker] = 0 if frame % 2 else np.nan
        positions[frame - 40, marker] += 300
    positions[600:3000, markers.labels.index("L.ASIS")] = np.nan
    positions[1000:1300, markers.labels.index("R.Heel")] = np.nan
    assert_alike(of_markers(markers, positions=positions), of_markers(markers), degrees=1)


@pytest.mark.parametrize("kept", ["ASI PSI KNE ANK HEE TOE", "HJC KNE ANK HEE TOE", "PSI HEE TOE", "ASI ANK"])
def test_a_smaller_marker_set_gives_what_it_can(skin, kept):
    labels = tuple(label if label[1:] in kept else "" for label in skin.labels)
    found, wanted = of_markers(skin, labels=labels), of_markers(skin)
    assert (found.speed, found.cadence) == pytest.approx((wanted.speed, wanted.cadence), rel=0.01)
    if "KNE" in kept:
        assert np.std(found.left.curves["knee_flexion"].mean - wanted.left.curves["knee_flexion"].mean) < 1.5
    else:
        assert found.gps is None
        assert {"gps", "left.curves.knee_flexion"} <= set(results(found)["unavailable"])


def test_an_elbow_with_a_knees_label_is_not_taken_for_one(skin):
    labels = tuple({"LELB": "LLE"}.get(label, label) for label in skin.labels)
    assert_alike(of_markers(skin, labels=labels[::-1], positions=skin.positions[:, ::-1]), of_markers(skin))


def test_labels_of_the_common_sets_are_known():
    wanted = {
        ("asis", 0): ["LASI", "L.ASIS", "L_IAS", "Ana:LASI", "Skeleton_001_LASI", "ASIS_L", "L.ASIS_study"],
        ("heel", 1): ["RHEE", "R_FCC", "R.Heel", "RCAL", "right_heel", "HeelRight", "r_calc"],
        ("knee_inner", 0): ["LKNM", "L_FME", "L.Knee.Medial", "LMEK"],
        ("elbow_outer", 0): ["LEP", "LELB"],
        ("knee_outer", 0): ["LLEP", "LKNE"],
    }
    for site, labels in wanted.items():
        assert [site_of(label)[:2] for label in labels] == [site] * len(labels)
    assert [site_of(label) for label in ("HEEL", "LKneeAngles", "*12", "", "C7")] == [None] * 5
    assert subjects(["a:LHEE", "cane:TIP", "b:LHEE", "a:RHEE"]) == {"a": [0, 3], "b": [2]}


def test_starts_turns_and_stops_are_left_out(tmp_path):
    scene = walkon.Scene(1)
    scene.add_person("ana").do(
        '<locomotion id="a" target="0 0 7"/><locomotion id="b" target="1 0 0" start="a:end + 1"/>'
    )
    scene.run().save(tmp_path / "a.glb")
    found = analyse_file(tmp_path / "a.glb")
    assert found.strides_left_out >= 4
    assert len(found.left.strides) >= 4
    assert found.speed == pytest.approx(1.24, rel=0.04)
    assert found.measures["stride_length"].cv < 5


def test_someone_who_glides_has_only_a_speed_and_someone_who_stands_has_none(skin):
    still = np.repeat(skin.positions[:1], 120, axis=0)
    found = of_markers(skin, positions=still + np.outer(np.arange(120) / skin.fps, (800, 0, 0))[:, None])
    assert (found.speed, found.cadence) == (pytest.approx(0.8), None)
    assert results(found)["unavailable"]["cadence"] == "no whole stride was found"
    with pytest.raises(InputError, match="no whole stride"):
        of_markers(skin, positions=still)


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize("walker", ["01", "07"])
def test_shuffling_is_measured_with_or_without_the_files_events(corpus, walker, marked):
    with (corpus / "gait/spatiotemporal.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["group"].startswith(f"pd{walker}")]
    markers = read_c3d(corpus / f"gait/files/parkinson_{walker}_off.c3d")
    assert len(markers.events) > 20
    found = of_markers(markers, events=markers.events if marked else ())
    assert found.cadence == pytest.approx(np.mean([float(row["cadence_steps_min"]) for row in rows]), rel=0.05)
    assert found.speed == pytest.approx(np.mean([float(row["speed_m_s"]) for row in rows]), rel=0.1)
    for name in SAGITTAL:
        curve = measured_curve(corpus / "gait/pathological/parkinson_two_walkers.csv", f"pd{walker}_off_L", name)
        assert np.std(found.left.curves[name].mean - curve) < 2.5, name


@pytest.mark.parametrize(("name", "speed"), [("slow_lower_body", 0.48), ("with_arms", 0.70)])
def test_a_real_treadmills_speed_is_found(corpus, name, speed):
    found = analyse_file(corpus / f"gait/files/healthy_treadmill_{name}.c3d")
    assert (found.treadmill, found.speed) == (True, pytest.approx(speed, rel=0.03))
    assert found.gps < 7.5


def test_markers_agree_with_opensims_angles_for_the_same_walk(corpus):
    markers, angles = (analyse_file(corpus / f"gait/files/subject01_walk1{end}") for end in (".trc", "_ik.mot"))
    assert (markers.speed, markers.cadence) == pytest.approx((angles.speed, angles.cadence), rel=0.03)
    for name in SAGITTAL:
        assert np.std(markers.left.curves[name].mean - angles.left.curves[name].mean) < 4, name
    # The feet land where the markers say only if the pelvis's list and the hips' adduction have the right signs.
    assert markers.measures["step_width"].mean == pytest.approx(angles.measures["step_width"].mean, abs=0.015)
    for name in ("pelvis_rotation", "trunk_rotation", "trunk_side_lean"):
        for one, other in ((markers.left, angles.left), (markers.right, angles.right)):
            assert np.corrcoef(one.curves[name].mean, other.curves[name].mean)[0, 1] > 0.5, name


def test_one_cycle_with_no_size_or_time_gives_curves_only(corpus):
    found = analyse_file(corpus / "gait/files/crouch1.mot")
    assert (found.speed, found.cadence, found.running) == (None, None, False)
    for name in SAGITTAL:
        curve = measured_curve(corpus / "gait/pathological/crouch_opensim.csv", "crouch1", name)
        assert np.std(found.right.curves[name].mean - curve) < 3, name


def test_the_bands_match_a_laboratory_that_they_never_saw(corpus):
    bands = normal_bands(0.409)
    for name in SAGITTAL:
        curve = measured_curve(corpus / "gait/normative/bovi2011.csv", "adult_free", name)
        assert np.std(bands[name].mean - curve) < 3.5, name
