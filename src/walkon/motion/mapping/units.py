"""Works out a file's unit of length from the size of its figure."""

import math

from walkon.motion.character import Finding
from walkon.motion.mapping.overrides import UNITS

_USUAL = 1.7  # metres
_BELIEVABLE = (0.45, 3.2)  # where the file states its unit, or it is one of the two commonest
_ADULT = (1.35, 2.1)
_COMMONEST = ("m", "cm")
LARGEST_ANIMAL = 20.0  # metres


def find_unit(stated: float | None, stature: float | None, size: float, least: float = _BELIEVABLE[0]) -> Finding:
    """`stature` is a humanoid's height, and `size` any figure's extent, in the file's unit.

    With no unit stated, metres or centimetres are believed if they make it at least `least` tall.
    """
    if stated and (not stature or _BELIEVABLE[0] <= stature * stated <= _BELIEVABLE[1]):
        doubt = f", though the figure is then {size * stated:.0f} m across" if size * stated > LARGEST_ANIMAL else ""
        return Finding(stated, f"the file or its format says so{doubt}")
    if not stature:
        name = "cm" if size > LARGEST_ANIMAL else "m"
        return Finding(UNITS[name], f"a guess, since the figure is {size:.3g} units across")
    against = f", and the file's own unit {stature * stated:.3g} m" if stated else ""
    for names, (low, most) in ((_COMMONEST, (least, _BELIEVABLE[1])), (UNITS, _ADULT)):
        if fitting := [name for name in names if low <= stature * UNITS[name] <= most]:
            name = min(fitting, key=lambda name: abs(math.log(stature * UNITS[name] / _USUAL)))
            return Finding(UNITS[name], f"{name} makes the figure about {stature * UNITS[name]:.2f} m tall{against}")
    return Finding(_USUAL / stature, f"no usual unit fits, so the figure is made {_USUAL} m tall{against}")
