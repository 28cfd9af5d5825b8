import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import walkon
from walkon.mind.sailing.helm import MAP, STRATEGIES

RING = "concepts: [{id: a}, {id: b}, {id: c}]\nlinks: [{from: a, to: b, weight: 1}, {from: b, to: c, weight: 1}, %s]"


@pytest.fixture
def made(tmp_path):
    def make(text, activation="continuous"):
        (path := tmp_path / "map.yaml").write_text(f"walkon: 1\nactivation: {activation}\n{text}")
        return walkon.CognitiveMap(path)

    return make


def test_a_pulse_goes_round_a_ring_and_a_full_ring_stays_full(made):
    ring = made(RING % "{from: c, to: a, weight: 1}", "binary")
    assert ring.step([1, 0, 0]).tolist() == [[0, 1, 0]]
    found = ring.settle([[1, 0, 0], [1, 1, 1], [0, 0, 0]])
    assert found.periods.tolist() == [3, 1, 1]
    assert found.peaks.tolist() == [[1, 1, 1], [1, 1, 1], [0, 0, 0]]


def test_an_inhibiting_link_doubles_a_ternary_cycle(made):
    ring = made(RING % "{from: c, to: a, weight: -1}", "ternary")
    assert ring.step([0, 0, 1]).tolist() == [[-1, 0, 0]]
    assert ring.settle([[1, 0, 0], [1, -1, 1]]).periods.tolist() == [6, 2]


def test_a_continuous_concept_that_excites_itself_has_the_two_fixed_points_of_its_equation(made):
    # x = 1 / (1 + exp(5 (0.5 - x))) has the stable roots 0.1448 and 0.8552.
    found = made("concepts: [{id: a}]\nlinks: [{from: a, to: a, weight: 1}]").settle([[0.4], [0.6]])
    np.testing.assert_allclose(found.states[:, 0], [0.1448, 0.8552], atol=5e-4)
    assert found.periods.tolist() == [1, 1]


@pytest.mark.parametrize("activation", ["binary", "ternary", "continuous"])
def test_random_maps_step_as_a_product_of_matrices_does(made, activation):
    random = np.random.default_rng(3)
    weights, states = random.uniform(-1, 1, (6, 6)).round(3), random.uniform(0, 1, (40, 6))
    links = [f"{{from: c{a}, to: c{b}, weight: {weights[a, b]}}}" for a, b in itertools.product(range(6), repeat=2)]
    map = made(f"concepts: [{', '.join(f'{{id: c{n}}}' for n in range(6))}]\nlinks: [{', '.join(links)}]", activation)
    pull = states @ weights
    expected = {"binary": pull > 0.5, "ternary": np.sign(pull) * (abs(pull) > 0.5)}
    np.testing.assert_allclose(map.step(states), expected.get(activation, 1 / (1 + np.exp(2.5 - 5 * pull))), atol=1e-9)


def test_sensors_are_fuzzified_and_motor_concepts_defuzzified(made):
    map = made(
        "concepts: [{id: near, when: {distance: {below: [2, 6]}}}, {id: flee, kind: motor}, {id: stay, kind: motor}]\n"
        "effectors: {speed: {flee: 3, stay: 1}}"
    )
    near = map.step(sensors={"distance": [1, 5, 9]})[:, 0]
    np.testing.assert_allclose(near, [1 / (1 + math.exp(2.5 - 5 * truth)) for truth in (1, 0.25, 0)])
    assert map.effectors([0, 0.75, 0.25])["speed"] == pytest.approx(2.5)


@given(st.lists(st.tuples(st.integers(0, 999), st.sampled_from(list(STRATEGIES)), st.floats(0, 100)), max_size=30))
def test_learning_never_leaves_the_bounds(lessons):
    map = walkon.CognitiveMap(MAP)
    for seed, affordance, rate in lessons:
        map.learn(np.random.default_rng(seed).uniform(-1, 1, len(map.concepts)), affordance, rate)
        assert all(abs(w) <= 1.2 for w in map.weights.values())


def test_learning_strengthens_the_links_from_what_was_active_to_the_right_affordance():
    map = walkon.CognitiveMap(MAP)
    before = map.weights
    map.learn([name == "surfing" for name in map.concepts], "point_of_sail", 0.5)
    assert {pair for pair, weight in map.weights.items() if weight != before[pair]} == {("surfing", "point_of_sail")}
    assert map.weights["surfing", "point_of_sail"] == pytest.approx(0.2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (RING % "{from: c, to: aa, weight: 1}", "no concept 'aa'. Did you mean 'a'"),
        (RING % "{from: c, to: a, weight: 1, bounds: [0, 0.5]}", "outside its bounds"),
        (RING % "{from: a, to: b, weight: 1}", "linked to 'b' already"),
        ("concepts: [{id: a, when: {x: {above: [2, 1]}}}]", "must rise"),
    ],
)
def test_a_faulty_map_is_refused_with_its_line(made, text, cause):
    with pytest.raises(walkon.InputError, match=rf"map.yaml:\d.*{cause}"):
        made(text)


def test_the_picture_shows_activations_through_time(made, tmp_path):
    ring = made(RING % "{from: c, to: a, weight: 1}", "binary")
    ring.draw(tmp_path / "map.png", np.eye(3))
    picture = np.asarray(Image.open(tmp_path / "map.png"))
    cells = picture[np.ix_([911, 933, 955], [290, 530, 770])][..., 0]
    assert ((cells < 100) == np.eye(3)).all()
