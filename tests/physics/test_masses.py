import numpy as np
import pytest
from scipy.optimize import brentq

import walkon
from walkon.physics.masses import AIR, INTEGRATORS, SPRING, integrate

STIFFNESS, DAMPING = 40.0, 0.8


def spring_error(method, fineness, seconds=2.0):
    """Of a mass that is let go 0.3 m beyond its rest, as a share of that; and the steps taken."""
    state, springs = np.zeros((2, 2, 3)), np.array([(0, 1, 1.0, STIFFNESS, DAMPING)], SPRING)
    state[0, 1, 0] = 1.3
    given = np.zeros(1, AIR)[0], springs, np.array([0.0, 1.0]), state, np.array([0.0, seconds])
    steps = integrate(INTEGRATORS.index(method), *given, fineness)
    rate, turn = DAMPING / 2, np.sqrt(STIFFNESS - DAMPING**2 / 4)
    place = np.exp(-rate * seconds) * (np.cos(turn * seconds) + rate / turn * np.sin(turn * seconds))
    speed = -np.exp(-rate * seconds) * STIFFNESS / turn * np.sin(turn * seconds)
    return np.hypot((state[0, 1, 0] - 1) / 0.3 - place, (state[1, 1, 0] / 0.3 - speed) / turn), steps


def test_a_damped_spring_follows_its_closed_form():
    assert spring_error("runge-kutta", 1 / 60)[0] < 1e-3


@pytest.mark.parametrize(("method", "order"), [("euler", 1), ("runge-kutta", 4)])
def test_each_integrator_shows_its_order(method, order):
    coarse, fine = (spring_error(method, step)[0] for step in (1 / 200, 1 / 400))
    assert np.log2(coarse / fine) == pytest.approx(order, abs=0.1)


def test_the_adaptive_step_meets_its_tolerance_with_fewer_steps_for_a_looser_one():
    found = {tolerance: spring_error("adaptive", tolerance) for tolerance in (1e-3, 1e-6, 1e-9)}
    assert all(0.3 * error < tolerance for tolerance, (error, _) in found.items())
    assert found[1e-3][1] < found[1e-6][1] / 3


def shot(scene, at, velocity, **more):
    return scene.add_effect(
        f"shot{len(scene.effects)}", "particles", at=at, velocity=velocity, rate=1, end=1, life=99, **more
    )


@pytest.mark.parametrize("integrator", ["runge-kutta", "adaptive"])
def test_a_projectile_with_drag_follows_its_closed_form(integrator):
    scene, speed, drag, end = walkon.Scene(), np.array([7.0, 20.0, 0.0]), 0.6, np.array([2, -9.81 / 0.6, 0])
    ball = shot(scene, (0, 1, 0), speed, drag=drag, wind=(2, 0, 0), integrator=integrator)
    scene.step(2.0)
    gone = end * 2.0 + (speed - end) * (1 - np.exp(-drag * 2.0)) / drag
    assert np.linalg.norm(ball.points[0] - (0, 1, 0) - gone) < 1e-3 * np.linalg.norm(gone)


def test_a_hanging_chain_is_a_catenary():
    scene = walkon.Scene()
    chain = scene.add_effect("chain", "chain", **{"from": (-1, 3, 0), "to": (1, 3, 0), "length": 3, "drag": 3})
    scene.step(8.0)
    a = brentq(lambda a: 2 * a * np.sinh(1 / a) - 3, 0.1, 10)
    x, y, _ = chain.points.T
    assert np.abs(y - 3 - a * (np.cosh(x / a) - np.cosh(1 / a))).max() < 0.01 * a * (np.cosh(1 / a) - 1)


def test_particles_bounce_off_walls_things_people_and_the_ground():
    scene = walkon.Scene(place={"walls": [{"id": "wall", "from": [-1, 2], "to": [1, 2], "level": 0}]})
    scene.add_thing("box", (5, 2), shape="box", size=(1, 2, 0.3))
    scene.add_person("ana", (10, 2))
    balls = [shot(scene, (x, 1.1, 0), (0, 0, 4), gravity=0, bounce=1, friction=0) for x in (0, 5, 10.05, 15)]
    fallen = shot(scene, (20, 1, 0), (0, 0, 0))
    scene.step(1.0)
    assert [ball.points[0, 2] < 3 for ball in balls] == [True, True, True, False]
    assert 0 < fallen.points[0, 1] < 0.2


