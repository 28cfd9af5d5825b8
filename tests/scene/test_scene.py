import sys

import numpy as np
import pytest

import walkon


def stroll(seed=1, others=0):
    scene = walkon.Scene(seed)
    for number in range(others):
        scene.add_person(f"p{number}", at=(number, 2)).do(
            f'<locomotion target="{number} 90"/><gazeShift target="ana"/>'
        )
    scene.add_person("ana").do('<locomotion target="2 3" start="0.31"/><gesture lexeme="WAVE" start="1"/>')
    return scene


def test_the_same_seed_gives_the_same_bytes(tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        stroll(seed).run(2).save(tmp_path / f"{name}.glb")
    a, b, c = ((tmp_path / f"{name}.glb").read_bytes() for name in "abc")
    assert a == b != c


def test_other_people_change_nobodys_motion():
    assert np.array_equal(stroll().run(3).positions()[:, 0], stroll(others=5).run(3).positions()[:, -1])


def test_motion_does_not_depend_on_the_size_of_the_steps():
    fine, coarse = stroll(), stroll()
    for _ in range(250):
        fine.step(0.01)
        fine.positions()
    coarse.step(2.5)
    assert fine.positions() == pytest.approx(coarse.positions(), abs=1e-5)
    assert fine.positions().shape == (1, len(walkon.JOINTS), 3)


def test_python_calls_in_a_frame_do_not_grow_with_the_crowd():
    def calls(others):
        scene, count = stroll(others=others), []
        scene.step(8)
        scene.positions()
        most = 0
        for _ in range(20):
            sys.setprofile(lambda *_: count.append(1))
            scene.step(1 / 30)
            scene.positions()
            sys.setprofile(None)
            most = max(most, len(count))
            count.clear()
        return most

    assert calls(200) == calls(3)


def test_a_step_reports_its_events():
    scene = stroll()
    scene.step(1.5)
    kinds = [event["event"] for event in scene.events]
    assert kinds[0] == "block_start"
    assert "foot_strike" in kinds
    scene.step(0)
    assert scene.events == []


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda scene: scene.add_person("ana"), "taken"),
        (lambda scene: scene.add_person("b", hieght=1.7), "Did you mean 'height'"),
        (lambda scene: scene.add_person("b", at=(0, 1, 0)), "off the floor"),
        (lambda scene: scene.add_thing("b", at=(0, float("nan"))), "coordinate"),
        (lambda scene: scene.step(-1), "seconds"),
        (lambda scene: scene.run(fps=0), "fps"),
        (lambda scene: scene.run(80_000, fps=1000), "poses"),
    ],
)
def test_bad_arguments_are_named_and_change_nothing(call, words):
    scene = stroll()
    with pytest.raises(walkon.InputError, match=words):
        call(scene)
    assert list(scene.people) == ["ana"]
    assert scene.positions().shape[0] == 1
