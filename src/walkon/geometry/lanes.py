"""Eight float32 numbers as one value inside kernels: a pixel's samples, eight joints or eight people.

numba vectorises only long loops, and these are short. Lanes are LLVM's portable vectors, so they use
whatever SIMD the processor has. They take `+ - * /`, `math.sqrt`, `math.fabs` and `math.floor`, with plain numbers
spread over all eight. A set of lanes is a bit mask. No index is checked, and arrays must be C-contiguous.
"""

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba import extending
from numba.core import cgutils, types

LANES = 8

Lanes: TypeAlias = Any

# None of these is typed, and neither is the code that they generate.
_extending: Any = extending
_cgutils: Any = cgutils
_types: Any = types

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_MASK = ir.VectorType(ir.IntType(1), LANES)
_lanes = type("LanesType", (_types.Type,), {"__module__": __name__})("Lanes")
LanesType = type(_lanes)  # Cached kernels find the class by this name.
_extending.register_model(LanesType)(lambda manager, kind: _extending.models.PrimitiveModel(manager, kind, _FLOATS))


def _spread(context: Any, builder: Any, value: Any, kind: Any, element: Any = _types.float32) -> Any:
    if kind == _lanes:
        return value
    scalar = context.cast(builder, value, kind, element)
    blank = ir.Constant(ir.VectorType(scalar.type, LANES), ir.Undefined)
    first = builder.insert_element(blank, scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, blank, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """A code generator that calls `emit` with the builder and every argument as lanes."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_spread(context, builder, value, kind) for value, kind in pairs))

    return generate


def _define_operator(function: Any, instruction: str) -> None:
    def result(a: Any, b: Any) -> Any:
        return _lanes if _lanes in (a, b) else None

    _extending.type_callable(function)(lambda context: result)
    generate = _lanewise(lambda builder, a, b: getattr(builder, instruction)(a, b))
    for kinds in ((LanesType, LanesType), (LanesType, _types.Number), (_types.Number, LanesType)):
        _extending.lower_builtin(function, *kinds)(generate)


def _define_function(function: Any, name: str) -> None:
    def emit(builder: Any, a: Any) -> Any:
        return builder.call(
            _cgutils.get_or_insert_function(builder.module, ir.FunctionType(_FLOATS, [_FLOATS]), name), [a]
        )

    _extending.type_callable(function)(lambda context: lambda a: _lanes if a == _lanes else None)
    _extending.lower_builtin(function, LanesType)(_lanewise(emit))


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
_define_function(math.sqrt, "llvm.sqrt.v8f32")
_define_function(math.fabs, "llvm.fabs.v8f32")
_define_function(math.floor, "llvm.floor.v8f32")


def _intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """Kernels call the result with all of the definition's arguments but the first."""
    function: Callable[..., Any] = _extending.intrinsic(definition)
    return function


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """A pointer to the eight elements from `array[row, column]` on, these being the first three arguments."""
    kind = signature.args[0]
    array = context.make_array(kind)(context, builder, values[0])
    index = [context.cast(builder, values[axis], signature.args[axis], _types.intp) for axis in (1, 2)]
    pointer = _cgutils.get_item_pointer(context, builder, kind, array, index)
    return builder.bitcast(pointer, ir.VectorType(context.get_data_type(kind.dtype), LANES).as_pointer())


def _bits(builder: Any, mask: Any) -> Any:
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))


