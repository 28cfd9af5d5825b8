"""Whole studies, from a file to their results."""

import json

import numpy as np
import pytest

from measuring.studies import CHAIR_USER, HALL, SHOP, floor, outcomes, results_of, written
from walkon import InputError
from walkon.studies.file import read_study
from walkon.world.crowd.simulation import simulate

AIDS = ("cane", "crutches", "walker", "rollator", "wheelchair", "power-chair", "white-cane", "ankle-brace")
EVERY_AID = [{"id": "none"}, *({"id": aid, "aid": aid} for aid in AIDS)]
CHAIRS = {"wheelchair", "power-chair"}
FRAMES = {"walker", "rollator"}
ROOM, WALL = floor("room", 0, 0, 20, 6), {"id": "wall", "from": [10, 0], "to": [10, 6]}


def door(width, name="door", z=3):
    return {"id": name, "wall": "wall", "at": [10, z], "width": width}


def rise(level, **more):
    return {"floors": [floor("low", 0, 0, 12, 6), floor("high", 12, 0, 20, 6, level)], **more}


def across(place, people=CHAIR_USER, start=(1, 3), goal=(18, 3), **more):
    return {"place": place, "journeys": [{"id": "j", "from": start, "to": goal}], "people": people, **more}


def kinds(adaptation):
    return sorted(change.kind for change in adaptation.changes)


def test_a_step_and_a_door_are_both_reported_and_only_help_together(tmp_path):
    results = json.loads(results_of(tmp_path, SHOP).to_json())
    (row,), (best,) = results["journeys"], results["adaptations"]
    assert (row["journey"], row["person"], row["verdict"]) == ("shopping", "rui", "blocked")
    assert (row["seconds"], row["metres"], row["avoided"]) == (None, None, [])
    found = [(each["kind"], each["element"], each["measured"]) for each in row["barriers"]]
    assert found == [("step", "shop", 0.15), ("width", "entrance", 0.65)]
    assert all({"at", "required", "rule"} <= each.keys() for each in row["barriers"])
    ramp, widening = best["changes"]
    assert (ramp["dimensions"]["length"], widening["dimensions"]["width"]) == (1.8, 0.9)
    assert [(each["before"], each["after"]) for each in best["verdicts"]] == [("blocked", "passes")]
    assert best["cost"] == ramp["cost"] + widening["cost"]


CORNER = {"floors": [{"id": "hall", "outline": [[0, 0], [6, 0], [6, 6], [5.15, 6], [5.15, 0.85], [0, 0.85]]}]}
STEEP = {"id": "steep", "from": [10, 0, 3], "to": [12, 0.5, 3], "width": 1.5}
FLIGHT = {"id": "flight", "from": [7, 0, 1], "to": [12, 3, 1], "width": 1.2, "steps": 18}
STOREYS = {"floors": [ROOM, floor("upper", 12, 0, 20, 6, 3)], "stairs": [FLIGHT]}
BELL = {"id": "bell", "at": [9.8, 3.8], "height": 1.7, "operates": "door"}


@pytest.mark.parametrize(
    ("kind", "place", "ends", "stopped", "change"),
    [
        ("width", {"floors": [ROOM], "walls": [WALL], "doors": [door(0.6)]}, (), CHAIRS | FRAMES, "widen-door"),
        ("step", rise(0.18), (), CHAIRS | FRAMES, "ramp"),
        ("step", rise(0.04), (), {"wheelchair"}, "ramp"),
        ("slope", rise(0.5, ramps=[STEEP]), (), CHAIRS | FRAMES, "ramp"),
        ("stairs", STOREYS, ([1, 3], [18, 3, 3]), CHAIRS | FRAMES, "lift"),
        ("turning", CORNER, ([1, 0.425], [5.575, 5]), CHAIRS | {"rollator"}, "widen-passage"),
        (
            "reach",
            {"floors": [ROOM], "walls": [WALL], "doors": [door(1)], "controls": [BELL]},
            (),
            CHAIRS,
            "lower-control",
        ),
        ("distance", {"floors": [floor("mall", 0, 0, 160, 4)]}, ([1, 2], [159, 2]), {"walker"}, "seat"),
    ],
)
def test_each_kind_of_barrier_stops_whom_it_should_and_has_its_change(tmp_path, kind, place, ends, stopped, change):
    results = results_of(tmp_path, across(place, EVERY_AID, *ends))
    rows = [row for row in results.journeys if row.verdict in ("blocked", "needs-help")]
    assert {row.person for row in rows} == stopped
    assert {row.barriers[0].kind for row in rows} == {kind}
    assert kinds(results.adaptations[0]) == [change]
    assert {row.verdict for row in results.adaptations[0].rows} == {"passes"}


