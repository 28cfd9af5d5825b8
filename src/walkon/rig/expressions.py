"""The language of expressions. Python's parser reads it, and only what is listed here becomes steps of a stack."""

import ast
import math
import warnings
from dataclasses import dataclass, field

from walkon.arrays import Floats, Ints
from walkon.errors import InputError, suggest
from walkon.geometry.easing import clamp, ease
from walkon.geometry.rigid import inverse, length, mul, quat_at, sub, vec_at
from walkon.kernels import routine
from walkon.rig.curves import value_at

LONGEST, DEEPEST = 2000, 40  # characters; levels of nesting
STACK = 3 * DEEPEST

NUMBER, PLUG, CURVE, DISTANCE, TWIST = range(5)
_NEGATE, _NOT, _ABS, _SIN, _COS, _TAN, _ASIN, _ACOS, _SQRT, _FLOOR = range(5, 15)
_ADD, _SUB, _MUL, _DIV, _MOD, _POW, _MIN, _MAX, _ATAN2, _LESS, _AT_MOST, _EQUAL, _AND, _OR = range(15, 29)
_IF, _CLAMP, _LERP, _SMOOTHSTEP = range(29, 33)

_OPERATORS = {ast.Add: _ADD, ast.Sub: _SUB, ast.Mult: _MUL, ast.Div: _DIV, ast.Mod: _MOD, ast.Pow: _POW}
_COMPARISONS = {ast.Lt: _LESS, ast.LtE: _AT_MOST, ast.Eq: _EQUAL}
_DENIALS = {ast.GtE: _LESS, ast.Gt: _AT_MOST, ast.NotEq: _EQUAL}
_FUNCTIONS = {
    **dict(zip(("abs", "sin", "cos", "tan", "asin", "acos", "sqrt", "floor"), range(_ABS, _ADD), strict=True)),
    **{"min": _MIN, "max": _MAX, "atan2": _ATAN2, "clamp": _CLAMP, "lerp": _LERP, "smoothstep": _SMOOTHSTEP},
    **{"distance": DISTANCE, "twist": TWIST},
}
_DEGREE = math.pi / 180.0


@dataclass(slots=True)
class Expression:
    """A step is an operation, with a number, a plug or two nodes."""

    text: str
    steps: list[tuple[int, float | str | tuple[str, str]]] = field(default_factory=list)

    @property
    def plugs(self) -> list[str]:
        return [what for _, what in self.steps if isinstance(what, str)]

    @property
    def nodes(self) -> list[str]:
        return [node for _, what in self.steps if isinstance(what, tuple) for node in what]


def parse(text: str) -> Expression:
    if len(text) > LONGEST:
        raise InputError(f"the expression is longer than the limit of {LONGEST} characters")
    expression = Expression(" ".join(text.split()))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(expression.text.lower().replace("\u2212", "-"), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"'{text[:80]}' is not an expression, such as 2 * hand.fist + 1") from None
    _emit(tree, expression, 0)
    return expression


def _emit(tree: ast.expr, into: Expression, depth: int) -> None:
    def apply(operation: int, *operands: ast.expr) -> None:
        for operand in operands:
            _emit(operand, into, depth + 1)
        into.steps.append((operation, 0.0))

    if depth >= DEEPEST:
        raise InputError(f"the expression is nested deeper than the limit of {DEEPEST}")
    match tree:
        case ast.Constant(value=int() | float() as value) if abs(value) < 1e300:
            into.steps.append((NUMBER, float(value)))
        case ast.Name(id="true" | "false" | "pi" as word):
            into.steps.append((NUMBER, {"true": 1.0, "false": 0.0, "pi": math.pi}[word]))
        case ast.Attribute(value=ast.Name(id=node), attr=attribute):
            into.steps.append((PLUG, f"{node}.{attribute}"))
        case ast.UnaryOp(op=ast.UAdd()):
            _emit(tree.operand, into, depth + 1)
        case ast.UnaryOp(op=ast.USub() | ast.Not()):
            apply(_NOT if isinstance(tree.op, ast.Not) else _NEGATE, tree.operand)
        case ast.BinOp(op=op) if type(op) in _OPERATORS:
            apply(_OPERATORS[type(op)], tree.left, tree.right)
        case ast.Compare(ops=[op], comparators=[right]) if type(op) in _COMPARISONS | _DENIALS:
            apply((_COMPARISONS | _DENIALS)[type(op)], tree.left, right)
            into.steps += [(_NOT, 0.0)] * (type(op) in _DENIALS)
        case ast.BoolOp(op=op, values=[first, *rest]):
            _emit(first, into, depth + 1)
            for each in rest:
                apply(_AND if isinstance(op, ast.And) else _OR, each)
        case ast.IfExp():
            apply(_IF, tree.test, tree.body, tree.orelse)
        case ast.Call(
            func=ast.Name(id="distance" | "twist" as name), args=[ast.Name(id=a), ast.Name(id=b)], keywords=[]
        ):
            into.steps.append((_FUNCTIONS[name], (a, b)))
        case ast.Call(func=ast.Name(id=name), keywords=[]):
            if name not in _FUNCTIONS:
                raise InputError(f"there is no function '{name}'. {suggest(name, _FUNCTIONS)}")
            if (operation := _FUNCTIONS[name]) in (DISTANCE, TWIST):
                raise InputError(f"{name} takes the names of two nodes")
            if len(tree.args) != (count := 1 + (operation >= _ADD) + (operation >= _IF)):
                raise InputError(f"{name} takes {count} number{'s' * (count > 1)}, and is given {len(tree.args)}")
            apply(operation, *tree.args)
        case _:
            part = into.text.encode()[tree.col_offset : tree.end_col_offset].decode(errors="ignore")[:60]
            raise InputError(f"an expression cannot hold '{part}'; write numbers, node.attribute and arithmetic")


