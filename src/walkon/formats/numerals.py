"""Reads a large table of plain decimals quickly. Anything unusual is left for a slower reader to take or to explain."""

from typing import Any

import numpy as np

from walkon.arrays import Bytes, Floats
from walkon.geometry.lanes import bytes_below, first_lane, word_at
from walkon.kernels import kernel, routine

SPARE = 80  # newlines that must follow the data, since many bytes are read at a time
_TENS = 10.0 ** np.arange(23)  # which are all exact
_WHOLE_TENS = 10 ** np.arange(8)
_SPACE, _FIRST_SHOWN, _TAB, _RETURN, _NEWLINE, _MINUS, _POINT, _ZERO, _E = b" !\t\r\n-.0e"
_EACH = 0x0101010101010101


def plain_table(data: Bytes, rows: int, columns: int) -> Floats | None:
    """None unless it has just that many lines and numbers, each of up to 18 digits and below a thousand million."""
    if 2 * rows * columns > len(data) or data[-SPARE:].tolist() != [_NEWLINE] * SPARE:
        return None
    table = np.empty((rows, columns))
    return table if _parse(data, table.reshape(-1), columns) else None


@kernel
def _parse(data: Bytes, values: Floats, columns: int) -> bool:
    """Where numbers begin is found first, so that the processor can work on several at once."""
    count, line_began, after_gap = 0, 0, 1
    for block in range(0, len(data) - SPARE + 1, 64):
        gaps, controls = bytes_below(data, block, _FIRST_SHOWN), bytes_below(data, block, _SPACE)
        waiting, after_gap = ~gaps & (gaps << 1 | after_gap) | controls, gaps >> 63 & 1
        while waiting:
            at, waiting = np.uint64(block + first_lane(waiting)), waiting & (waiting - 1)
            if data[at] > _SPACE:
                value, plain = _number(data, at)
                if not plain or count == len(values):
                    return False
                values[np.uint64(count)], count = value, count + 1
            elif data[at] == _NEWLINE and (count == line_began or count == line_began + columns):
                line_began = count
            elif data[at] != _TAB and data[at] != _RETURN:
                return False
    return count == len(values)


@routine
def _number(data: Bytes, at: Any) -> tuple[float, bool]:
    """Its value, and whether it is plain."""
    one, sign, decimals = np.uint64(1), 1.0 - 2.0 * (data[at] == _MINUS), 0
    at += np.uint64(data[at] == _MINUS)
    whole, digits = _digits(data, at, np.int64(0))
    at += np.uint64(digits)
    if data[at] == _POINT:
        whole, decimals = _digits(data, at + one, whole)
        at += one + np.uint64(decimals)
    if digits > 9 or not 0 < digits + decimals <= 18:
        return 0.0, False
    if data[at] <= _SPACE:
        return sign * whole / _TENS[np.uint64(decimals)], True
    if data[at] | 32 != _E or data[at + one] != _MINUS:
        return 0.0, False
    power, digits = _digits(data, at + one + one, np.int64(0))
    return sign * whole / 10.0 ** (decimals + power), 0 < digits < 3 and data[at + np.uint64(digits + 2)] <= _SPACE


@routine
def _digits(data: Bytes, at: Any, before: Any) -> tuple[Any, Any]:
    """`before` with the digits at `at` written after it, and their count. The first seven need no branch."""
    word = word_at(data, at) ^ (_ZERO * _EACH)
    others = ((word & 0x7F * _EACH) + 0x76 * _EACH | word) >> 7 & _EACH  # a bit for each byte that is over 9
    count = first_lane(others | 1 << 56) >> 3
    word = word << 8 << (56 - 8 * count)
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF
    value = before * _WHOLE_TENS[np.uint64(count)] + ((word * 10_000 + (word >> 32)) & 0xFFFFFFFF)
    while np.uint8(data[at + np.uint64(count)] - _ZERO) < 10:
        value, count = 10 * value + int(data[at + np.uint64(count)]) - _ZERO, count + 1
    return value, count
