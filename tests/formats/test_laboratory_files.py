"""The readers of walks. A damaged file gives results or an InputError, and nothing else."""

import json
import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from walkon.cli.measured import analyse_file
from walkon.errors import InputError
from walkon.formats.c3d import MOST_EVENTS, read_c3d, write_markers
from walkon.formats.gait_csv import read_gait_csv
from walkon.formats.mot import read_mot
from walkon.formats.trc import read_trc
from walkon.gait.lab.results import results
from walkon.motion.capture import FootEvent, Markers
from walkon.render.report import report_html
from walkon.scene.walks import straight_walk

WORDS = [b"", b"nan", b"1e999", b"-1", b"0", b"9e8", b"\t", b"\n", b",", b'"', b"}", b"x", b"time", b"\xff"]


def trc_text(labels, positions, fps, delimiter="\t"):
    head = [["PathFileType", "4"], ["DataRate", "Units"], [fps, "mm"], ["Frame#", "Time"], ["", "", "X1", "Y1", "Z1"]]
    head[3] += [cell for label in labels for cell in (label, "", "")]
    rows = [[n + 1, f"{n / fps:.2f}", *(f"{x:.3f}" for x in row.ravel())] for n, row in enumerate(positions)]
    return "\n".join(delimiter.join(map(str, row)) for row in head + rows).replace("nan", "")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    straight_walk(None, 3, 0).run(fps=20).save(*(folder / f"a.{end}" for end in ("glb", "bvh", "mot", "c3d")))
    markers = read_c3d(folder / "a.c3d")
    (folder / "a.trc").write_text(trc_text(markers.labels, markers.positions, 20))
    rows = (f"a,{name},{at},{at % 30},1" for name in ("hip_flexion", "knee_flexion") for at in range(0, 101, 10))
    (folder / "a.csv").write_text("\n".join(["group,variable,percent,mean,sd", *rows]))
    return folder


def survives(path, data):
    path.write_bytes(data)
    try:
        analysis = analyse_file(path)
    except InputError as error:
        return error.source == str(path)
    return json.dumps(results(analysis), allow_nan=False) and "nan" not in report_html(analysis, "a")


@pytest.mark.parametrize("suffix", ["trc", "mot", "bvh", "csv", "glb"])
@settings(max_examples=40)
@given(edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(WORDS)), max_size=4))
def test_damage_is_survived(folder, suffix, edits):
    data = (folder / f"a.{suffix}").read_bytes()
    for share, count, word in edits:
        at = int(share**4 * len(data))  # Most of them land in the header.
        data = data[:at] + (word.ljust(count)[:count] if suffix == "glb" else word) + data[at + count :]
    assert survives(folder / f"b.{suffix}", data)


def test_a_damaged_c3d_is_survived(folder, monkeypatch):
    monkeypatch.setattr("walkon.formats.c3d._SECONDS_TO_READ", 2)
    whole, random = (folder / "a.c3d").read_bytes(), np.random.default_rng(0)
    for _ in range(4):
        data = np.frombuffer(whole, np.uint8).copy()
        data[random.integers(2, 2000, 12)] = random.integers(0, 256, 12)
        assert survives(folder / "b.c3d", data.tobytes())
    for data, cause in ((whole[:6000], "cut short"), (b"text" * 500, "no C3D"), (struct.pack("<2B", 2, 80), "no C3D")):
        (folder / "b.c3d").write_bytes(data)
        with pytest.raises(InputError, match=cause):
            read_c3d(folder / "b.c3d")


@given(st.integers(0, 99), st.sampled_from("\t,;"), st.sampled_from([30, 120, 240]), st.booleans())
def test_a_trc_keeps_its_numbers_gaps_and_rate(folder, seed, delimiter, fps, comma):
    random = np.random.default_rng(seed)
    positions = random.normal(0, 900, (9, 3, 3)).round(3)
    positions[random.random((9, 3)) < 0.3] = np.nan
    text = trc_text(["L Heel", "", "L Heel"], positions, fps, delimiter)
    (folder / "b.trc").write_text(text.replace(".", ",") if comma and delimiter != "," else text)
    found = read_trc(folder / "b.trc")
    assert (found.labels, found.fps) == (("L Heel", "", "L Heel"), pytest.approx(fps))
    np.testing.assert_allclose(found.positions, positions)


def test_states_in_radians_with_a_positive_knee_give_the_same_walk(folder):
    found = read_mot(folder / "a.mot")
    scales = {name: 1 if name[:-1] == "pelvis_t" else np.radians(-1 if "knee" in name else 1) for name in found.columns}
    rows = np.column_stack([np.arange(61) / 20 + 5, *(found.columns[name] * by for name, by in scales.items())])
    header = "inDegrees=no\nendheader\ntime\t" + "\t".join(f"/jointset/j/{name}/value" for name in scales)
    np.savetxt(folder / "b.sto", rows[[0, *range(61)]], header=header, comments="")
    theirs, ours = analyse_file(folder / "b.sto"), analyse_file(folder / "a.mot")
    assert theirs.speed == pytest.approx(ours.speed, rel=0.02)
    peaks = [each.measures["peak_swing_knee_flexion"].mean for each in (theirs, ours)]
    assert peaks[0] == pytest.approx(peaks[1], abs=0.5)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("b.mot", "endheader\ntime\tfx\n0\t1\n1\t2", "no leg's joint angles"),
        ("b.mot", "time a\n0 1\n1 two", r"b.mot:3: 'two' is not a number"),
        ("b.mot", "time a\n1 1\n0 2", "b.mot:3: the time is missing, or runs backward"),
        ("b.trc", trc_text(["M1"], np.ones((9, 1, 3)), 60), "The labels begin: M1"),
        ("b.trc", trc_text(["LASI"], np.ones((9, 1, 3)), 2), "2 frames a second"),
        ("b.csv", "variable,percent,mean\nknee_flexion,0,1\nknee_flexion,1,2", "must cover the cycle"),
        ("b.bvh", "ROOT Hips\n{\nCHANNELS 1 Xrotation\n}\nMOTION\nFrames: 1\nFrame Time: 0.1\n1\n", "no person's walk"),
        ("b.docx", "", "in these files"),
    ],
)
def test_what_cannot_be_measured_is_named(folder, name, text, message):
    (folder / name).write_text(text)
    with pytest.raises(InputError, match=message):
        analyse_file(folder / name)


def test_a_table_of_curves_may_have_a_title_and_decimal_commas(folder):
    (folder / "b.csv").write_text(
        "My curves\n\nMean;Group;Percent;Variable\n1,5;a;50 %;Knee flexion\n2;a;0;knee_flexion"
    )
    np.testing.assert_array_equal(read_gait_csv(folder / "b.csv").groups["a"]["knee_flexion"][:2], [[0, 50], [2, 1.5]])


def test_a_c3d_keeps_late_events_and_states_its_limits(folder):
    events = tuple(FootEvent(n / 2, n % 2, n % 4 < 2) for n in range(300))
    write_markers(Markers(10, ("LHEE",), np.ones((1500, 1, 3)), "mm", events), folder / "b.c3d")
    assert read_c3d(folder / "b.c3d").events == events[:MOST_EVENTS]
    with pytest.raises(InputError, match="32,767 frames"):
        write_markers(Markers(10, ("LHEE",), np.ones((40_000, 1, 3)), "mm"), folder / "b.c3d")
