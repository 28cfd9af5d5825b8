"""10,000 people who cross a real plan, beside JuPedSim's collision-free speed model at the same time step."""

from collections.abc import Iterator

import jupedsim
import numpy as np
import shapely
from timing import Row, corpus, side_by_side

from walkon.scene.sites import site_of
from walkon.studies.rows import WALKER
from walkon.world.crowd.rows import STEP
from walkon.world.crowd.simulation import Agent, Crowd

PEOPLE, STEPS, APART = 10_000, 10, 0.75


def measure() -> Iterator[Row]:
    path = corpus() / "places" / "wkt" / "sib2023_entrance.wkt"
    floor = max(shapely.get_parts(shapely.from_wkt(path.read_text())), key=lambda part: part.area)
    (west, south, east, north), inner = floor.bounds, floor.buffer(-0.5)
    grid = np.stack(np.meshgrid(np.arange(west, east, APART), np.arange(south, north, APART)), axis=-1).reshape(-1, 2)
    spots = np.random.default_rng(0).permutation(grid[shapely.contains_xy(inner, *grid.T)])
    starts, goal = spots[:PEOPLE], spots[np.argmax(spots[:, 0])]
    agents = [Agent(WALKER, (x, 0.0, -y), ((goal[0], 0.0, -goal[1]),)) for x, y in starts.tolist()]
    own = Crowd(site_of(path), agents, seed=0)
    peer = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=floor, dt=STEP)
    stage = peer.add_waypoint_stage(tuple(goal), 0.5)
    journey = peer.add_journey(jupedsim.JourneyDescription([stage]))
    for at in starts.tolist():
        settings = {"journey_id": journey, "stage_id": stage, "desired_speed": WALKER.speed}
        peer.add_agent(jupedsim.CollisionFreeSpeedModelAgentParameters(position=tuple(at), **settings))
    ours, theirs = side_by_side(lambda: own.step(STEPS * STEP), lambda: peer.iterate(STEPS), rounds=3)
    ends = own.poses()[:, ::2] * (1, -1), np.array([agent.position for agent in peer.agents()])
    gone = [np.nanmean(np.linalg.norm(each - starts, axis=1)) for each in ends]
    if len(starts) < PEOPLE or not 0.67 < gone[0] / gone[1] < 1.5:
        raise SystemExit(f"The two crowds of {len(starts)} differ: on average they have gone {gone} m.")
    yield Row("A step of 10,000 people on a real plan", ours / STEPS, "JuPedSim", theirs / STEPS, 5, True)
