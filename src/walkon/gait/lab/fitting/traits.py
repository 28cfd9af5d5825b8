"""The deficits that a fit may use. Each is one number from 0, where it is absent, to 1."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from walkon.body.deficits import Deficit

Entry: TypeAlias = dict[str, Any]  # one item of a gait file's `deficits`


@dataclass(frozen=True, slots=True)
class Trait:
    """A range's `span` is how far one end moves in: up from the least angle, or if negative down from the most."""

    kind: str
    site: str = "body"
    span: float = 1.0  # a severity, or degrees of flexion
    needs: str = "knee_flexion"  # the curve without which nothing shows it

    def start(self, least: Mapping[str, float]) -> float:
        """Where a range's end is at amount 0. `least` is each joint's least flexion in a normal walk of this stride."""
        return least[self.site] if self.span > 0 else Deficit("range", self.site).healthy_angles(0)[1]

    def entry(self, amount: float, side: str, least: Mapping[str, float]) -> Entry:
        value = amount * self.span
        if self.kind == "posture":
            return {"posture": self.site, "side": side, "flexion": value}
        if self.kind == "range":
            ends, end = list(Deficit("range", self.site).healthy_angles(0)), int(self.span < 0)
            ends[end] = min(max(self.start(least) + value, ends[0]), ends[1])
            return {"joint": self.site, "side": side, "flexion": ends}
        return deficit(self.kind, self.site, side, value)


def deficit(kind: str, site: str, side: str, severity: float) -> Entry:
    return {"deficit": kind, **({} if site == "body" else {"site": site}), "side": side, "severity": severity}


_HIP, _ANKLE = "hip_flexion", "ankle_dorsiflexion"
BENT_KNEE, TIGHT_CALF = Trait("range", "knee", 70), Trait("range", "ankle", -70, _ANKLE)
OF_EACH_LEG = (
    Trait("range", "hip", 45, _HIP),
    Trait("posture", "hip", 40, _HIP),
    Trait("posture", "hip", -30, _HIP),
    Trait("stiffness", "hip", 0.8, _HIP),
    Trait("weakness", "hip-extensors", 0.95, "trunk_tilt"),
    Trait("weakness", "hip-abductors", 0.95, "trunk_side_lean"),
    BENT_KNEE,
    Trait("posture", "knee", 45),
    Trait("stiffness", "knee", 0.95),
    Trait("knee-snap"),
    Trait("knee-yield"),
    TIGHT_CALF,
    Trait("posture", "ankle", 30, _ANKLE),
    Trait("posture", "ankle", -40, _ANKLE),
    Trait("stiffness", "ankle", 0.95, _ANKLE),
    Trait("weakness", "dorsiflexors", 1.0, _ANKLE),
    Trait("weakness", "plantarflexors", 1.0, _ANKLE),
    Trait("short-stance"),
)
# For curves that come with no stride.
OF_THE_STRIDE = (Trait("smallness", "hip", 0.9, _HIP), Trait("long-steps", span=0.6, needs=_HIP))
