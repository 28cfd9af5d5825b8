"""A traveller from the description of a person."""

from collections.abc import Mapping, Sequence
from typing import Any

from walkon import arguments
from walkon.body.aids import read_aid
from walkon.body.condition import Condition
from walkon.body.dimensions import dimensions_of
from walkon.body.impairments import read_impairments
from walkon.errors import InputError
from walkon.gait.travel import REFERENCE_CHAIR, traveller_with
from walkon.scene.bodies import BodyFile, make_body
from walkon.world.travel import Traveller

_NO_BEARING = ("at", "facing", "voice", "walks")


def traveller_from(
    id: str = "traveller",
    *,
    body: BodyFile | None = None,
    impairments: Sequence[str | Mapping[str, Any]] = (),
    aid: str | Mapping[str, Any] | None = None,
    chair: Mapping[str, float] | None = None,
    **traits: Any,
) -> Traveller:
    """From the arguments of `Scene.add_person`. `chair` holds a wheelchair's own `width` and `length`."""
    made = make_body(id, body, {name: value for name, value in traits.items() if name not in _NO_BEARING})
    condition = Condition(read_impairments(impairments), read_aid(aid), made.age)
    return traveller_with(dimensions_of(made), condition, None if chair is None else _chair_size(chair))


def _chair_size(chair: object) -> tuple[float, float]:
    if not isinstance(chair, Mapping) or not set(chair) <= {"width", "length"}:
        raise InputError(f"chair is {chair!r}; write its size in metres, such as {{width: 0.8, length: 1.4}}.")
    return (
        arguments.number("the chair's width", chair.get("width", REFERENCE_CHAIR[0]), 0.3, 1.5),
        arguments.number("the chair's length", chair.get("length", REFERENCE_CHAIR[1]), 0.5, 2.5),
    )