@_intrinsic
def load(typing: Any, array: Any, row: Any, column: Any) -> Any:
    """`array[row, column : column + 8]` of a float32 array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _lanes(array, row, column), generate


@_intrinsic
def store(typing: Any, array: Any, row: Any, column: Any, value: Any) -> Any:
    """Set `array[row, column : column + 8]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        spread = _spread(context, builder, values[3], value, array.dtype)
        builder.store(spread, _address(context, builder, signature, values), align=4)

    return _types.void(array, row, column, value), generate


@_intrinsic
def store_where(typing: Any, array: Any, row: Any, column: Any, value: Any, chosen: Any) -> Any:
    """Set the chosen lanes of `array[row, column : column + 8]`, which is float32 or int32."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, signature, values)
        mask = builder.bitcast(builder.trunc(values[4], ir.IntType(LANES)), _MASK)
        spread = _spread(context, builder, values[3], value, array.dtype)
        blended = builder.select(mask, spread, builder.load(address, align=4))
        # No instruction, but it stops LLVM from choosing a masked store, which is very slow on AMD processors.
        builder.fence("seq_cst", "singlethread")
        builder.store(blended, address, align=4)

    return _types.void(array, row, column, value, _types.int64), generate


@_intrinsic
def matching(typing: Any, array: Any, row: Any, column: Any, value: Any) -> Any:
    """The lanes in which `array[row, column : column + 8]`, of integers, equals a value."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        held = builder.load(_address(context, builder, signature, values), align=4)
        return _bits(builder, builder.icmp_signed("==", held, _spread(context, builder, values[3], value, array.dtype)))

    return _types.int64(array, row, column, value), generate


@_intrinsic
def at_least(typing: Any, a: Any, b: Any) -> Any:
    """The lanes in which `a >= b`."""
    return _types.int64(a, b), _lanewise(lambda builder, a, b: _bits(builder, builder.fcmp_ordered(">=", a, b)))


@_intrinsic
def least(typing: Any, a: Any, b: Any) -> Any:
    return _lanes(a, b), _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))


@_intrinsic
def most(typing: Any, a: Any, b: Any) -> Any:
    return _lanes(a, b), _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))


@_intrinsic
def total(typing: Any, a: Any) -> Any:
    """The sum of the lanes."""

    def emit(builder: Any, a: Any) -> Any:
        for step in (4, 2, 1):
            swapped = ir.Constant(ir.VectorType(ir.IntType(32), LANES), [lane ^ step for lane in range(LANES)])
            a = builder.fadd(a, builder.shuffle_vector(a, a, swapped))
        return builder.extract_element(a, ir.IntType(32)(0))

    return _types.float32(a), _lanewise(emit)


@_intrinsic
def signed_as(typing: Any, size: Any, sign: Any) -> Any:
    def emit(builder: Any, size: Any, sign: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS, _FLOATS])
        return builder.call(_cgutils.get_or_insert_function(builder.module, kind, "llvm.copysign.v8f32"), [size, sign])

    return _lanes(size, sign), _lanewise(emit)


def _picking(*chosen: int) -> Callable[..., Any]:
    """A function of two values that gives these of their sixteen lanes."""
    order = ir.Constant(ir.VectorType(ir.IntType(32), LANES), list(chosen))

    def pick(typing: Any, a: Any, b: Any) -> Any:
        return _lanes(a, b), _lanewise(lambda builder, a, b: builder.shuffle_vector(a, b, order))

    return _intrinsic(pick)


# Each is one instruction, since it moves whole halves or stays within them.
evens, odds = _picking(0, 2, 8, 10, 4, 6, 12, 14), _picking(1, 3, 9, 11, 5, 7, 13, 15)
lower_halves, upper_halves = _picking(0, 1, 2, 3, 8, 9, 10, 11), _picking(4, 5, 6, 7, 12, 13, 14, 15)
firsts, seconds, thirds, fourths = (_picking(*[lane] * 4, *[lane + 12] * 4) for lane in range(4))


@_intrinsic
def first_lane(typing: Any, chosen: Any) -> Any:
    """The lowest lane of a set that is not empty."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], ir.IntType(1)(1))

    return _types.int64(_types.int64), generate


@_intrinsic
def lane_count(typing: Any, chosen: Any) -> Any:
    return _types.int64(_types.int64), lambda context, builder, signature, values: builder.ctpop(values[0])


@_intrinsic
def word_at(typing: Any, data: Any, at: Any) -> Any:
    """Eight bytes as one signed number, with the first lowest on every processor that numba runs on."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = builder.gep(context.make_array(data)(context, builder, values[0]).data, [values[1]])
        return builder.load(builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return _types.int64(data, at), generate


@_intrinsic
def bytes_below(typing: Any, data: Any, at: Any, limit: Any) -> Any:
    """A bit for each of the 64 bytes from `at` on that is less than the limit."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.VectorType(ir.IntType(8), 64)
        address = builder.gep(context.make_array(data)(context, builder, values[0]).data, [values[1]])
        held = builder.load(builder.bitcast(address, kind.as_pointer()), align=1)
        below = builder.icmp_unsigned("<", held, ir.Constant(kind, [limit.literal_value] * 64))
        return builder.bitcast(below, ir.IntType(64))

    return (_types.int64(data, at, limit), generate) if isinstance(limit, _types.IntegerLiteral) else None
