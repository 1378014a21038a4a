"""Runs inside the page's worker, under Pyodide: what a page can ask of Python."""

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

MAX_OUTPUT = 20_000  # characters shown from one cell; an endless loop may print for ever

Write = Callable[[str], None]


class Output(TextIOBase):
    """Passes printed text to the page as it comes, so that it shows even if the cell is stopped."""

    def __init__(self, write: Write) -> None:
        self.send, self.room = write, MAX_OUTPUT

    def write(self, text: str) -> int:
        if self.room >= 0:
            cut = "\n… (the rest is not shown)\n" if len(text) > self.room else ""
            self.send(text[: self.room] + cut)
            self.room -= len(text)
        return len(text)


class Session:
    """A page's cells, run in order in one namespace."""

    def __init__(self) -> None:
        self.done: list[str] = []
        self.names: dict[str, Any] = {"__name__": "__main__"}
        self.failed = False
        self.memory: tuple[list[str], dict[str, Any]] = [], {}

    def execute(self, source: str, file: str = "") -> object:
        """Run the next cell, and return the value of its last line if that is an expression."""
        file = file or f"cell {len(self.done) + 1}"
        linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
        self.done.append(source)
        tree = ast.parse(source, file)
        result: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
        if tree.body and isinstance(last := tree.body[-1], ast.Expr):
            result, tree.body = last.value, tree.body[:-1]
        exec(compile(tree, file, "exec"), self.names)
        return eval(compile(ast.Expression(result), file, "eval"), self.names)

    def remember(self) -> None:
        """Keep a copy of the namespace, so that trying a cell again need not rerun the page."""
        modules = {id(module): module for module in sys.modules.values()}
        names = {name: value for name, value in self.names.items() if name != "__builtins__"}
        try:
            self.memory = list(self.done), copy.deepcopy(names, modules)
        except Exception:  # it holds something that cannot be copied, such as a generator
            self.memory = [], {}

    def rewind(self, cells: list[str]) -> None:
        """Go back as little as possible, to a point where only the first of these cells had run."""
        if self.failed or self.done != cells[: len(self.done)]:
            done, names = self.memory
            if done != cells[: len(done)]:
                done, names = [], {}
            self.names.clear()  # in place, since functions hold on to it
            self.names.update(names, __name__="__main__")
            self.done, self.failed, self.memory = done, False, ([], {})


session = Session()


def run(cells: list[str], solved: dict[str, str], write: Write) -> dict[str, Any]:
    """Run the last cell as if the page had been run from the top, whatever ran before."""
    from svmlib.exercises import answers  # not at the top, where it would delay every lab

    answers.saved_in_page = solved
    *earlier, source = cells
    session.rewind(earlier)
    try:
        quiet, shown = Output(lambda text: None), Output(write)
        with redirect_stdout(quiet), redirect_stderr(quiet):
            for cell in earlier[len(session.done) :]:
                session.execute(cell)
        session.remember()
        with redirect_stdout(shown), redirect_stderr(shown):
            value = session.execute(source)
            scene = as_scene(value)
            if scene is None and value is not None:
                print(repr(value))
        return {"scene": scene}
    except BaseException as error:  # even exit() must not end the worker
        session.failed = True
        return {"error": explain(error), "cell": len(session.done) - 1}


def judge(name: str, answer: dict[str, Any]) -> dict[str, Any]:
    from svmlib.exercises.finding import require

    return require(name).judge(answer, require(name).book)._asdict()


def try_code(name: str, code: str, write: Write) -> dict[str, Any]:
    """Run the reader's answer to an exercise, apart from the page's cells, and check it."""
    apart, shown = Session(), Output(write)
    try:
        with redirect_stdout(shown), redirect_stderr(shown):
            apart.execute(code, "cell of your answer")
            return judge(name, apart.names)
    except BaseException as error:
        return {"error": explain(error)}


def explain(error: BaseException) -> str:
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
    # The state travels as text: JavaScript would hand 0.0 back as 0, which NumPy takes for an int.
    return [json.dumps(state), state["controls"], scene]


def answer(name: str, request: str, write: Write) -> str:
    """Do what a page asks. The request is a list of arguments, and like the reply it is JSON."""
    jobs: dict[str, Callable[..., object]] = {
        "update": update,
        "judge": judge,
        "run": partial(run, write=write),
        "try": partial(try_code, write=write),
    }
    return json.dumps(jobs[name](*json.loads(request)), allow_nan=False)
