"""A fitted walk as a gait file, which a scene or `walkon walk --gait` can play."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from walkon.arrays import Floats
from walkon.body.dimensions import dimensions_of
from walkon.body.human.build import build_human
from walkon.body.human.traits import Traits
from walkon.errors import InputError
from walkon.gait.lab.analysis import Analysis
from walkon.gait.lab.fitting.bearing import bearing, wide_base
from walkon.gait.lab.fitting.likeness import Likeness
from walkon.gait.lab.fitting.model import Pace
from walkon.gait.lab.fitting.search import nearest
from walkon.gait.lab.fitting.traits import Entry
from walkon.gait.normal import GRAVITY

_LIKE_THE_DEFAULT = 0.1  # a share of leg length
_SLIGHT = 0.03  # a severity
# Each pass, the work allowed to it in solved cycles, and the worst curve's degrees RMS at which no other follows.
_AFRESH = "Trying another start"
_PASSES = (
    ("Fitting deficits", 210, 4.0),
    ("Refining the fit", 150, 4.7),
    (_AFRESH, 200, 4.8),
    ("Refining that", 200, 0.0),
)


def fit_profile(analysis: Analysis, source: str, play: Callable[[list[Entry]], Analysis]) -> str:
    """The text of the file. `play` walks a body with some deficits, and measures the walk."""
    if analysis.running:
        raise InputError("this is running, and deficits are fitted only to walking")
    pace, lines = _pace(analysis)
    likeness = Likeness(analysis, pace, list(bearing(analysis, pace)))
    amounts, fits = likeness.guess(), []
    # A body is not the solver's average figure. So the answer is played, and if it strays the search allows for that.
    for label, probes, good_enough in _PASSES:
        start = likeness.second_guess(amounts) if label == _AFRESH else amounts
        best = nearest(likeness, start, probes, label)
        amounts, entries = best.amounts, likeness.entries(best.amounts)
        entries = _tidied([*entries, *wide_base(analysis, entries, pace)])
        likeness.allow_for(best.walk, play(entries))
        fits.append((entries, likeness.residuals(best.walk)))
        if _worst(fits[-1][1]) < good_enough or likeness.near_normal:
            break
    entries, residuals = min(fits, key=lambda fit: _worst(fit[1]))
    lines += ["Degrees RMS between this profile's walk and the measured one, with offsets removed (left, right):"]
    lines += [f"  {name}: {', '.join(f'{each:.1f}' for each in pair)}" for name, pair in residuals.items()]
    lines += ["Other deficits may fit as well. These are a likeness of the walk, and no diagnosis."]
    subject = " in ".join(filter(None, (analysis.person, source)))
    about = "".join(letter if letter.isprintable() else "?" for letter in f"Fitted to {subject}.")[:200]
    return "\n".join(
        [
            *(f"# {line}" for line in lines),
            "walkon: 1",
            f"about: {json.dumps(about, ensure_ascii=False)}",
            "side: both",
            "severity: 0.5  # the severity at which this is the measured walk",
            f"deficits:{'' if entries else ' []'}",
            *(f"  - {_flow(entry)}" for entry in entries),
            "",
        ]
    )


def _pace(analysis: Analysis) -> tuple[Pace | None, list[str]]:
    """Pace scales with a body. Someone near the default one's size is fitted on it, so that it walks at their speed."""
    speed, stride, leg = analysis.speed, analysis.stride_length, analysis.leg_length
    if not (speed and stride and leg):
        return None, ["The recording gives no speed, so the pace is the one that these deficits lead to."]
    default = float(dimensions_of(build_human(Traits())).leg)
    alike = abs(leg / default - 1) < _LIKE_THE_DEFAULT
    leg, body = (default, "the default body") if alike else (leg, f"a body whose hips are {leg:.2f} m high")
    measured = f"Measured: {speed:.2f} m/s in strides of {stride:.2f} m. The profile aims at that on {body}."
    return Pace(speed / (GRAVITY * leg) ** 0.5, stride / leg), [measured]


def _worst(residuals: Mapping[str, Floats]) -> float:
    return float(max(sides.max() for sides in residuals.values()))


def _tidied(entries: list[Entry]) -> list[Entry]:
    """Rounded, with none that is too slight to matter, and with one entry for what both sides have alike."""

    def rounded(key: str, value: Any) -> Any:
        return value if isinstance(value, str) else (np.round(value, 3 if key == "severity" else 0) + 0.0).tolist()

    kept = [{key: rounded(key, value) for key, value in entry.items()} for entry in entries]
    kept = [entry for entry in kept if entry.get("severity", 1) > _SLIGHT]
    twice = [entry for entry in kept if entry["side"] == "left" and entry | {"side": "right"} in kept]
    kept = [entry for entry in kept if entry["side"] != "right" or entry | {"side": "left"} not in twice]
    return [entry | {"side": "both"} if entry in twice else entry for entry in kept]


def _flow(entry: Entry) -> str:
    def written(value: Any) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(written, value))}]"
        return value if isinstance(value, str) else f"{value:g}"

    return "{" + ", ".join(f"{key}: {written(value)}" for key, value in entry.items()) + "}"
