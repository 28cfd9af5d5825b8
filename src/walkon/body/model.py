"""What the engine knows of a body: a skeleton, the measures that motion needs, and a skin."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from walkon.arrays import Floats, Ints
from walkon.body.skeleton import Skeleton
from walkon.geometry.mesh import Mesh

TRUNK_SECTIONS = 8


@dataclass(frozen=True, slots=True, eq=False)
class Morph:
    """A sparse displacement of a mesh in its bind pose."""

    vertices: Ints  # (moved,) int32, strictly increasing
    deltas: Floats  # (moved, 3) float32, metres at weight 1


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    """One skinned mesh of a body, such as the hair or the shoes."""

    name: str
    mesh: Mesh  # in the bind pose
    joints: Ints  # (vertices, 4) uint16, indices into the skeleton; 0 where the weight is 0
    weights: Floats  # (vertices, 4) float32, each row sums to 1
    morphs: Mapping[str, Morph] = field(default_factory=dict)  # by name; one that moves nothing is left out


@dataclass(frozen=True, slots=True, eq=False)
class Skin:
    """A posed vertex is the sum of weight x world(joint) x inverse_bind(joint) x vertex, as in glTF."""

    parts: tuple[Part, ...]
    inverse_bind: Floats  # (joints, 4, 4) float32, affine, for column vectors
    dual: bool = False  # walkon's own pictures blend the joints as dual quaternions instead


@dataclass(frozen=True, slots=True, eq=False)
class Measures:
    """The outline of the clothed body in the neutral pose, in metres: enough to plant feet and keep limbs apart."""

    height: float
    heel: float  # from below the ankle back to the rear edge of the sole
    toe_tip: float  # from below the ankle forward to the front edge of the sole
    foot_half_width: float
    thigh_radius: float
    arm_radius: float  # at the elbow
    # (TRUNK_SECTIONS, 4): height, half width, front z and back z of the body without its arms,
    # evenly spaced from mid-thigh (round both legs) up to the armpit.
    trunk: Floats


@dataclass(frozen=True, slots=True, eq=False)
class Body:
    """A person's body. The skin is made only when asked for, because a crowd is simulated without one."""

    skeleton: Skeleton
    measures: Measures
    age: float  # years
    skin: Callable[[], Skin]
    lacks: tuple[str, ...] = ()  # what it cannot show, of "arms", "head", "fingers", "eyes" and "face"
    ranges: tuple[Mapping[str, object], ...] = ()  # those that its file states, written as impairments are
    sites: Mapping[str, tuple[int, Floats]] = field(default_factory=dict)  # its file's: a joint, and the way from it
