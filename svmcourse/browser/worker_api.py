"""The Python functions that a page can call. They run under Pyodide, in the page's worker."""

import ast
import copy
import json
import linecache
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from functools import partial
from io import TextIOBase
from typing import Any

from svmlib.labs import LABS
from svmlib.show import as_scene

MAX_OUTPUT = 20_000  # A cell may show this many characters, since a loop could print for ever.

Write = Callable[[str], None]


class Output(TextIOBase):
    """Passes printed text to the page as it comes, so that it shows even if the cell is stopped."""

    def __init__(self, write: Write) -> None:
        self.send, self.remaining = write, MAX_OUTPUT

    def write(self, text: str) -> int:
        if self.remaining >= 0:
            cut = "\n… (the rest is not shown)\n" if len(text) > self.remaining else ""
            self.send(text[: self.remaining] + cut)
            self.remaining -= len(text)
        return len(text)


class Session:
    """A page's cells, run in order in one namespace."""

    def __init__(self) -> None:
        self.executed: list[str] = []
        self.namespace: dict[str, Any] = {"__name__": "__main__"}
        self.failed = False
        self.checkpoint: tuple[list[str], dict[str, Any]] = [], {}

    def execute(self, source: str, file: str = "") -> object:
        """Run the next cell, and return the value of its last line if that is an expression."""
        file = file or f"cell {len(self.executed) + 1}"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        self.executed.append(source)
        tree = ast.parse(source, file)
        result: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
        if tree.body and isinstance(last := tree.body[-1], ast.Expr):
            result, tree.body = last.value, tree.body[:-1]
        exec(compile(tree, file, "exec"), self.namespace)
        return eval(compile(ast.Expression(result), file, "eval"), self.namespace)

    def save_checkpoint(self) -> None:
        """Keep a copy of the namespace, so that trying a cell again need not rerun the page."""
        modules = {id(module): module for module in sys.modules.values()}
        names = {name: value for name, value in self.namespace.items() if name != "__builtins__"}
        try:
            self.checkpoint = list(self.executed), copy.deepcopy(names, modules)
        except Exception:  # Some values, such as generators, cannot be copied.
            self.checkpoint = [], {}

    def rewind(self, cells: list[str]) -> None:
        """Go back as little as possible, to a point where only the first of these cells had run."""
        if self.failed or self.executed != cells[: len(self.executed)]:
            executed, names = self.checkpoint
            if executed != cells[: len(executed)]:
                executed, names = [], {}
            self.namespace.clear()  # It must stay the same dict, since functions refer to it.
            self.namespace.update(names, __name__="__main__")
            self.executed, self.failed, self.checkpoint = executed, False, ([], {})


session = Session()


def run(cells: list[str], solved: dict[str, str], write: Write) -> dict[str, Any]:
    """Run the last cell as if the page had been run from the top, whatever ran before."""
    from svmlib.exercises import answers  # An import at the top would delay every lab.

    answers.saved_in_page = solved
    *earlier, source = cells
    session.rewind(earlier)
    try:
        quiet, shown = Output(lambda text: None), Output(write)
        with redirect_stdout(quiet), redirect_stderr(quiet):
            for cell in earlier[len(session.executed) :]:
                session.execute(cell)
        session.save_checkpoint()
        with redirect_stdout(shown), redirect_stderr(shown):
            value = session.execute(source)
            scene = as_scene(value)
            if scene is None and value is not None:
                print(repr(value))
        return {"scene": scene}
    except BaseException as error:  # Even exit() must not end the worker.
        session.failed = True
        return {"error": format_error(error), "cell": len(session.executed) - 1}


def judge(name: str, answer: dict[str, Any]) -> dict[str, Any]:
    """Return the verdict on an answer to the book's version of an exercise."""
    from svmlib.exercises.finding import require

    check = require(name)
    return check.judge(answer, check.book)._asdict()


def try_code(name: str, code: str, write: Write) -> dict[str, Any]:
    """Run the reader's answer to an exercise in a namespace of its own, and check it."""
    separate, shown = Session(), Output(write)
    try:
        with redirect_stdout(shown), redirect_stderr(shown):
            separate.execute(code, "cell of your answer")
            return judge(name, separate.namespace)
    except BaseException as error:
        return {"error": format_error(error)}


def format_error(error: BaseException) -> str:
    """Return a traceback that starts at the reader's own code."""
    report = traceback.TracebackException.from_exception(error)
    while report.stack and not report.stack[0].filename.startswith("cell "):
        del report.stack[0]
    text = "".join(report.format()).replace("/home/pyodide/", "").replace("/svmlib.zip/", "")
    if isinstance(error, ModuleNotFoundError):
        text += "This page has NumPy, svmlib and the standard library. For more, use the notebook."
    elif isinstance(error, AssertionError):
        text += "This check fails for the code as it stands. If you meant that, delete it."
    return text[-MAX_OUTPUT:]


def update(lab: str, text: str, events: list[dict[str, Any]]) -> list[object]:
    """Update a lab. The page keeps its state, and sends it every time."""
    state, scene = LABS[lab].update(json.loads(text), *events)
    # The state is sent as text. JavaScript would return 0.0 as 0, which NumPy treats as an int.
    return [json.dumps(state), state["controls"], scene]


def handle_request(name: str, request: str, write: Write) -> str:
    """Call the named function. The request is a JSON list of arguments, and the reply is JSON."""
    functions: dict[str, Callable[..., object]] = {
        "update": update,
        "judge": judge,
        "run": partial(run, write=write),
        "try": partial(try_code, write=write),
    }
    return json.dumps(functions[name](*json.loads(request)), allow_nan=False)
