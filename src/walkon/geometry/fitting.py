"""Nonlinear least squares for problems whose residuals are cheaper by the batch."""

from collections.abc import Callable
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from walkon.arrays import Floats


def least_squares(residuals: Callable[[Floats], Floats], start: Floats, enough: float = 1e-4, most: int = 60) -> Floats:
    """Levenberg-Marquardt. `residuals` maps (batch, unknowns) to (batch, residuals), so a Jacobian is one call.

    It stops after `most` steps, or at one that takes less than the share `enough` off the cost.
    """
    # On matrices this small, threads only spin, and the last digits would depend on how many there are.
    with _libraries().limit(limits=1):
        return _descend(residuals, start, enough, most)


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def _descend(residuals: Callable[[Floats], Floats], start: Floats, enough: float, most: int) -> Floats:
    unknowns, damping, nudge = start, 1e-4, 1e-6
    nudges = np.vstack([np.zeros(len(start)), nudge * np.eye(len(start))])
    for _ in range(most):
        batch = residuals(unknowns + nudges)
        error, change = batch[0], batch[1:]
        change -= error
        curvature, slope = change @ change.T / nudge**2, change @ error / nudge
        while True:
            step = np.linalg.solve(curvature + damping * np.diag(np.diag(curvature) + 1e-9), -slope)
            gain = 1 - np.sum(residuals((unknowns + step)[None]) ** 2) / (np.sum(error**2) + 1e-30)
            if gain > 0 or damping > 1e3:
                break
            damping *= 5
        if gain > 0:
            unknowns, damping = unknowns + step, damping / 8
        if gain < enough:
            break
    return unknowns
