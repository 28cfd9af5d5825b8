"""The arithmetic in an L-system's rules. Python's parser reads it, and only what is listed here is worked out."""

import ast
import math
import operator
import warnings
from collections.abc import Callable, Collection, Mapping
from typing import Any, TypeAlias

from walkon.errors import suggest
from walkon.world.given import Given

Formula: TypeAlias = Callable[[Mapping[str, float]], float]
LONGEST = 200  # characters
_OPERATORS: dict[type, Callable[..., Any]] = {
    **{ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv},
    **{ast.Pow: math.pow, ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge},
    **{ast.Eq: operator.eq, ast.And: min, ast.Or: max},
    ast.USub: operator.neg,
}


def formula(text: str, names: Collection[str], given: Given) -> Formula:
    def built(node: ast.expr) -> Formula:
        match node:
            case ast.Constant(value=int() | float() as number):
                return lambda values: float(number)
            case ast.Name(id=name):
                if name not in names:
                    raise given.error(f"there is no value '{name}'. {suggest(name, names)}")
                return lambda values: values[name]
            case ast.BinOp(left=left, op=sign, right=right):
                return applied(sign, left, right)
            case ast.Compare(left=left, ops=[test], comparators=[right]):
                return applied(test, left, right)
            case ast.UnaryOp(op=negation, operand=operand):
                return applied(negation, operand)
            case ast.BoolOp(op=joint, values=parts):
                return applied(joint, *parts)
        raise SyntaxError

    def applied(sign: ast.AST, *operands: ast.expr) -> Formula:
        function, parts = _OPERATORS[type(sign)], [built(each) for each in operands]
        return lambda values: float(function(*(part(values) for part in parts)))

    def checked(values: Mapping[str, float]) -> float:
        try:
            if abs(found := whole(values)) < 1e6:
                return found
        except (ArithmeticError, ValueError):
            pass
        raise given.error(f"'{text}' gives no number between -1,000,000 and 1,000,000")

    try:
        with warnings.catch_warnings(action="ignore"):
            whole = built(ast.parse(text.strip() if len(text) <= LONGEST else "", mode="eval").body)
    except (SyntaxError, KeyError, MemoryError, RecursionError):
        raise given.error(f"'{text[:40]}' is not a formula of up to {LONGEST} characters, such as 0.7 * size") from None
    return checked
