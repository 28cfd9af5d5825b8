import math

import numpy as np
import pytest

import walkon
from walkon.scene.items import aspects_of

SQUARE = {
    "floors": [
        {"id": "square", "outline": [[-8, -9], [16, -9], [16, 4], [-8, 4]], "level": 0},
        {"id": "terrace", "outline": [[-8, 4], [16, 4], [16, 9], [-8, 9]], "level": 0.45},
    ],
    "stairs": [{"id": "steps", "from": [0, 0, 3], "to": [0, 0.45, 4], "width": 3, "steps": 3}],
    "ramps": [{"id": "ramp", "from": [14.3, 0, -2], "to": [14.3, 0.45, 4], "width": 1.6}],
    "walls": [{"id": "screen", "from": [12.5, -5], "to": [12.5, 4], "level": 0, "height": 2.4}],
    "seats": [{"id": "bench", "at": [-4, -1], "facing": 90}],
}
WALL = {"walls": [{"id": "wall", "from": [-3, 2], "to": [3, 2]}]}
START, TERRACE = (0.9, 0, -7.5), (1, 0.45, 7)


def lived(scene, seconds=400):
    """The events until nobody has a goal left."""
    events, end = [], scene.time + seconds
    while scene.time < end and (not events or any(each.mind and each.mind.busy for each in scene.people.values())):
        scene.step(1.0)
        events += [event for event in scene.events if event["event"] != "foot_strike"] or [{"event": ""}]
    return events


def of(events, kind, field):
    return [event[field] for event in events if event["event"] == kind]


def watching(thing, place=None, **mind):
    scene = walkon.Scene(place=place)
    scene.add_thing("dog", thing, semantic={"threat": 1})
    ana = scene.add_person("ana")
    ana.think(**mind)
    scene.step(3.0)
    return scene, ana


def test_a_threat_in_sight_frightens():
    _, ana = watching((0, 1, 4))
    assert ana.mind.knows == {"dog"}
    assert ana.mind.feels["fear"] > 0.7
    assert "I feel fear" in ana.mind.explain()


@pytest.mark.parametrize(
    ("thing", "place", "mind"), [((0, 1, 4), WALL, {}), ((0, 1, -4), None, {}), ((0, 1, 4), None, {"sight": 2})]
)
def test_nobody_reacts_to_what_is_behind_a_wall_or_their_back_or_beyond_their_sight(thing, place, mind):
    _, ana = watching(thing, place, **mind)
    assert (ana.mind.knows, ana.mind.feels["fear"] < 0.2, round(ana.facing)) == (set(), True, 0)


def test_they_turn_to_a_sound_behind_them_and_then_see_what_made_it():
    scene, ana = watching((1, 1, -4))
    scene.sound("dog")
    scene.step(5.0)
    assert abs(ana.facing - math.degrees(math.atan2(1, -4))) < 10
    assert ana.mind.knows == {"dog"}


@pytest.mark.parametrize(("decibels", "loss", "heard"), [(80, 0, True), (60, 0, False), (80, 40, False)])
def test_a_wall_and_hearing_loss_each_take_from_a_sound(decibels, loss, heard):
    scene, ana = watching((2, 1, 4), WALL, hearing_loss=loss)
    scene.sound("dog", decibels)
    scene.step(4.0)
    assert (ana.facing > 15, ana.mind.knows) == (heard, set())


def test_touch_finds_what_is_near_and_memory_fades():
    scene, ana = watching((0, 1, -0.3), sight=0, memory=2)
    assert ana.mind.knows == {"dog"}
    scene.things["dog"].at = (0, 1, -9)
    scene.step(10.0)
    assert ana.mind.knows == set()


def test_fear_shows_in_the_body_and_is_seen_by_others():
    def scene_with(threat):
        scene = walkon.Scene()
        scene.add_thing("dog", (0, 1, 4), semantic={"threat": threat})
        scene.add_person("ana").think()
        scene.add_person("rui", (0, 2), 180).think()
        scene.step(6.0)
        return scene

    calm, afraid = scene_with(0), scene_with(1)
    assert "dog" not in afraid.people["rui"].mind.knows
    assert afraid.people["rui"].mind.feels["fear"] > 0.3 + calm.people["rui"].mind.feels["fear"]
    assert np.abs(afraid.positions()[0] - calm.positions()[0]).max() > 0.03
    assert np.abs(afraid._frame.faces.rows[0] - calm._frame.faces.rows[0]).max() > 0.3


def journey(goals, signs=(), mind=None, **person):
    scene = walkon.Scene(place=SQUARE | {"signs": list(signs)})
    scene.add_person("ana", START, **person).think(goals=[{"go": each} for each in goals], **mind or {})
    return scene, lived(scene)


def test_a_walker_takes_the_steps():
    scene, events = journey([TERRACE])
    assert of(events, "chose", "affordance") == ["steps"]
    assert math.dist(scene.people["ana"].at, TERRACE) < 0.3


def test_a_wheelchair_user_searches_for_the_ramp_and_goes_straight_to_it_the_second_time():
    _, events = journey([TERRACE, START, TERRACE], aid="wheelchair")
    first, back, second = of(events, "achieved", "t")
    chosen = [(event["t"] >= back, event["affordance"]) for event in events if event["event"] == "chose"]
    assert chosen[0] == (False, "search")
    assert [name for again, name in chosen if again] == ["ramp"]
    assert second - back < first - 5


