import json
import re
from pathlib import Path

import pytest

from walkon.cli.main import main

TWO = """walkon: 1
seconds: 6
people:
  - {id: ana, script: '<locomotion target="0 0 20"/>'}
  - {id: rui, at: [2, 0], body: {age: 90}, script: '<locomotion target="2 0 20"/>'}
"""


def test_the_results_are_one_document_and_the_report_stands_alone(walkon):
    assert walkon("walk -o <i>&.c3d --speed 1 --seconds 5").status == 0
    result = walkon("gait <i>&.c3d --json -o report.html -o out/a.json")
    document = json.loads(result.out)
    assert document == json.loads(Path("out/a.json").read_text())
    assert (document["format"], document["speed"]) == (1, pytest.approx(1, rel=0.02))
    assert document["cadence"] * document["stride_length"] / 120 == pytest.approx(document["speed"], rel=1e-3)
    assert (document["energy"]["estimate"], document["unavailable"]) == (True, {})
    page = Path("report.html").read_text(encoding="utf-8")
    assert "&lt;i&gt;&amp;.c3d" in page
    assert not re.search(r"<i>|<script|src=|href=|url\(|@import", page)
    assert page.count('role="img" aria-label=') == 19
    assert re.search(r"Speed +(0.99|1.00|1.01) m/s", walkon("gait <i>&.c3d").out)


def test_one_of_several_people_is_picked_by_name(walkon):
    walkon("run two.yaml -o two.glb", {"two.yaml": TWO})
    assert "pick one with --person. Choose from: ana, rui" in walkon("gait two.glb").errors[0]
    assert "Did you mean 'rui'?" in walkon("gait two.glb --person ruy").errors[0]
    ana, rui = (json.loads(walkon(f"gait two.glb --person {name} --json").out) for name in ("ana", "rui"))
    assert rui["person"] == "rui"
    assert rui["speed"] < 0.85 * ana["speed"]
    assert "holds one person" in walkon("run two.yaml -o two.mot").errors[0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gait no.c3d -o r.html", "no such file"),
        ("gait a.trc -o r.html", "no TRC file"),
        ("gait a.trc -o r.pdf", ".html"),
        ("gait a.trc -o a.trc/r.html", "is not a folder"),
        ("gait a.trc -o C:\\r.html", "a path of Windows"),
    ],
)
def test_bad_input_writes_nothing(walkon, line, message):
    result = walkon(line, {"a.trc": "hello"})
    assert (result.status, result.out, len(result.errors)) == (2, "", 1)
    assert message in result.errors[0]
    assert [path.name for path in Path().iterdir()] == ["a.trc"]


def test_mean_curves_give_nulls_with_reasons(corpus, capsys):
    table = corpus / "gait/pathological/cerebral_palsy_one_child.csv"
    assert main(["gait", str(table), "--group", "child", "--json"]) == 0
    document = json.loads(capsys.readouterr().out)
    assert (document["speed"], document["unavailable"]["speed"]) == (None, "the file holds only mean curves")
    assert [round(min(document[side]["curves"]["knee_flexion"]["mean"])) for side in ("left", "right")] == [48, 37]


def test_a_foot_that_lands_twice_makes_no_short_strides(walkon, corpus):
    found = json.loads(walkon(f"gait {corpus}/gait/files/healthy_treadmill_with_arms.c3d --json").out)
    landings = [event["t"] for event in found["events"] if (event["side"], event["event"]) == ("right", "foot_strike")]
    assert landings[1:4] == pytest.approx([1.98, 2.44, 3.03], abs=0.02)
    assert [stride["start"] for stride in found["right"]["strides"][:2]] == [landings[0], landings[3]]
    assert found["strides_left_out"] == 2
