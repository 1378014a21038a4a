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

Piece = Callable[..., Any]

passed: dict[str, Answer] = {}  # the answers that `check` has accepted since Python started
saved_in_page: dict[str, str] = {}  # the code that the reader's browser has saved


class Parts(SimpleNamespace):
    """The pieces of an SVM, as attributes."""

    def __repr__(self) -> str:
        return "<the functions of the earlier exercises>"


def remember(name: str, answer: Answer) -> None:
    passed[name] = answer


def part_checks() -> list[Code]:
    return [c for c in all_checks().values() if isinstance(c, Code) and c.reusable]


def borrowed_parts() -> Parts:
    """Return svmlib's version of each piece."""
    return Parts(**{check.function: on_copies(check.right) for check in part_checks()})


def my_answers() -> Parts:
    """Return your own functions, and say which they are. svmlib stands in for any not yet right.

    In the book they are the answers that your browser has saved. In a notebook they come from
    the chapters' notebooks in the same folder, as you last saved them.
    """
    parts, saved = borrowed_parts(), [*saved_in_page.items(), *in_notebooks(Path.cwd())]
    own = []
    for check in part_checks():
        answers = (run(code) for name, code in saved if name == check.name)
        for answer in (passed.get(check.name, {}), *answers):
            if check.judge(answer, check.book).share == 1:
                setattr(parts, check.function, fitted(answer[check.function], check))
                own.append(check.function)
                break
    print(textwrap.fill(f"Yours: {', '.join(own) or 'none yet'}"))
    if borrowed := [name for name in vars(parts) if name not in own]:
        print(textwrap.fill(f"Borrowed from svmlib: {', '.join(borrowed)}"))
    return parts


def on_copies(function: Piece) -> Piece:
    """Hand a piece its arrays as its check did: as floats, and as copies that it may overwrite."""

    def spare(value: object) -> object:
        return np.array(value, dtype=float) if isinstance(value, np.ndarray | list) else value

    @functools.wraps(function)
    def piece(*args: Any, **kwargs: Any) -> Any:
        return function(*map(spare, args), **{name: spare(v) for name, v in kwargs.items()})

    return piece


def fitted(function: Piece, check: Code) -> Piece:
    """Make a reader's piece fit the others, though its check let it return lists."""
    pattern = check.right(*next(check.cases(np.random.default_rng(0))).values())

    @functools.wraps(function)
    def piece(*args: Any, **kwargs: Any) -> Any:
        return like(pattern, function(*args, **kwargs))

    return on_copies(piece)


def like(pattern: Any, result: Any) -> Any:
    """Return a result in the types of svmlib's: tuples, arrays, ints and floats."""
    if isinstance(pattern, tuple):
        return tuple(like(*pair) for pair in zip(pattern, result, strict=True))
    result = np.asarray(list(result) if isinstance(result, set) else result)
    result = result.astype(np.asarray(pattern).dtype, copy=False)
    return result if np.ndim(pattern) else result.item()


def in_notebooks(folder: Path) -> Iterator[tuple[str, str]]:
    """Yield the name and the code of each answer cell in a folder's notebooks."""
    for path in sorted(folder.glob("*.ipynb")):
        with contextlib.suppress(OSError, ValueError, LookupError):  # some other, broken notebook
            for cell in json.loads(path.read_bytes())["cells"]:
                if name := cell["metadata"].get("svm_answer"):
                    yield name, "".join(cell["source"])


def run(code: str) -> dict[str, Any]:
    """Return what some code defines, as far as it gets."""
    names: dict[str, Any] = {}
    with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
        exec(code, names)
    return names