def test_moving_the_ramps_sign_changes_the_search_time():
    def seconds_to_learn(at):
        _, events = journey([TERRACE], [{"id": "sign", "at": at, "to": "ramp"}], aid="wheelchair")
        assert of(events, "achieved", "t")
        return next(event["t"] for event in events if event["event"] == "learnt" and event["item"] == "ramp")

    assert seconds_to_learn([3, -3]) + 5 < seconds_to_learn([-7, 3])


def test_a_tired_person_sits_and_then_goes_on():
    scene = walkon.Scene(place=SQUARE)
    mind = scene.add_person("ana", START).think(fatigue=0.9, goals={"go": TERRACE})
    lowest = min((scene.step(1.0), scene.positions()[0, 0, 1])[1] for _ in range(25))
    assert lowest < 0.65
    assert of(lived(scene), "achieved", "t")
    assert mind.feels["fatigue"] < 0.6


def test_somebody_who_is_lost_asks_and_is_told():
    scene = walkon.Scene(place=SQUARE)
    scene.add_person("rui", (3, -3), voice="silent")
    scene.add_person("ana", START, aid="wheelchair", voice="silent").think(goals={"go": TERRACE}, sight=12)
    events = lived(scene)
    assert ("ramp", "rui") in zip(of(events, "learnt", "item"), of(events, "learnt", "how"), strict=True)
    assert of(events, "achieved", "t")


def test_they_wait_at_the_kerb_while_a_car_is_near():
    floors = [{"id": "street", "outline": [[-9, -4], [9, -4], [9, 10], [-9, 10]]}]
    scene = walkon.Scene(
        place={"floors": floors, "crossings": [{"id": "zebra", "from": [0, 0], "to": [0, 6], "width": 18}]}
    )
    car = scene.add_thing("car", (4, 1, 3), semantic={"threat": 0.5})
    ana = scene.add_person("ana", (0, -3))
    ana.think(goals={"go": (0, 8)})
    scene.step(15.0)
    assert -1 < ana.at[2] < 0.5
    car.at = (90, 1, 3)
    assert of(lived(scene), "achieved", "t")


def test_with_no_way_they_give_up_and_say_so():
    scene = walkon.Scene(place=SQUARE | {"ramps": []})
    scene.add_person("ana", START, aid="wheelchair").think(goals={"go": TERRACE})
    assert of(lived(scene), "gave_up", "reason") == ["lost"]


ROOMS = {
    "open_ground": False,
    "floors": [{"id": "flat", "outline": [[-4, -3], [4, -3], [4, 6], [-4, 6]]}],
    "walls": [{"id": "wall", "from": [-4, 2], "to": [4, 2]}],
    "doors": [
        {"id": "near", "wall": "wall", "at": [0, 2], "width": 0.9},
        {"id": "far", "wall": "wall", "at": [3, 2], "width": 0.9},
    ],
}


def errand(*locked):
    scene = walkon.Scene(place=ROOMS)
    scene.add_thing("table", (0, 5), shape="table")
    cup = scene.add_thing("cup", (0, 0.75, 4.8), shape="cup")
    ana = scene.add_person("ana")
    ana.think(goals={"fetch": "cup"})
    for door in locked:
        aspects_of(scene)[door].semantic["state"] = "locked"
    return ana, cup, lived(scene)


def test_a_cup_is_fetched_from_behind_a_closed_door():
    ana, cup, events = errand()
    assert of(events, "planned", "steps") == ["open near, pick-up cup"]
    assert (cup.holder, math.dist(ana.at, (0, 0, 0)) < 0.3) == ("ana", True)


def test_a_locked_door_makes_a_new_plan():
    ana, cup, events = errand("near")
    assert of(events, "planned", "steps") == ["open near, pick-up cup", "open far, pick-up cup"]
    assert (cup.holder, math.dist(ana.at, (0, 0, 0)) < 0.3) == ("ana", True)


def test_with_every_door_locked_there_is_no_plan():
    _, cup, events = errand("near", "far")
    assert (of(events, "gave_up", "reason"), cup.holder) == (["no-plan"], None)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"sihgt": 3}, "Did you mean 'sight'"), ({"goals": "nowhere"}, "nothing is called"), ({"field": 400}, "0 to 360")],
)
def test_faulty_settings_are_refused(settings, cause):
    ana = walkon.Scene().add_person("ana")
    with pytest.raises(walkon.InputError, match=cause):
        ana.think(**settings)
    assert ana.mind is None


def test_a_mood_in_fml_slows_a_walk_and_lasts_until_the_next():
    def walked(*moods):
        scene = walkon.Scene()
        ana = scene.add_person("ana")
        for mood in moods:
            ana.do(f'<fml><mood type="{mood}"/></fml>')
            scene.step(3.0)
        ana.do('<locomotion target="0 30"/>')
        scene.step(6.0)
        return ana.at[2]

    assert walked("sadness") < 0.95 * walked()
    assert walked("sadness", "neutral") == pytest.approx(walked(), rel=0.02)
