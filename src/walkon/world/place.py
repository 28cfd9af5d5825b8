"""A place."""

from dataclasses import dataclass

from walkon.errors import InputError
from walkon.geometry.mesh import Mesh


@dataclass(frozen=True, slots=True, eq=False)
class Place:
    def height_at(self, x: float, z: float, near: float | None = None) -> float:
        """The height of the ground; of several floors above one another, the one nearest `near`, else the lowest."""
        return 0.0

    def meshes(self) -> dict[str, Mesh]:
        return {}


def read_place(description: object) -> Place:
    """From the mapping that a scene file holds under `place`. None is an endless floor at y = 0."""
    if description is not None:
        raise InputError("place is not supported by this version of walkon.")
    return Place()
