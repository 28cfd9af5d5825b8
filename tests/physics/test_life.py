import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import walkon
from walkon.examples.catalogue import FILES
from walkon.physics.creatures.plans import SPECIES, plan_of
from walkon.physics.plants.grammar import Grammar
from walkon.scene.sites import site_of
from walkon.world.given import Given


def test_the_worm_is_the_lectures():
    plan = plan_of("worm", SPECIES["worm"].genes)
    assert (len(plan.places), len(plan.nature["strengths"]), set(plan.springs["stiffness"])) == (42, 20, {50})


@pytest.mark.parametrize("kind", SPECIES)
def test_a_creature_moves_only_by_its_muscles_against_the_ground_or_the_water(kind):
    scene = walkon.Scene()
    for name, settings in {"alive": {}, "limp": {"muscles": 0}, "slipping": {"grip": 0}}.items():
        scene.add_effect(name, kind, **settings)
    scene.step(20.0)
    alive, limp, slipping = (each.measures["body_lengths"] for each in scene.effects.values())
    assert (alive > 2, limp < 0.01, slipping < 1e-6) == (True, True, True)


@pytest.mark.parametrize("kind", SPECIES)
def test_a_creature_turns_to_food_and_from_a_threat(kind):
    scene = walkon.Scene()
    hungry, afraid = scene.add_effect("a", kind, food=[(2, 2)]), scene.add_effect("b", kind, threats=[(0.5, 1.2)])
    scene.step(20.0)
    assert hungry.measures["eaten"] == 1
    assert afraid.points[:, 0].mean() < -0.5


def test_fish_that_school_come_to_head_one_way():
    scene = walkon.Scene()
    school, loners = (scene.add_effect(str(each), "fish", count=8, schools=each) for each in (True, False))
    scene.step(8.0)
    assert school.measures["alignment"] > 0.95 > loners.measures["alignment"]
    assert np.ptp(school.points, axis=0).max() < np.ptp(loners.points, axis=0).max()


def test_selection_beats_chance_on_the_same_budget_and_its_genes_can_be_used():
    evolved, lucky = (walkon.evolve(method=method, budget=240, jobs=1) for method in ("selection", "random"))
    assert evolved.distance > 1.2 * lucky.distance
    scene = walkon.Scene()
    worm = scene.add_effect("worm", "worm", genes=evolved.genes)
    scene.step(4.0)
    assert worm.measures["body_lengths"] > 0.5 * evolved.distance


def test_cma_gives_the_same_result_on_dask():
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0", "processes": False}
    with LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        shared = walkon.evolve("fish", method="cma", budget=30, scheduler=cluster.scheduler_address)
    assert shared == walkon.evolve("fish", method="cma", budget=30, jobs=1)


def derived(axiom, rules, steps, seed=0):
    grammar, random = Grammar(Given({"axiom": axiom, "rules": rules}, ())), np.random.default_rng(seed)
    word = grammar.axiom
    for step in range(steps):
        word = grammar.step(word, {at: {"step": step} for at in range(len(word))}, step, random)
    return "".join(each.symbol + "".join(f"{value:g}" for value in each.values) for each in word)


def test_rules_are_parametric_stochastic_and_sensitive_to_context():
    assert derived("A", [{"match": "A", "to": "AB"}, {"match": "B", "to": "A"}], 4) == "ABAABABA"
    assert derived("A(1)", [{"match": "A(x)", "when": "x < 3", "to": "B(x / 2) A(x + 1)"}], 5) == "B0.5B1A3"
    signal = [{"match": "a", "after": "b", "to": "b"}]
    assert [derived("b[+a]a[a]a", signal, steps) for steps in (1, 2)] == ["b[+b]b[a]a", "b[+b]b[b]b"]
    assert (
        derived("a[c]b", [{"match": "a", "before": "b", "to": "X"}, {"match": "a", "before": "c", "to": "Y"}], 1)
        == "X[c]b"
    )
    word = derived("A" * 1000, [{"match": "A", "chance": 3, "to": "B"}, {"match": "A", "to": "C"}], 1)
    assert word.count("B") == pytest.approx(750, abs=40)


@given(st.text("AFx()[]+*/,.019 <_", max_size=14))
def test_any_successor_is_derived_or_refused(text):
    try:
        word = derived("A(1)", [{"match": "A(x)", "to": text}], 2)
        assert word.count("[") == word.count("]")
    except walkon.InputError as error:
        assert "rules[0].to" in str(error)  # noqa: PT017


def test_a_plant_bends_toward_a_light_that_is_moved():
    scene = walkon.Scene()
    lamp = scene.add_thing("lamp", (3, 1, 0))
    flower = scene.add_effect("flower", "flower", light="lamp")
    assert flower.points[:, 0].max() > 0.3 > -flower.points[:, 0].min()
    lamp.at = (-3, 1, 0)
    scene.step(3.0)
    assert -flower.points[:, 0].min() > 0.3 > flower.points[:, 0].max()


@pytest.mark.parametrize("kind", ["tree", "bush", "flower"])
def test_a_plant_grows_less_on_poor_soil_and_never_enters_a_wall(kind):
    scene = walkon.Scene(place={"walls": [{"id": "wall", "from": [0.2, -3], "to": [0.2, 3], "level": 0, "height": 5}]})
    rich = scene.add_effect("rich", kind, light=(3, 2, 0), seconds=2)
    poor = scene.add_effect("poor", kind, light=(3, 2, 0), soil=0.5)
    for _ in range(8):
        scene.step(0.25)
        assert rich.points[:, 0].max() < 0.1
    assert rich.points[:, 0].max() > 0.09
    assert poor.measures["stems"] < 0.7 * rich.measures["stems"]


def test_a_hedge_spreads_with_the_years():
    young, old = (
        site_of({"hedges": [{"from": [0, 0], "to": [6, 0], "years": years}]}).obstacles[0] for years in (1, 7)
    )
    assert young.shape.bounds[3] < 0.25 < 0.5 < old.shape.bounds[3]


@pytest.mark.parametrize(
    "name", ["smoke", "fire", "candle", "water", "fireworks", "clothes", "snake", "fish", "plants"]
)
def test_each_example_runs(name):
    scene = walkon.load(FILES[name])
    scene.step(0.5)
    assert np.isfinite(points := next(iter(scene.effects.values())).points).all()
    assert len(points) > 0
