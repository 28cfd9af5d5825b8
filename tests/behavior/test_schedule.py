import subprocess
import sys

import pytest

from walkon.behavior.reader import load_script, read_script
from walkon.behavior.schedule import Phase, Timing, solve
from walkon.behavior.script import SyncRef

HOLD = Phase(0, 0, give=100)
STROKE = Phase(0.05, 0.15, 0.4, give=0.3)
TIMINGS = {
    "gesture": Timing(
        ("start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end"),
        (Phase(0.1, 0.5, 1.5), HOLD, STROKE, STROKE, HOLD, Phase(0.2, 0.7, 1.5)),
    ),
    "gaze": Timing(("start", "ready", "relax", "end"), (Phase(0.1, 0.5, 1), Phase(0, 1, give=100), Phase(0.1, 0.5, 1))),
    "locomotion": Timing(("start", "end"), (Phase(3, 4, 8),)),
    "speech": Timing(("start", "word", "end"), (Phase(0.2, 0.2, 0.2), Phase(1, 1, 1))),
}
TIMINGS["head"] = TIMINGS["gesture"]


def schedule(text, **options):
    (block,) = read_script(text)
    return solve(block, {each.id: TIMINGS[each.kind] for each in block.behaviors if each.kind in TIMINGS}, **options)


def span(result, name):
    return result.times[name]["start"], result.times[name]["end"]


def reported(result):
    return [(problem.type, problem.behavior) for problem in result.problems]


def constraint(kind, *points, ref=None):
    syncs = "".join(f'<sync ref="{point}"/>' for point in points)
    return f"<constraint><{kind} {f'ref={ref!r}' if ref else ''}>{syncs}</{kind}></constraint>"


def test_a_free_behaviour_starts_at_once_with_its_natural_lengths():
    result = schedule('<gesture id="g"/><gaze id="busy" start="1" end="1.5"/>')
    assert list(result.times["g"].values()) == [0, 0.5, 0.5, 0.65, 0.8, 0.8, 1.5]
    assert not result.problems
    assert not result.failed


def test_speech_is_delayed_to_make_room_for_a_preparation():
    result = schedule('<gesture id="g" stroke="s:word"/><speech id="s"/>')
    assert span(result, "g") == (0, 1.5)
    assert result.times["s"] == {"start": 0.45, "word": 0.65, "end": 1.65}


def test_slack_goes_into_the_holds():
    times = schedule('<gaze id="g" start="1" end="10"/>').times["g"]
    assert list(times.values()) == pytest.approx([1, 1.5, 9.5, 10], abs=0.07)


def test_a_lone_end_starts_the_behaviour_late():
    assert span(schedule('<gesture id="g" end="5"/>'), "g") == (3.5, 5)


def test_an_early_stroke_squeezes_only_what_precedes_it():
    times = schedule('<gesture id="g" stroke="0.2"/>').times["g"]
    assert (times["start"], times["stroke"], times["end"]) == (0, 0.2, 1.05)
    assert 0.1 <= times["ready"] <= 0.15


@pytest.mark.parametrize(
    ("kind", "reference", "expected"),
    [("before", "b:start", (0, 1.5)), ("after", "b:end", (0.5, 0)), ("before", "b:end", (0, 0))],
)
def test_before_and_after_delay_whichever_must_come_later(kind, reference, expected):
    result = schedule('<gaze id="a"/><gaze id="b"/>' + constraint(kind, "a:ready+1", ref=reference))
    assert (result.times["a"]["start"], result.times["b"]["start"]) == expected


def test_a_behaviour_tied_to_the_end_of_the_block_hurries_nothing():
    result = schedule('<gaze id="g" start="0" end="bml:end"/><locomotion id="w"/><head id="h" end="bml:end-1"/>')
    assert [span(result, name) for name in "gwh"] == [(0, 4), (0, 4), (1.5, 3)]


def test_the_block_ends_early_if_a_behaviour_tied_to_its_end_must():
    result = schedule('<speech id="s" start="2" end="bml:end"/><locomotion id="w"/>')
    assert [span(result, name) for name in "sw"] == [(2, 3.2), (0, 3.2)]


def test_nothing_starts_at_the_end_of_its_own_block():
    result = schedule('<head id="h" start="bml:end"/><gaze id="g"/>')
    assert reported(result) == [("IMPOSSIBLE_TO_SCHEDULE", "h")]


def test_a_conflict_drops_the_behaviour_that_refers_and_names_the_numbers():
    result = schedule('<gaze id="a" start="b:end" end="2"/>\n<gaze id="b" start="1" end="3"/>')
    assert list(result.times) == ["b"]
    (problem,) = result.problems
    assert (problem.type, problem.behavior, problem.line) == ("IMPOSSIBLE_TO_SCHEDULE", "a", 1)
    for fact in ("1.2 s", "b:end = 3", "a:start = b:end", "at least 0.2 s", "a:end = 2"):
        assert fact in problem.message
    assert not result.failed


