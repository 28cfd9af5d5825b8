"""A small yacht on a broad reach, in gusts and a following sea. It is plausible, and is fitted to no real boat.

Angles are degrees. The wind is on the port quarter. The compass rises as she bears away, and the vane as she luffs.
"""

import math
from typing import NamedTuple

import numpy as np

from walkon.arrays import Floats
from walkon.kernels import kernel

RATE = 8  # readings a second
COURSE, WIND_ANGLE, MOST_RUDDER = 250.0, 40.0, 30.0
WAVE_SPEED, WAVE_LENGTH = 8.5, 46.0  # of the main swell, in m/s and metres
_SUBSTEPS = 4
_TIME, _RUN, _HEADING, _TURN, _SPEED, _HEEL, _HEELING, _RUDDER, _SLOPE, _WIND, _VANE, _HEAVE = range(12)


class Reading(NamedTuple):
    """The six sensors, and the rudder."""

    roll: float
    pitch: float  # bow up
    compass: float
    speed: float  # m/s
    wind_speed: float
    wind_angle: float  # from dead astern
    rudder: float


class Yacht:
    def __init__(self, seed: int) -> None:
        self._random = random = np.random.default_rng([seed % 2**32, 1997])
        lengths = WAVE_LENGTH * np.array([1.0, random.uniform(0.6, 0.75), random.uniform(1.3, 1.6)])
        self.waves = np.column_stack([(0.75, 0.22, 0.3), 2 * np.pi / lengths, random.uniform(0, 2 * np.pi, 3)])
        self._gusts = random.uniform((0.03, 0.0, 0.02, 0.0), (0.5, 2 * np.pi, 0.3, 2 * np.pi), (6, 4))
        self.state = np.zeros(12)
        self.state[[_SPEED, _HEEL]] = 4.2, 9.0

    @property
    def slope(self) -> float:
        """Of the water under her, down toward the bow. A sailor sees it, and no instrument does."""
        return float(self.state[_SLOPE])

    @property
    def afloat(self) -> tuple[float, float, float]:
        """The seconds gone, the metres that she has run down the waves, and her height on them."""
        return float(self.state[_TIME]), float(self.state[_RUN]), float(self.state[_HEAVE])

    def sail(self, rudder: float) -> Reading:
        """For an eighth of a second."""
        _sail(self.state, self.waves, self._gusts, min(max(rudder, -MOST_RUDDER), MOST_RUDDER))
        own, noise = self.state.tolist(), self._random.normal(0.0, 0.1, 5).tolist()
        return Reading(
            *(own[_HEEL] + noise[0], noise[1] - math.degrees(own[_SLOPE]), COURSE + own[_HEADING] + noise[2]),
            *(own[_SPEED] + 0.2 * noise[3], own[_WIND], own[_VANE] + 5.0 * noise[4], own[_RUDDER]),
        )


@kernel
def _sail(state: Floats, waves: Floats, gusts: Floats, rudder: float) -> None:
    dt = 1.0 / (RATE * _SUBSTEPS)
    for _ in range(_SUBSTEPS):
        time, speed, heel, wind, shift, slope, heave = state[_TIME], state[_SPEED], state[_HEEL], 10.0, 0.0, 0.0, 0.0
        for gust in gusts:
            wind += 0.6 * math.sin(gust[0] * time + gust[1])
            shift += 2.0 * math.sin(gust[2] * time + gust[3])
        for wave in waves:
            phase = wave[1] * state[_RUN] - math.sqrt(9.81 * wave[1]) * time + wave[2]
            slope, heave = slope + wave[0] * wave[1] * math.sin(phase), heave + wave[0] * math.cos(phase)
        angle, to_the_waves = math.radians(WIND_ANGLE + shift - state[_HEADING]), math.radians(20.0 - state[_HEADING])
        power = (wind / 10.0) ** 2
        # Luffing brings the wind forward, which drives her harder and heels her more. A heeled hull luffs by itself.
        drive = power * (0.3 + 0.75 * math.sin(min(abs(angle), 1.5))) + 4.0 * slope * math.cos(to_the_waves)
        drag = speed**2 * (0.04 + 2e-5 * state[_RUDDER] ** 2 + 1e-5 * heel**2)
        leaning = 15.0 * power * math.sin(angle) + 60.0 * slope * math.sin(to_the_waves) + 0.12 * speed * state[_TURN]
        grip = speed**2 * math.cos(math.radians(heel)) ** 3
        turning = 0.085 * grip * state[_RUDDER] - 0.25 * heel * (1.0 + abs(heel) / 25.0)
        turning -= 70.0 * slope * math.sin(2.0 * to_the_waves)  # The face of a wave slews her across it.
        state[_RUDDER] += dt * min(max((rudder - state[_RUDDER]) / 0.12, -40.0), 40.0)
        state[_SPEED] = max(speed + dt * (drive - drag), 0.5)
        state[_HEELING] += dt * (3.2 * (leaning - heel) - 0.9 * state[_HEELING])
        state[_TURN] += dt * (turning - 1.1 * state[_TURN])
        state[_HEEL], state[_HEADING] = heel + dt * state[_HEELING], state[_HEADING] + dt * state[_TURN]
        state[_TIME], state[_RUN] = time + dt, state[_RUN] + dt * speed * math.cos(to_the_waves)
        state[_SLOPE], state[_WIND], state[_HEAVE] = slope, wind, heave
        state[_VANE] = math.degrees(angle) - 0.3 * state[_HEELING]
