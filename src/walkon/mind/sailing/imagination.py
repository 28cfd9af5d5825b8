"""The yacht as a helmsman imagines it. It is learnt from a log, and knows nothing of the waves to come."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from walkon.arrays import Floats
from walkon.mind.sailing.yacht import MOST_RUDDER

MEMORY = 8  # readings from which the next is imagined
_FOLLOWS, _MOST_MOVE = 0.7, 5.0  # the share of its way that the rudder goes in a reading, and the most degrees


@dataclass(frozen=True, slots=True, eq=False)
class ImaginedYacht:
    """The six sensors are linear in the last readings and in the rudder."""

    usual: Floats  # (7,)
    weights: Floats  # (7 MEMORY + 1, 6)

    @classmethod
    def of(cls, log: Floats) -> Self:
        usual = log.mean(axis=0)
        off = log - usual
        causes = np.hstack([*(off[lag : lag - MEMORY] for lag in range(MEMORY)), off[MEMORY:, 6:]])
        return cls(usual, np.linalg.lstsq(causes, off[MEMORY:, :6], rcond=None)[0])

    def sail(self, recent: Floats, helm: float) -> Floats:
        """The reading after these (MEMORY, 7). The rudder takes time to go where it is put."""
        last = recent[-1, 6]
        rudder = last + min(max(_FOLLOWS * (min(max(helm, -MOST_RUDDER), MOST_RUDDER) - last), -_MOST_MOVE), _MOST_MOVE)
        causes = np.append(recent - self.usual, rudder - self.usual[6])
        return np.append(self.usual[:6] + causes @ self.weights, rudder)
