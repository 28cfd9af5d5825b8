"""Fit the normal walking model and write its coefficients into the package.

    python scripts/fit_gait.py CORPUS/gait

Bovi et al. 2011 is left out on purpose: the tests compare the finished walk with it.
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np

from walkon.arrays import Floats
from walkon.gait.normal import COEFFICIENTS, GRAVITY, harmonics, to_standard_phase

HARMONICS = 7
SPEED_HARMONICS = 5
LEG_SHARE_OF_HEIGHT = 0.53
COMFORTABLE = 0.424  # Fukuchi's dimensionless speed
# Fukuchi gives no toe-off time. Its push-off comes this much of a cycle after Schwartz's at the same speed.
LATER_TOE_OFF = 0.02
VARIABLES = ("hip_flexion", "knee_flexion", "ankle_dorsiflexion", "pelvis_tilt", "pelvis_obliquity", "pelvis_rotation")
CREDITS = {
    "comfortable": "Fukuchi, Fukuchi and Duarte 2018, PeerJ 6:e4640 (CC BY 4.0)",
    "comfortable (a third), speed, stance": "regressed on Schwartz, Rozumalski and Trost 2008, J Biomech 41:1639",
    "stride": "Lencioni et al. 2019, Sci Data 6:309 (CC0)",
}


def read(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def series(table: list[dict[str, str]], group: str, variable: str, stance: float, count: int) -> Floats:
    """Fourier coefficients of one measured curve, with toe-off moved to the standard phase."""
    rows = [row for row in table if (row["group"], row["variable"]) == (group, variable)]
    phase = to_standard_phase(np.array([float(row["percent"]) for row in rows]) / 100, stance)
    values = np.array([float(row["mean"]) for row in rows])
    return np.linalg.lstsq(harmonics(phase, count), values, rcond=None)[0]


def power_law(x: Floats, y: Floats) -> list[float]:
    exponent, intercept = np.polyfit(np.log(x), np.log(y), 1)
    return [round(float(np.exp(intercept)), 4), round(float(exponent), 4)]


def stride_law(strides: list[dict[str, str]]) -> list[float]:
    walks = [row for row in strides if row["task"] == "Walking" and float(row["age"]) >= 18]
    leg = np.array([float(row["height_cm"]) for row in walks]) / 100 * LEG_SHARE_OF_HEIGHT
    speed, stride = (np.array([float(row[name]) for row in walks]) for name in ("speed_m_s", "stride_m"))
    return power_law(speed / np.sqrt(GRAVITY * leg), stride / leg)


def main(folder: Path) -> None:
    fukuchi, schwartz = (read(folder / "normative" / name) for name in ("fukuchi2018.csv", "schwartz2008.csv"))
    groups = [row for row in read(folder / "spatiotemporal.csv") if row["file"] == "schwartz2008"]
    speeds = np.array([float(row["dimensionless_speed"]) for row in groups])
    stance_law = power_law(speeds, np.array([float(row["stance_pct"]) for row in groups]) / 100 + LATER_TOE_OFF)

    def stance(speed: float) -> float:
        return float(stance_law[0] * speed ** stance_law[1])

    curves = {}
    for variable in VARIABLES:
        comfortable = [
            series(fukuchi, group, variable, stance(COMFORTABLE), HARMONICS)
            for group in ("young_treadmill_comfortable", "young_overground_comfortable")
        ]
        by_speed = [
            series(schwartz, row["group"], variable, stance(speed) - LATER_TOE_OFF, SPEED_HARMONICS)
            for row, speed in zip(groups, speeds, strict=True)
        ]
        quadratic, linear, _ = np.polyfit(speeds - COMFORTABLE, np.array(by_speed), 2)
        # Laboratories differ by two or three degrees, so the curve at the comfortable speed draws on both.
        comfortable.append(series(schwartz, "free", variable, stance(COMFORTABLE), HARMONICS))
        curves[variable] = [np.round(terms, 3).tolist() for terms in (np.mean(comfortable, axis=0), linear, quadratic)]

    model = {
        "credits": CREDITS,
        "comfortable": COMFORTABLE,
        "measured_speeds": [speeds.min(), speeds.max()],
        "stride": stride_law(read(folder / "normative" / "lencioni2019_strides.csv")),
        "stance": stance_law,
        "curves": curves,
    }
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in model.items())
    COEFFICIENTS.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
