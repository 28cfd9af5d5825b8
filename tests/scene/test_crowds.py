"""Crowds in scenes, measured on the bodies."""

import numpy as np
import pytest
from pygltflib import GLTF2

import walkon
from measuring import ground as g
from measuring.playback import played
from walkon import threads

ADULTS = {"kinds": [{"id": "adult", "speed": [1.0, 1.5]}]}
CHAIRS = {"kinds": [{"id": "chair", "aid": "wheelchair"}]}
ROOMS = {
    "floors": [
        {"id": "west", "outline": g.rectangle(0, 0, 5, 5)},
        {"id": "east", "outline": g.rectangle(5, 0, 11, 5), "level": 0.15},
    ],
    "walls": [{"id": "wall", "from": [5, 0], "to": [5, 5]}],
    "doors": [{"id": "door", "at": [5, 2.5], "width": 1.0}],
}
FILE = """walkon: 1
crowd:
  count: 3
  from: [0, 0]
  to: [6, 0]
  population: {kinds: [{id: adult}]}
"""


def told(events, kind):
    return [event for event in events if event["event"] == kind]


def test_a_crowd_queues_through_a_door_and_up_its_step_with_feet_that_hold():
    scene = walkon.Scene(3, place=ROOMS)
    people = scene.add_crowd(10, "west", (9, 2.5), population=ADULTS)
    recording = scene.run(fps=20)
    assert {event["person"] for event in told(recording.events, "arrived")} == {person.id for person in people}
    assert all(person.at[0] > 6 and person.at[1] == 0.15 for person in people)

    hips = recording.positions()[:, :, 0, ::2]
    apart = np.linalg.norm(hips[:, :, None] - hips[:, None], axis=-1) + np.eye(10)
    assert apart.min() > 0.25
    assert abs(hips[abs(hips[..., 0] - 5) < 0.1][:, 1] - 2.5).max() < 0.4
    for person in people[:3]:
        play = played(recording, person.id)
        assert g.worst_slide(play, g.Ground(play, ("west", "east"))) < 0.004


def test_a_crowd_does_not_depend_on_the_clock_s_steps_and_goes_round_whoever_is_not_in_it():
    def hips(step):
        scene = walkon.Scene(1)
        scene.add_person("ana", at=(4, 0))
        scene.add_crowd(5, (0, 0), (8, 0), population=ADULTS)
        return np.array([(scene.step(step), scene.positions()[:, 0])[1] for _ in range(round(8 / step))])

    fine, coarse = hips(0.125), hips(2.0)
    assert fine[15::16] == pytest.approx(coarse, abs=1e-6)
    assert np.linalg.norm(fine[:, 1:] - fine[:, :1], axis=-1).min() > 0.4
    assert fine[-1, 1:, 0].min() > 5


def test_a_member_looks_about_on_the_way_and_leaves_the_crowd_when_sent_elsewhere():
    scene = walkon.Scene(1)
    looks, leaves, _ = scene.add_crowd(3, (0, 0), (7, 0), population=ADULTS)
    scene.step(2)
    looks.do('<gaze target="0 1.5 9" end="2"/>')
    leaves.do('<locomotion target="2 -5"/>')
    scene.run(fps=1)
    assert looks.at[0] > 5
    assert leaves.at == pytest.approx((2, 0, -5), abs=0.01)


def test_wheelchairs_in_a_crowd_take_a_lift_or_are_told_what_blocks_them():
    scene = walkon.Scene(place=ROOMS)
    scene.add_crowd(1, "west", "east", population=CHAIRS)
    assert [event["reason"] for event in told(scene.run(fps=1).events, "blocked")] == ["step"]

    floors = [{"id": name, "outline": g.rectangle(0, 0, 5, 5), "level": y} for name, y in (("low", 0), ("high", 3))]
    scene = walkon.Scene(place={"floors": floors, "lifts": [{"at": [2.5, -0.7]}]})
    people = scene.add_crowd(1, "low", "high", population=CHAIRS)
    people += scene.add_crowd(2, "low", "high", id="more", population=ADULTS)
    assert len(told(scene.run(fps=1).events, "arrived")) == 3
    assert [person.at[1] for person in people] == [3, 3, 3]


def test_companions_start_walk_and_stand_together_though_their_paces_differ():
    def gaps(**groups):
        scene = walkon.Scene(2)
        scene.add_crowd(
            8, (0, 0), (25, 0), over=6, population={"kinds": [{"id": "any", "speed": [0.6, 1.5]}], **groups}
        )
        recording = scene.run(fps=2)
        assert len(told(recording.events, "arrived")) == 8
        hips = recording.positions()[:, :, 0, ::2]
        return np.linalg.norm(hips[:, ::2] - hips[:, 1::2], axis=-1)

    together = gaps(groups={2: 1})
    assert together[[0, -1]].max() < 1.8
    assert together.max() < 3 < 6 < gaps().max()