def test_a_wall_with_no_door_is_not_walked_round_unless_there_is_open_ground(tmp_path):
    place = {"floors": [ROOM], "walls": [WALL]}
    results = results_of(tmp_path, across(place))
    assert outcomes(results) == {"rui": "blocked"}
    assert ([each.kind for each in results.unfitted], results.adaptations) == (["gap"], ())
    assert outcomes(results_of(tmp_path, across(place | {"open_ground": True}))) == {"rui": "passes"}
    assert outcomes(results_of(tmp_path, across(place, start=[-3, 3]))) == {"rui": "passes"}


def test_the_two_verdicts_are_separate_and_a_code_asks_for_only_one_route(tmp_path):
    place = {"floors": [ROOM], "walls": [WALL], "doors": [door(0.76)]}
    results = results_of(tmp_path, across(place))
    assert (results.journeys[0].verdict, results.served[0].code_verdict) == ("passes", "fails")
    place["doors"] = [door(0.5, "slit"), door(1.2, z=5)]
    results = results_of(tmp_path, across(place, [{"id": "ana"}]))
    assert (results.journeys[0].code_verdict, results.served[0].code_verdict) == ("fails", "meets")
    assert [each.element for each in results_of(tmp_path, across(place)).journeys[0].avoided] == ["slit"]


@pytest.mark.parametrize(
    ("code", "length"), [("ada", 3.6), ("din-18040-1", 5.0), ("iso-21542", 3.6), ("dl-163-2006", 3.75)]
)
def test_a_new_ramp_meets_the_chosen_code(tmp_path, code, length):
    best = results_of(tmp_path, across(rise(0.3), code=code)).adaptations[0]
    assert (best.changes[0].dimensions["length"], best.rows[0].code_verdict) == (length, "meets")


def test_costs_shares_and_a_budget_decide_the_ranking(tmp_path):
    place = {"floors": [floor("room", 0, 0, 12, 6), floor("dais", 12, 0, 20, 6, 0.15)]}
    place |= {"walls": [{"id": "wall", "from": [4, 0], "to": [4, 6]}], "doors": [door(0.6) | {"at": [4, 3]}]}

    def ranked(weight=1, **adaptations):
        journeys = [{"from": [7, 3], "to": [1, 3]}, {"from": [7, 3], "to": [18, 3], "weight": weight}]
        study = {"place": place, "journeys": journeys, "people": CHAIR_USER, "adaptations": adaptations}
        return [kinds(each) for each in results_of(tmp_path, study).adaptations]

    assert ranked() == [["ramp"], ["widen-door"]]
    assert ranked(costs={"ramp": 5000}) == ranked(weight=0.5) == [["widen-door"], ["ramp"]]
    assert ranked(budget=2000) == [["ramp"]]
    assert ranked(budget=2000, sizes={"ramp_slope": 0.05}) == []


def test_what_is_unknown_goes_on_the_survey_list_and_gets_no_change(tmp_path):
    results = results_of(tmp_path, across({"floors": [ROOM], "walls": [WALL], "doors": [door("unknown")]}))
    assert (outcomes(results), results.adaptations) == ({"rui": "unknown"}, ())
    assert [(each.kind, each.element, each.required) for each in results.survey] == [("width", "door", 0.7)]


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    return results_of(tmp_path_factory.mktemp("hall"), HALL)