def test_particles_that_jostle_keep_apart_and_those_that_are_drawn_gather():
    scene, common = walkon.Scene(), {"radius": 0.1, "rate": 60, "end": 1, "life": 9, "gravity": 0, "drag": 3}
    apart = scene.add_effect("apart", "particles", at=(0, 1, 0), jostles=True, **common)
    drawn = scene.add_effect("drawn", "particles", at=(0, 1, 0), toward=(2, 1, 0), pull=6, **common)
    scene.step(4.0)
    assert (np.linalg.norm(apart.points - apart.points[:, None], axis=-1) + np.eye(60)).min() > 0.039
    assert np.abs(drawn.points - (2, 1, 0)).max() < 0.2


def test_emitters_and_the_rules_of_life_and_density():
    scene, still = walkon.Scene(), {"gravity": 0, "rate": 300}
    path = scene.add_effect("path", "particles", path=[(0, 1, 0), (1, 1, 0), (1, 4, 0)], **still).id
    face = scene.add_effect("face", "particles", surface=[(0, 1, 0), (2, 1, 0), (2, 1, 1), (0, 1, 1)], **still).id
    for name, rule in {
        "short": {"life": 0.5},
        "thin": {"densest": 1},
        "decaying": {"decay": 2},
        "even": {"sparse": True},
    }.items():
        scene.add_effect(name, "particles", at=(0, 1, 0), radius=0.3, **still, **rule)
    scene.add_effect("plain", "particles", at=(0, 1, 0), radius=0.3, **still)
    scene.step(1.0)
    points = {name: each.points for name, each in scene.effects.items()}
    assert np.isclose(points[path][:, 0], 1).mean() == pytest.approx(0.75, abs=0.07)
    np.testing.assert_allclose(points[face].mean(axis=0), (1, 1, 0.5), atol=0.1)
    assert (len(points["short"]), len(points["plain"])) == (150, 300)
    assert len(points["decaying"]) == pytest.approx(130, abs=25)
    assert len(points["thin"]) < 130

    def close(name):
        return (np.linalg.norm(points[name] - points[name][:, None], axis=-1) < 0.04).sum()

    assert close("even") < 0.85 * close("plain")


def test_smoke_hides_a_thing_from_a_mind():
    def knows(**smoke):
        scene = walkon.Scene()
        scene.add_effect("smoke", "smoke", at=(0, 0, 2), radius=0.4, **smoke)
        scene.step(4.0)
        scene.add_thing("exit", (0, 1.5, 6))
        mind = scene.add_person("ana").think()
        scene.step(1.0)
        return mind.knows

    assert (knows(rate=800), knows(rate=20)) == (set(), {"exit"})


def test_the_size_of_the_clocks_steps_changes_nothing():
    def after(steps):
        scene = walkon.Scene(seed=3)
        fire = scene.add_effect("fire", "fire", rate=200)
        for _ in range(steps):
            scene.step(1 / steps)
        return fire.points

    np.testing.assert_array_equal(after(1), after(7))


@pytest.mark.parametrize(
    ("kind", "settings", "cause"),
    [
        ("smok", {}, "Did you mean 'smoke'"),
        ("smoke", {"wnd": 1}, "Did you mean 'wind'"),
        ("smoke", {"rate": 1e5}, "limit is 20,000"),
        ("cloth", {"size": 50}, "limit is 10,000"),
        ("skirt", {"person": "eva"}, "nobody is called"),
        ("light", {"color": "#12"}, "colour in quotes"),
        ("plant", {"axiom": "A", "rules": [{"match": "A", "to": "AAAAAAAA"}], "steps": 40}, "limit of 40,000"),
    ],
)
def test_faulty_settings_are_refused(kind, settings, cause):
    scene = walkon.Scene()
    with pytest.raises(walkon.InputError, match=cause):
        scene.add_effect("it", kind, **settings)
    assert scene.effects == {}