def test_a_companion_takes_the_lift_with_a_wheelchair_user():
    place = {
        "floors": [
            {"id": "low", "outline": g.rectangle(0, 0, 16, 8)},
            {"id": "high", "outline": g.rectangle(9, 0, 16, 8), "level": 3},
        ],
        "stairs": [{"id": "flight", "from": [4, 0, 1], "to": [9, 3, 1], "width": 1.4, "steps": 18}],
        "lifts": [{"at": [14.5, 6.5], "facing": -90, "levels": [0, 3]}],
    }

    def climbed_at(**groups):
        scene = walkon.Scene(1, place=place)  # which draws one of each kind
        scene.add_crowd(2, (2, 0, 3), (11, 3, 3), population={"kinds": ADULTS["kinds"] + CHAIRS["kinds"], **groups})
        recording = scene.run(fps=2)
        assert len(told(recording.events, "arrived")) == 2
        hips = recording.positions()[:, :, 0]
        return sorted(hips[(hips[..., 1] > 2).argmax(axis=0), (0, 1), 0])

    assert climbed_at()[0] < 9 < 13 < climbed_at(groups={2: 1})[0]


def test_a_file_needs_nobody_but_a_crowd(tmp_path):
    (tmp_path / "s.yaml").write_text(FILE + "crowds: [{count: 1, from: [6, 4], to: [0, 4], population: p.yaml}]")
    (tmp_path / "p.yaml").write_text("walkon: 1\nkinds: [{id: child, age: 9}]")
    assert list(walkon.load(tmp_path / "s.yaml").people) == ["crowd-1", "crowd-2", "crowd-3", "crowd2-1"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("count: 3", "count: 10001", r":3: crowd.count: count is 10001; .* 0 to 10000"),
        ("[6, 0]", "hall", r":5: crowd.to: nothing is called 'hall'"),
        ("  to: [6, 0]\n", "", r":2: crowd: the key 'to' is missing"),
        (
            "kinds: [{id: adult}]",
            "groups: {2: 0.7, 3: 0.4}",
            r":\d: crowd.*groups: the shares must add up to at most 1",
        ),
        ("kinds: [{id: adult}]", "groups: {1: 0.5}", r":\d: crowd.*groups: a group has from 2 to 8 people"),
        ("kinds: [{id: adult}]", "groups: 2", r":\d: crowd.*groups: write each size"),
        ("{kinds: [{id: adult}]}", "desing", r"crowd.*Did you mean 'design'"),
    ],
)
def test_an_error_names_its_line(tmp_path, old, new, message):
    (tmp_path / "s.yaml").write_text(FILE.replace(old, new))
    with pytest.raises(walkon.InputError, match=message):
        walkon.load(tmp_path / "s.yaml")


def test_a_crowd_that_does_not_fit_adds_nobody():
    scene = walkon.Scene(place=ROOMS)
    with pytest.raises(walkon.InputError, match=r"start: only \d+ of 200 people fit"):
        scene.add_crowd(200, "west", "east", population=ADULTS)
    assert not scene.people


def test_threads_change_no_result(monkeypatch):
    def played_on(count):
        monkeypatch.setattr(threads, "thread_count", lambda: count)
        scene = walkon.Scene(5)
        people = [scene.add_person(f"p{number}", (2 * number, 0)) for number in range(2000)]
        for number in range(0, 2000, 40):
            people[number].do(f'<locomotion target="{2 * number} 3"/><gaze target="p{1999 - number}"/>')
        scene.step(1.5)
        return scene.positions().tobytes(), scene.events

    assert played_on(2) == played_on(1)


def test_a_large_crowd_shares_light_meshes_in_a_glb(tmp_path):
    scene = walkon.Scene(1)
    scene.add_crowd(40, (0, 0), (20, 0), population={"kinds": [{"id": "adult", "age": 30, "height": 1.75}]})
    scene.run(0).save(tmp_path / "crowd.glb")
    file = GLTF2.load(tmp_path / "crowd.glb")
    tops = [node for node in file.nodes if node.name.endswith("_top")]
    assert len(tops) == 40
    assert len({node.mesh for node in tops}) == 5
    near, far = (
        file.accessors[file.meshes[at].primitives[0].indices].count for at in (tops[0].mesh, tops[0].extras["far"])
    )
    assert far < near / 3