def test_one_behaviour_is_dropped_rather_than_the_three_it_conflicts_with():
    others = "".join(f'<gaze id="{name}" start="5"/>' for name in "bcd")
    together = constraint("synchronize", "a:start", "b:start", "c:start", "d:start")
    assert list(schedule(f'<gaze id="a" start="0"/>{others}{together}').times) == ["b", "c", "d"]


def test_what_is_required_wins_and_its_loss_fails_the_block():
    result = schedule('<required><gaze id="a" start="b:end" end="2"/></required><gaze id="b" start="1" end="3"/>')
    assert (list(result.times), result.failed) == (["a"], False)
    assert schedule('<required><gaze start="2" end="1"/></required>').failed
    assert schedule("<required><face/></required>").failed
    assert schedule('<required><gaze start="1,5"/></required>').failed
    assert schedule(
        f"<gaze id='g'/><face id='f'/><required>{constraint('synchronize', 'g:end', 'f:end')}</required>"
    ).failed


def test_an_optional_constraint_gives_way_to_a_required_behaviour():
    result = schedule('<required><gaze id="g" start="5"/></required>' + constraint("before", "g:end", ref="2"))
    assert (span(result, "g"), result.failed) == ((5, 7), False)
    assert reported(result) == [("IMPOSSIBLE_TO_SCHEDULE", None)]


def test_references_to_what_is_not_performed_are_ignored_with_one_problem():
    result = schedule('<face id="f"/><gaze id="g" start="f:start+1" end="f:end"/>')
    assert span(result, "g") == (0, 2)
    assert reported(result) == [("BEHAVIOR_TYPE_NOT_SUPPORTED", "g")]


def test_the_rest_of_a_synchronize_holds_without_a_missing_member():
    text = '<face id="a"/><gaze id="b" start="2"/><gaze id="c"/>'
    assert span(schedule(text + constraint("synchronize", "a:start", "b:start", "c:start")), "c") == (2, 4)


@pytest.mark.parametrize(("reference", "hint"), [("wlak:end", "'walk'"), ("walk:ends", "'end'")])
def test_a_mistyped_reference_gets_a_suggestion(reference, hint):
    result = schedule(f'<locomotion id="walk"/><gaze id="g" start="{reference}"/>')
    assert reported(result) == [("IMPOSSIBLE_TO_SCHEDULE", "g")]
    assert f"Did you mean {hint}?" in result.problems[0].message


def test_other_blocks_are_asked_for_their_times():
    known = {SyncRef("s", "word", block="bml1"): 2.0, SyncRef(None, "end", block="bml1"): 6.0}
    result = schedule('<gaze id="g" start="bml1:s:word+1" end="bml1:end"/>', elsewhere=known.get)
    assert (span(result, "g"), result.problems) == ((3, 6), ())


def test_a_walk_that_overruns_delays_what_waits_for_it():
    text = '<locomotion id="w"/><gaze id="g" start="w:end"/>'
    result = schedule(text, pinned={("w", "start"): 0, ("w", "end"): 11}, now=11)
    assert (span(result, "w"), span(result, "g"), result.problems) == ((0, 11), (11, 13), ())
    assert span(schedule(text, pinned={("w", "start"): 0}, now=9), "g") == (9, 11)


def test_a_behaviour_under_way_is_kept_when_its_deadline_has_passed():
    result = schedule('<locomotion id="w" end="5"/>', pinned={("w", "start"): 0}, now=6)
    assert span(result, "w") == (0, 6)
    assert reported(result) == [("IMPOSSIBLE_TO_SCHEDULE", "w")]


@pytest.mark.parametrize(("last", "seconds"), [("", 1500), ('end="600"', 600)])
def test_a_thousand_chained_behaviours_share_the_time_equally(last, seconds):
    chain = "".join(f'<head id="h{n}" end="h{n + 1}:start"/>' for n in range(999))
    result = schedule(f'{chain}<head id="h999" {last}/>')
    assert [result.times[f"h{n}"]["end"] for n in range(1000)] == pytest.approx(
        [seconds * n / 1000 for n in range(1, 1001)]
    )


def test_a_small_block_needs_neither_scipy_nor_numba():
    program = """
import sys
from walkon.behavior.reader import read_script
from walkon.behavior.schedule import Phase, Timing, solve
(block,) = read_script('<wait id="w" start="1" end="9"/>')
assert solve(block, {"w": Timing(("start", "x", "end"), (Phase(0, 1), Phase(0, 1)))}).times["w"]["x"] == 5
assert not {"scipy", "numba"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    ("name", "starts"),
    [
        ("testoffsetchain", {"h1": 4, "h2": 6, "h3": 8, "h4": 10}),
        ("testoffsetchainreversed", {"h1": 4, "h2": 6, "h3": 8, "h4": 10}),
        ("testnod_offset", {"nod1": 0, "nod2": 2}),
        ("testoffset3", {"g1": 4, "g2": 3, "gaze1": 1}),
    ],
)
def test_the_reference_parsers_files_get_the_times_they_state(corpus, name, starts):
    (block,) = load_script(corpus / "bml" / "openbmlparser" / f"{name}.xml")
    result = solve(block, {each.id: TIMINGS[each.kind] for each in block.behaviors})
    assert {each: result.times[each]["start"] for each in starts} == starts
