"""The crowd model. scripts/verify_crowds.py runs the long cases too."""

from dataclasses import replace

import numpy as np
import pytest

from crowd_checks import added, juelich, standard
from crowd_checks.staging import crossings, people, placed, plain, room
from walkon import InputError
from walkon.scene.sites import site_of
from walkon.world.crowd.parties import parties_of
from walkon.world.crowd.populations import read_population
from walkon.world.crowd.simulation import Agent, Crowd, simulate
from walkon.world.travel import Traveller

LONG = ("r4_", "r9_", "r11_", "r15_")
CASES = [each for each in (*standard.CASES, *added.CASES, juelich.CASES[-1]) if not each.__name__.startswith(LONG)]
SQUARE = [[0, 0], [10, 0], [10, 10], [0, 10]]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)
def test_a_verification_case_passes(case, request):
    if case.__name__.startswith(("r16", "juelich")):
        request.getfixturevalue("corpus")
    passed, said = case(1)
    assert passed, said


@pytest.mark.parametrize("seed", range(6))
def test_chairs_that_are_pushed_askew_get_into_a_passage_with_a_hand_to_spare(seed):
    site = plain((0, 0, 8, 8), (8, 3.6, 11, 4.4), (11, 0, 15, 8))
    travellers = [*people(45, seed), *[added.CHAIR] * 4]
    assert not simulate(site, placed(travellers, (0, 0, 7, 8), [(14, 0, 4)], seed), seed=seed).stalled.any()


def test_a_lift_takes_only_so_many_at_once():
    floors = [{"outline": SQUARE, "level": level} for level in (0, 4)]
    site = site_of({"floors": floors, "lifts": [{"at": [8.5, 5], "facing": -90, "capacity": 4}]})
    agents = placed([Traveller()] * 10, (0, 0, 5, 10), [(2, 4, 5)], 1)
    outcome = simulate(site, agents, seed=1, record=0.5)
    assert np.isfinite(outcome.arrival).all()
    assert (abs(outcome.tracks[..., 1] - 2) < 1).sum(axis=1).max() == 4
    assert outcome.lift_wait.max() > outcome.lift_wait.min() + 30
    assert simulate(site, agents, seed=1, lifts=False).blocked.all()


def test_a_group_keeps_to_its_slowest():
    def spread(group):
        pair = [Agent(Traveller(speed=v), (1, 0, 1 + 2 * v), ((39, 0, 3),), group=group) for v in (0.7, 1.5)]
        return np.ptp(crossings(simulate(plain((0, 0, 40, 6)), pair, seed=1, record=0.1), 30))

    assert spread("friends") < 4 < 15 < spread(None)


def test_any_lengths_of_step_give_the_same_crowd():
    site, agents = room(6, 6, (3, 1.0)), placed(people(20, 2), (0, 0, 6, 6), [(10, 0, 3)], 2)
    whole, pieces = Crowd(site, agents, seed=2), Crowd(site, agents, seed=2)
    whole.step(6.0)
    for _ in range(24):
        pieces.step(0.25)
    np.testing.assert_allclose(whole.poses(), pieces.poses())


def test_running_out_of_time_is_a_stall_and_not_a_barrier():
    outcome = simulate(plain((0, 0, 14, 4)), [added.ACROSS], seed=1, seconds=2)
    assert (outcome.stalled[0], outcome.blocked[0]) == (True, False)


def test_a_bad_agent_is_named():
    with pytest.raises(InputError, match="agent 1: start_time is -1"):
        simulate(plain((0, 0, 14, 4)), [added.ACROSS, replace(added.ACROSS, start_time=-1)], seed=1)


def test_the_shares_of_groups_are_of_people():
    parties = parties_of(read_population({"groups": {2: 0.3, 5: 0.2}}), 20_000, 1)
    assert [each for party in parties for each in party] == list(range(20_000))
    shares = [sum(size for party in parties if len(party) == size) / 20_000 for size in (1, 2, 5)]
    assert shares == pytest.approx([0.5, 0.3, 0.2], abs=0.02)
