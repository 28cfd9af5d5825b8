"""The helmsman of the paper on active perception: its claims measured, and a scene of her at the tiller."""

from functools import partial
from typing import Any

from walkon.errors import InputError
from walkon.examples.catalogue import Order
from walkon.executor import Executor
from walkon.formats.registry import check_outputs
from walkon.formats.sailing_log import read_log
from walkon.mind.sailing import identification, trials
from walkon.mind.sailing.helm import TERMS
from walkon.mind.sailing.yacht import RATE

_SEEDS, _SHORTEST_LOG = 20, 60.0


def run(order: Order) -> dict[str, Any]:
    check_outputs(order.outputs, 1)
    first, measures = order.seed or 0, dict[str, Any]()
    if order.source:
        measures = _own_log(order, first)
    elif order.measured:
        seeds = range(first, first + (order.seeds or _SEEDS))
        with Executor() as executor:
            rows = executor.run("Sailing", [partial(trials.trial, seed) for seed in seeds])
        measures = {"reenactment": True, "seeds": len(seeds), **trials.summary(rows)}
    if order.outputs:
        from walkon.examples.cockpit import sailing

        sailing(first, order.fps).save(*order.outputs)
    return measures


def _own_log(order: Order, first: int) -> dict[str, Any]:
    """It is fitted on its first half and tried on its second. The seeds draw only the random partitions."""
    assert order.source
    if len(log := read_log(order.source, RATE)) < _SHORTEST_LOG * RATE:
        cause = f"the log lasts {len(log) / RATE:g} s, and must last at least {_SHORTEST_LOG:g}"
        raise InputError(cause, source=str(order.source))
    seeds, half = range(first, first + (order.seeds or _SEEDS)), len(log) // 2
    fits = [identification.identified(log[:half], log[half:], seed) for seed in seeds]
    coefficients = {name: dict(zip(TERMS, own.round(4).tolist(), strict=True)) for name, own in fits[0][1].items()}
    return {"seeds": len(seeds), **trials.summary([each for each, _ in fits]), "coefficients": coefficients}