def test_a_crowd_delays_people_and_a_wider_door_less(hall):
    delays = [[row.crowd for row in each.journeys] for each in (hall, *hall.variants)]
    assert {(each.seeds, each.stalls) for own in delays for each in own} == {(2, 0)}
    narrow, wide = (sum(each.delay_median for each in own) for own in delays)
    assert narrow > wide + 5.0
    assert delays[0][0].lift_wait_95 == 0.0 < delays[0][1].lift_wait_95
    ground = hall.density[0]
    row, column = divmod(ground.values.argmax(), ground.values.shape[1])
    assert (ground.corner[0] + column, ground.corner[1] + row) == pytest.approx((4, 3.5), abs=2.0)  # before the door


def test_with_lifts_off_a_wheelchair_user_needs_a_refuge_upstairs(hall):
    leaving, (ground, upper) = hall.evacuation, (each.id for each in hall.site.storeys)
    assert outcomes(hall) == {"ana": "passes", "rui": "passes"}
    assert {(each.storey, each.person) for each in leaving.escapes if each.verdict != "passes"} == {(upper, "rui")}
    assert {each.storey for each in leaving.escapes} == {ground, upper}
    assert [(each.storey, each.people) for each in leaving.refuges] == [(upper, ("rui",))]
    # No door passes more than two people a second for each metre.
    assert 40 / (2.0 * 0.9) < leaving.seconds_median <= leaving.seconds_95 < 120.0
    assert hall.variants[0].evacuation.seconds_median < leaving.seconds_median


@pytest.mark.parametrize("section", ["crowding", "evacuation"])
def test_the_groups_of_a_study_arrive_together(tmp_path, monkeypatch, section):
    def spreads(**groups):
        population = {"kinds": [{"id": "any", "speed": [0.5, 1.5]}], **groups}
        crowd = {"crowd": {"count": 12, "population": population}}
        leaving = {"evacuation": {"occupants": 12, "to": [1, 3], "population": population}}
        results_of(tmp_path, across({"floors": [ROOM]}, seeds=1, **(crowd if section == "crowding" else leaving)))
        return np.ptp(seen[-1].arrival.reshape(4, 3), axis=1)

    seen = []
    monkeypatch.setattr(
        f"walkon.studies.{section}.simulate", lambda *a, **k: seen.append(simulate(*a, **k)) or seen[-1]
    )
    assert spreads(groups={3: 1}).max() < 5 < 10 < spreads().max()


def test_a_stall_is_the_tools_failure_and_no_verdict(tmp_path, monkeypatch):
    monkeypatch.setattr("walkon.world.crowd.simulation._PATIENCE", -1.0)
    results = results_of(tmp_path, across({"floors": [ROOM]}, crowd=1, seeds=2))
    (row,), (failure,) = results.journeys, results.failures
    assert (row.verdict, row.crowd.stalls, row.crowd.delay_median) == ("passes", 2, None)
    assert "failure of walkon" in failure


def test_a_sample_of_a_population_gives_the_share_served(tmp_path):
    mix = {"kinds": [{"id": "on foot", "share": 3}, {"id": "chair", "aid": "wheelchair"}]}
    results = results_of(tmp_path, across(rise(0.15), [], population={"draw": mix, "count": 12}, adaptations=False))
    walking = sum(each.id.startswith("on foot") for each in results.people)
    assert 0 < walking < 12
    assert results.served[0].share == pytest.approx(walking / 12)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"journeys": [{"id": "a", "from": [1, 2], "to": [2, 2]}] * 2}, "'a' is already the id"),
        ({"journeys": [{"from": [1, 2]}]}, "'to' is missing"),
        ({"people": [{"id": "a", "aid": "wheelchar"}]}, "Did you mean 'wheelchair'"),
        ({"crowd": {"count": 5001}}, "from 0 to 5000"),
        ({"crowd": {"count": 5000}, "seeds": 200}, "draws 1000000 people"),
        ({"crowd": {"count": 5, "from": [1, 2]}}, "both `from` and `to`"),
        ({"crowd": {"count": 5, "population": [1]}}, "crowd.population: it must be"),
        ({"population": "desing"}, "Did you mean 'design'"),
        ({"evacuation": True}, "no exit"),
        ({"code": "adda"}, "Did you mean 'ada'"),
        ({"adaptations": {"costs": {"lift": -1}}}, "adaptations.costs.lift"),
        ({"variants": [{"id": "v", "remove": ["entrnce"]}]}, "Did you mean 'entrance'"),
        ({"place": None}, "place: it is empty"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, changes, words):
    with pytest.raises(InputError, match=words) as caught:
        read_study(written(tmp_path, SHOP | changes))
    assert caught.value.line > 1


