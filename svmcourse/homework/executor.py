"""Execute a hand-in's cells in a separate process: python executor.py STEPS RESULTS SECONDS

It writes a line of JSON once it is ready, and another after each step. A Jupyter kernel would do
the same job, but it starts more slowly, and a cell that prints without end can overload it.
"""

import io
import json
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

MAX_OUTPUT = 4000  # This many characters of a step's output are kept.


class Shell(InteractiveShell):
    """Understands a notebook's magics, but opens no window and runs no `!pip install`."""

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def system(self, cmd: str) -> None:
        pass

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        pass


class OutputTail(io.TextIOBase):
    """Keeps the end of what is printed, which is where a check's verdict is."""

    text = ""

    def write(self, text: str) -> int:
        self.text = (self.text + text[-MAX_OUTPUT:])[-MAX_OUTPUT:]
        return len(text)


def run(shell: Any, source: str, is_test: bool) -> dict[str, Any]:
    """Run a cell. A test's last line is its score."""
    output, score = OutputTail(), None
    try:
        with redirect_stdout(output), redirect_stderr(OutputTail()):
            if is_test:
                setup, _, last = source.rpartition("\n")
                exec(setup, shell.user_ns)
                score = float(eval(last, shell.user_ns))
            else:
                shell.run_cell(source, silent=True).raise_error()
    except BaseException as error:  # Even exit() must end only this cell.
        return {"error": traceback.format_exception_only(error)[-1].strip()[:MAX_OUTPUT]}
    return {"output": output.text, "score": score}


def main(steps: str, results: str, seconds: str) -> None:
    if sys.platform != "win32":
        import resource

        # The grader enforces the real limits. These still apply if the grader is killed.
        for limit, maximum in ((resource.RLIMIT_CPU, int(seconds)), (resource.RLIMIT_FSIZE, 2**28)):
            resource.setrlimit(limit, (maximum, maximum))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    shell = Shell.instance(config=Config(HistoryManager={"enabled": False}))
    # Import this now, so that it does not count towards the time limit of a student's cell.
    import svmlib.exercises  # noqa: F401

    with Path(results).open("a", encoding="ascii", buffering=1) as lines:
        print("{}", file=lines)
        for source, is_test in json.loads(Path(steps).read_bytes()):
            print(json.dumps(run(shell, source, is_test)), file=lines)


if __name__ == "__main__":
    main(*sys.argv[1:])
