"""Fit what the gait laboratory's normal bands need beyond the walking model, and write it into the package.

    python scripts/fit_gait_bands.py CORPUS/gait

Bovi et al. 2011 is left out on purpose: the tests compare the bands with it.
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np

from walkon.arrays import Floats
from walkon.gait import normal
from walkon.gait.lab.angles import PROFILE_ANGLES
from walkon.gait.lab.bands import COEFFICIENTS

COMFORTABLE = 0.424  # Fukuchi's dimensionless speed
FUKUCHI_GROUP = "young_treadmill_comfortable"
ONLY_IN_SCHWARTZ = ("hip_adduction", "hip_rotation", "foot_progression")
HARMONICS, SPEED_HARMONICS, SPREAD_HARMONICS, PITCH_HARMONICS = 4, 2, 2, 7
CREDITS = {
    "foot_pitch, and the other spreads": "Fukuchi, Fukuchi and Duarte 2018, PeerJ 6:e4640 (CC BY 4.0)",
    ", ".join(ONLY_IN_SCHWARTZ): "regressed on Schwartz, Rozumalski and Trost 2008, J Biomech 41:1639",
    "step_width": "Lencioni et al. 2019, Sci Data 6:309 (CC0)",
}

Table = list[dict[str, str]]


def read(path: Path) -> Table:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def series(table: Table, group: str, variable: str, column: str, stance: float, count: int) -> Floats:
    """Fourier coefficients of one column of a measured curve, with toe-off moved to the standard phase."""
    rows = [row for row in table if (row["group"], row["variable"]) == (group, variable)]
    phase = normal.to_standard_phase(np.array([float(row["percent"]) for row in rows]) / 100, stance)
    values = np.array([float(row[column]) for row in rows])
    return np.linalg.lstsq(normal.harmonics(phase, count), values, rcond=None)[0]


def main(folder: Path) -> None:
    fukuchi, schwartz = (read(folder / "normative" / name) for name in ("fukuchi2018.csv", "schwartz2008.csv"))
    groups = [row for row in read(folder / "spatiotemporal.csv") if row["file"] == "schwartz2008"]
    speeds = np.array([float(row["dimensionless_speed"]) for row in groups])
    stances = {row["group"]: float(row["stance_pct"]) / 100 for row in groups}
    stance = normal.stance(COMFORTABLE)

    def of_schwartz(group: str, variable: str, column: str, count: int) -> Floats:
        return series(schwartz, group, variable, column, stances[group], count)

    means = {}
    for variable in ONLY_IN_SCHWARTZ:
        by_speed = [of_schwartz(group, variable, "mean", SPEED_HARMONICS) for group in stances]
        means[variable] = of_schwartz("free", variable, "mean", HARMONICS), np.polyfit(speeds, by_speed, 1)[0]
    # The foot's pitch was measured at one speed only.
    means["foot_pitch"] = series(fukuchi, FUKUCHI_GROUP, "foot_pitch", "mean", stance, PITCH_HARMONICS), np.zeros(1)
    spreads = {
        variable: of_schwartz("free", variable, "sd", SPREAD_HARMONICS)
        if variable in ONLY_IN_SCHWARTZ
        else series(fukuchi, FUKUCHI_GROUP, variable, "sd", stance, SPREAD_HARMONICS)
        for variable in (*PROFILE_ANGLES, "foot_pitch")
    }
    strides = read(folder / "normative" / "lencioni2019_strides.csv")
    widths = [float(row["step_width_m"] or "nan") for row in strides if row["task"] == "Walking"]

    model = {
        "credits": CREDITS,
        "comfortable": COMFORTABLE,
        "measured_speeds": [speeds.min(), speeds.max()],
        "step_width": round(float(np.nanmean(widths)), 3),
        "means": {name: [np.round(terms, 2).tolist() for terms in pair] for name, pair in means.items()},
        "spreads": {name: np.round(terms, 2).tolist() for name, terms in spreads.items()},
    }
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in model.items())
    COEFFICIENTS.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