def test_the_digest_follows_what_is_asked_and_not_the_files_name(tmp_path):
    same = [read_study(written(tmp_path, SHOP, name)).digest() for name in ("a.yaml", "b.yaml")]
    others = [{"seed": 1}, {"code": "none"}, {"crowd": 2}, {"adaptations": {"costs": {"ramp": 1}}}]
    others += [{"adaptations": {"sizes": {"car_width": 1.1}}}, {"people": [{"id": "rui", "aid": "cane"}]}]
    assert len({*same, *(read_study(written(tmp_path, SHOP | each)).digest() for each in others)}) == 1 + len(others)


@pytest.mark.parametrize(
    ("name", "start", "goal", "shunned", "metres"),
    [
        ("berlin_neukoelln", 9318634605, 8122152413, {8122152400, 8122213922}, 325),
        ("seattle_northgate", 9687585572, 9687585559, {1054161102, 1054161104, 9687585561, 9687585562}, 376),
        ("darmstadt_hbf", 5229102922, 4705920733, {540724961}, 120),
    ],
)
def test_real_streets_list_the_kerbs_and_flights_avoided(corpus, tmp_path, name, start, goal, shunned, metres):
    place = str(corpus / "places" / "osm" / f"{name}.osm")
    results = results_of(tmp_path, across(place, CHAIR_USER, {"node": start}, {"node": goal}))
    (row,), best = results.journeys, results.adaptations[0]
    assert {int(each.element) for each in row.avoided if each.kind in ("step", "stairs")} == shunned
    assert row.metres == pytest.approx(metres, rel=0.1)
    assert {int(change.element) for change in best.changes} == shunned
    assert best.rows[0].metres < row.metres - 10.0


def test_a_real_house_alone_gets_journeys_and_a_lift(corpus, tmp_path):
    results = results_of(tmp_path, {"place": str(corpus / "places" / "ifc" / "fzk_haus.ifc"), "people": CHAIR_USER})
    assert {round(each.goals[0][1], 1) for each in results.itinerary} >= {0.0, 2.7}
    assert sorted(results.access[0].storeys.values()) == ["blocked", "passes"]
    assert kinds(results.adaptations[0]) == ["lift"]


def test_a_journey_that_starts_at_its_goal_passes(tmp_path):
    study = across({"floors": [ROOM]}) | {"journeys": [{"from": [2, 3], "to": {"any": [[2, 3], [18, 3]]}}]}
    assert [(row.verdict, row.metres) for row in results_of(tmp_path, study).journeys] == [("passes", 0.0)]


def test_a_kerb_across_a_floor_is_dropped(tmp_path):
    results = results_of(tmp_path, across({"floors": [ROOM], "kerbs": [{"from": [10, 0], "to": [10, 6]}]}))
    best = results.adaptations[0]
    assert ([each.kind for each in best.changes], best.verdicts[0].after) == (["drop-kerb"], "passes")


def test_a_lift_that_is_worse_than_the_stairs_may_be_rebuilt(tmp_path):
    lift = {"at": [22.5, 6.5], "facing": -90, "car_width": 0.9, "car_depth": 1.0, "door_width": 0.68}
    study = {"place": HALL["place"] | {"lifts": [lift]}, "journeys": HALL["journeys"], "people": CHAIR_USER}
    found = results_of(tmp_path, study | {"adaptations": {"costs": {"enlarge_lift": 5000}}}).adaptations
    assert ("enlarge-lift", 5000, "passes") in {(a.changes[0].kind, a.cost, a.verdicts[0].after) for a in found}
