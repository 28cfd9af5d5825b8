"""Reads a large table of plain decimals quickly. Anything unusual is left for a slower reader to take or to explain."""

import numpy as np

from walkon.arrays import Bytes, Floats
from walkon.kernels import kernel

_TENS = 10.0 ** np.arange(23)  # which are all exact
_SPACE, _NEWLINE, _MINUS, _POINT, _ZERO, _E = b" \n-.0e"


def plain_table(text: str, rows: int, columns: int) -> Floats | None:
    """None unless it has just that many lines and numbers, each of up to 18 digits and below a thousand million."""
    if 2 * rows * columns > len(text) + 1 or not text.isascii():
        return None
    table = np.empty((rows, columns))
    return table if _parse(np.frombuffer((text + "\n").encode(), np.uint8), table.reshape(-1), columns) else None


@kernel
def _parse(data: Bytes, values: Floats, columns: int) -> bool:
    """The data end with a newline, which stops every loop."""
    one, at, count, line_began = np.uint64(1), np.uint64(0), 0, 0
    while at < np.uint64(len(data)):
        if data[at] <= _SPACE:
            if data[at] == _NEWLINE:
                if count != line_began and count != line_began + columns:
                    return False
                line_began = count
            at += one
            continue
        sign, whole, decimals = 1.0 - 2.0 * (data[at] == _MINUS), 0, 0
        at += np.uint64(data[at] == _MINUS)
        first = at
        while np.uint8(data[at] - _ZERO) < 10:
            whole, at = 10 * whole + int(data[at]) - _ZERO, at + one
        digits = np.int64(at - first)
        if data[at] == _POINT:
            at = first = at + one
            while np.uint8(data[at] - _ZERO) < 10:
                whole, at = 10 * whole + int(data[at]) - _ZERO, at + one
            decimals = int(np.int64(at - first))
        if digits > 9 or not 0 < digits + decimals <= 18:
            return False
        if data[at] | 32 == _E and data[at + one] == _MINUS:
            at, power = at + one + one, 0
            while np.uint8(data[at] - _ZERO) < 10 and power < 100:
                power, at = 10 * power + int(data[at]) - _ZERO, at + one
            decimals += power if power else 99
        if data[at] > _SPACE or count == len(values) or decimals > 90:
            return False
        values[count] = sign * whole / (_TENS[decimals] if decimals < len(_TENS) else 10.0**decimals)
        count += 1
    return count == len(values)