@routine
def run(
    code: Ints,
    numbers: Floats,
    first: int,
    end: int,
    keys: Floats,
    values: Floats,
    places: Floats,
    turns: Floats,
    stack: Floats,
) -> float:
    """A row of `code` is an operation and two indices. Whatever has no finite result, such as 1 / 0, gives 0."""
    top = -1
    for step in range(first, end):
        operation, a, b = code[step, 0], code[step, 1], code[step, 2]
        if operation == CURVE:
            result = value_at(keys, a, b, stack[top])
        elif operation <= TWIST:
            top += 1
            if operation == DISTANCE:
                result = length(sub(vec_at(places, a), vec_at(places, b)))
            elif operation == TWIST:
                _, y, _, w = mul(inverse(quat_at(turns, a)), quat_at(turns, b))
                result = 2.0 * math.atan2(-y if w < 0.0 else y, abs(w)) / _DEGREE
            else:
                result = numbers[step] if operation == NUMBER else values[a]
        elif operation < _ADD:
            result = _of_one(operation, stack[top])
        elif operation < _IF:
            top -= 1
            result = _of_two(operation, stack[top], stack[top + 1])
        else:
            top -= 2
            result = _of_three(operation, stack[top], stack[top + 1], stack[top + 2])
        stack[top] = result if abs(result) < 1e300 else 0.0
    return float(stack[0])


@routine
def _of_one(operation: int, x: float) -> float:
    if operation <= _ABS:
        return -x if operation == _NEGATE else abs(x) if operation == _ABS else 1.0 * (x == 0.0)
    if operation <= _TAN:
        x *= _DEGREE
        return math.sin(x) if operation == _SIN else math.cos(x) if operation == _COS else math.tan(x)
    if operation <= _ACOS:
        x = clamp(x, -1.0, 1.0)
        return (math.asin(x) if operation == _ASIN else math.acos(x)) / _DEGREE
    return math.sqrt(max(x, 0.0)) if operation == _SQRT else x // 1.0


@routine
def _of_two(operation: int, x: float, y: float) -> float:
    if operation <= _MUL:
        return x + y if operation == _ADD else x - y if operation == _SUB else x * y
    if operation <= _POW:
        return x / y if operation == _DIV else x % y if operation == _MOD else math.pow(x, y)
    if operation <= _ATAN2:
        return min(x, y) if operation == _MIN else max(x, y) if operation == _MAX else math.atan2(x, y) / _DEGREE
    if operation <= _EQUAL:
        return 1.0 * (x < y if operation == _LESS else x <= y if operation == _AT_MOST else x == y)
    return 1.0 * (x != 0.0 and y != 0.0 if operation == _AND else x != 0.0 or y != 0.0)


@routine
def _of_three(operation: int, x: float, y: float, z: float) -> float:
    if operation == _IF:
        return y if x != 0.0 else z
    return clamp(x, y, z) if operation == _CLAMP else x + (y - x) * z if operation == _LERP else ease(z, x, y)
