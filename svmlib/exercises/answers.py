"""Gather the functions that a reader wrote in earlier exercises, so that a project can use them."""

import contextlib
import functools
import io
import json
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from .base import Answer
from .code import Code
from .finding import all_checks

Function = Callable[..., Any]

passed: dict[str, Answer] = {}  # the answers that `check` has accepted since Python started
saved_in_page: dict[str, str] = {}  # the code that the reader's browser has saved


class Parts(SimpleNamespace):
    """The functions of the reusable exercises, as attributes."""

    def __repr__(self) -> str:
        return "<the functions of the earlier exercises>"


def remember(name: str, answer: Answer) -> None:
    passed[name] = answer


def part_checks() -> list[Code]:
    return [c for c in all_checks().values() if isinstance(c, Code) and c.reusable]


def borrowed_parts() -> Parts:
    """Return svmlib's version of each function."""
    return Parts(**{check.function: on_copies(check.right) for check in part_checks()})


def my_answers() -> Parts:
    """Return your own functions, and say which they are. svmlib supplies any not yet right.

    In the book they are the answers that your browser has saved. In a notebook they come from
    the chapters' notebooks in the same folder, as you last saved them.
    """
    parts, saved = borrowed_parts(), [*saved_in_page.items(), *in_notebooks(Path.cwd())]
    own = []
    for check in part_checks():
        answers = (run(code) for name, code in saved if name == check.name)
        for answer in (passed.get(check.name, {}), *answers):
            if check.judge(answer, check.book).share == 1:
                setattr(parts, check.function, with_library_types(answer[check.function], check))
                own.append(check.function)
                break
    print(textwrap.fill(f"Yours: {', '.join(own) or 'none yet'}"))
    if borrowed := [name for name in vars(parts) if name not in own]:
        print(textwrap.fill(f"Borrowed from svmlib: {', '.join(borrowed)}"))
    return parts


def on_copies(function: Function) -> Function:
    """Wrap a function so that it gets arrays as in its check: float copies that it may change."""

    def float_copy(value: object) -> object:
        return np.array(value, dtype=float) if isinstance(value, np.ndarray | list) else value

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return function(
            *map(float_copy, args), **{name: float_copy(v) for name, v in kwargs.items()}
        )

    return wrapper


def with_library_types(function: Function, check: Code) -> Function:
    """Wrap a reader's function so that it returns svmlib's types. Its check also allowed lists."""
    pattern = check.right(*next(check.cases(np.random.default_rng(0))).values())

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        return convert_like(pattern, function(*args, **kwargs))

    return on_copies(wrapper)


def convert_like(pattern: Any, result: Any) -> Any:
    """Convert a result to the types in a pattern: tuples, arrays, ints and floats."""
    if isinstance(pattern, tuple):
        return tuple(convert_like(*pair) for pair in zip(pattern, result, strict=True))
    result = np.asarray(list(result) if isinstance(result, set) else result)
    result = result.astype(np.asarray(pattern).dtype, copy=False)
    return result if np.ndim(pattern) else result.item()


def in_notebooks(folder: Path) -> Iterator[tuple[str, str]]:
    """Yield the name and the code of each answer cell in a folder's notebooks."""
    for path in sorted(folder.glob("*.ipynb")):
        # The folder may hold files that are not valid notebooks.
        with contextlib.suppress(OSError, ValueError, LookupError):
            for cell in json.loads(path.read_bytes())["cells"]:
                if name := cell["metadata"].get("svm_answer"):
                    yield name, "".join(cell["source"])


def run(code: str) -> dict[str, Any]:
    """Return the names that some code defines before it ends or fails."""
    names: dict[str, Any] = {}
    with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
        exec(code, names)
    return names
