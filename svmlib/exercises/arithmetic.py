"""Read numbers as people type them: 0.25, 2/13, 2√2, exp(−1), (1/4, 0, 1/4). No code is run."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np

from ..maths.arrays import Array

SIGNS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "⁄": "/", "^": "**", "、": ",", ";": ","}
    | {"π": "pi", "∞": "inf", "%": "/100", "{": "[", "}": "]"}
)
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS = {"sqrt": np.sqrt, "exp": np.exp, "log": np.log, "ln": np.log, "tanh": np.tanh}
CONSTANTS = {"pi": math.pi, "e": math.e, "inf": math.inf}


def read_numbers(value: object) -> Array:
    """Return a flat array of the numbers in a value or in text. Raise ValueError if it has none."""
    try:
        with np.errstate(all="ignore"):
            numbers = np.ravel(convert(value))
    except (ValueError, TypeError, SyntaxError, OverflowError, RecursionError, MemoryError):
        numbers = np.array([np.nan])
    if np.isnan(numbers).any():
        raise ValueError(
            "This cannot be read as numbers. Write them as in 0.25, 2/13 or sqrt(2), with commas "
            "between."
        )
    return numbers


def convert(value: object) -> Array:
    if isinstance(value, str):
        return evaluate(ast.parse(as_python(value), mode="eval").body)
    if isinstance(value, list | tuple | set | range):
        return np.array([convert(item) for item in value])
    return np.array(value, dtype=float)


def as_python(text: str) -> str:
    """Rewrite the signs of ordinary mathematics as Python's."""
    # These come first, since normalising would turn 3² into 32 and 1½ into 11/2.
    text = re.sub("⁻?[⁰¹²³⁴-⁹]+", r"**(\g<0>)", text)
    text = re.sub(r"(\d*)([¼-¾⅐-⅞])", lambda found: f"({found[1] or 0}+{found[2]})", text)
    text = unicodedata.normalize("NFKC", text).translate(SIGNS).lower().strip()
    text = re.sub(r"√\s*([\d.]+)", r"sqrt(\1)", text).replace("√", "sqrt")
    text = re.sub(r"(?<=[\d.])\s+(?=[+-]?[\d.])", ",", text)  # NumPy prints 1 −2 3 without commas.
    return re.sub(r"(?<=[\d)])\s*(?=sqrt|exp|pi|\()", "*", text)


def evaluate(node: ast.expr) -> Array:
    match node:
        case ast.Constant(value=int() | float() as number):
            return np.array(number, dtype=float)
        case ast.Name(id=name) if name in CONSTANTS:
            return np.array(CONSTANTS[name])
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return np.array([evaluate(item) for item in items])
        case ast.UnaryOp(op=op, operand=x) if type(op) in OPERATORS:
            return OPERATORS[type(op)](evaluate(x))
        case ast.BinOp(left=x, op=op, right=z) if type(op) in OPERATORS:
            return OPERATORS[type(op)](evaluate(x), evaluate(z))
        case ast.Call(func=ast.Name(id=name), args=[x]) if name in FUNCTIONS:
            return FUNCTIONS[name](evaluate(x))
    raise ValueError("not arithmetic")
