import numpy as np
import pytest

from walkon.errors import InputError
from walkon.formats.sailing_log import COLUMNS, read_log
from walkon.mind.active import ActivePerception
from walkon.mind.maps import CognitiveMap
from walkon.mind.sailing import identification, trials
from walkon.mind.sailing.helm import MAP, SENSORS, SLOW, STRATEGIES, Feel, Helm
from walkon.mind.sailing.imagination import ImaginedYacht
from walkon.mind.sailing.teacher import logged


def test_least_squares_finds_the_coefficients_that_steered_each_part():
    log = logged(1, 120)
    feel = Feel.of(log)
    parts, truth = np.arange(len(log)) % 6, np.random.default_rng(0).normal(size=(6, 5))
    log[:, 6] = np.sum(feel.terms(log) * truth[parts], axis=1) / log[:, 3] ** 2
    np.testing.assert_allclose(identification.optima(log, feel, parts), truth, atol=1e-8)


def test_a_relaunch_goes_through_its_postures_and_a_mismatch_counts_as_an_error():
    def sense(mind, **sensors):
        for _ in range(SLOW):
            mind.sense(dict.fromkeys(SENSORS, 0.0) | sensors)
        return mind.affordance, mind.posture, mind.errors

    mind = ActivePerception(CognitiveMap(MAP), STRATEGIES, SLOW, 0.0)
    slow = {"speed": -1.5, "turn": -0.5, "veering": 0.5}
    assert sense(mind, **slow) == ("relaunch", 0, 0)
    assert sense(mind, **slow) == ("relaunch", 1, 0)
    assert sense(mind, speed=1.5, turn=0.5) == ("gain", 0, 0)

    mind = ActivePerception(CognitiveMap(MAP), STRATEGIES, SLOW, 0.0)
    mind.sense(dict.fromkeys(SENSORS, 0.0) | slow)
    assert sense(mind, speed=1.5, turn=3.0) == ("gain", 0, 1)


def test_a_helm_foresees_its_own_rudder_and_steers_better_for_trying_each_affordance():
    seen, _, coefficients = trials.trained(100)

    def helm(imagined=None):
        return Helm(CognitiveMap(MAP), Feel.of(seen), coefficients, True, imagined)

    yacht, dreamer = ImaginedYacht.of(trials.sailed(helm(), 101, 300)), helm()
    errors = trials.forecasts(dreamer, yacht, 102, 150)
    assert errors["forecast_error_imagined"] < 0.6 * errors["forecast_error_unchanged"]

    plain = helm()
    log = trials.sailed(plain, 102, 150 + 1 / 8)  # The other has steered by its last reading too.
    assert np.array_equal(dreamer.foresee(yacht, SLOW), plain.foresee(yacht, SLOW))  # Imagining left no trace.
    assert np.std(trials.sailed(helm(yacht), 102, 150)[:, 2]) < 0.9 * np.std(log[:, 2])


def test_a_claim_is_reported_as_failed_unless_its_interval_is_above_zero():
    def verdict(differences):
        rows = [{"distance_affordances": 1.0 + each, "distance_random": 1.0} for each in differences]
        return trials.summary(rows)["claims"]["affordances_part_the_optima"]["verdict"]

    assert [verdict(each) for each in ([1, 1.1, 0.9], [1, -0.5, 0.9], [-1, -1.1])] == ["holds", "failed", "failed"]


@pytest.mark.parametrize(("delimiter", "point", "encoding"), [(",", ".", "utf-8"), (";", ",", "utf-16")])
def test_a_log_is_read_as_it_was_saved(tmp_path, delimiter, point, encoding):
    log = logged(2, 5).round(4)
    rows = [[name.upper() for name in COLUMNS], *([str(value).replace(".", point) for value in row] for row in log)]
    (path := tmp_path / "log.csv").write_text("\r\n".join(map(delimiter.join, rows)), encoding=encoding, newline="")
    np.testing.assert_allclose(read_log(path, 8), log)


def test_a_log_that_lacks_a_column_is_refused(tmp_path):
    (path := tmp_path / "log.csv").write_text("roll,pitch,heading,speed,aws,awa\n1,2,3,4,5,6\n")
    with pytest.raises(InputError, match=r"log.csv:1.*lacks the columns rudder"):
        read_log(path, 8)
