"""The straight walk of a gait laboratory."""

from typing import Any

from walkon import arguments
from walkon.behavior.acts.locomotion import too_fast
from walkon.gait import orders
from walkon.gait.orders import Order
from walkon.scene.scene import Scene

_RUN_UP = 12.0  # seconds, enough to reach any pace


def straight_walk(speed: float | None, seconds: float, seed: int, **traits: Any) -> Scene:
    """One person who passes the origin at time 0, already at a steady pace along +Z."""
    scene = Scene(seed, seconds)
    walker = scene.add_person("person", **traits)._walker
    pace = walker.comfortable
    if speed is not None:
        fastest = round(orders.FASTEST_RUN * walker.unit_speed, 1) - 0.1
        pace = arguments.number("speed", speed, orders.SLOWEST, fastest) / walker.unit_speed
    asked = Order(((0.0, 1e7),), pace, runs=pace > orders.FASTEST_WALK)
    order = walker.within_means(asked)
    if order.speed < asked.speed:
        scene._director.warn("person", *too_fast(walker, asked, order))
    rehearsal = walker.double()
    rehearsal.give(order, -_RUN_UP)
    rehearsal.advance(0.0)
    walker.stand_at((0.0, -rehearsal.place(0.0)[1], 0.0))
    walker.give(order, -_RUN_UP)
    scene._stage.advance_movers()
    scene._stage.walkers.take_strikes()
    return scene
