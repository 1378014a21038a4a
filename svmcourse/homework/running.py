"""Run a hand-in under limits of time and memory. This guards against accidents, not attacks."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from ..project import LIBRARY, CourseError

CHILD = Path(__file__).with_name("child.py")
STARTING = 120  # seconds that Python may take to start
OWN_CELLS = 6  # times the limit on one cell, after which the cells that a student added are skipped

Result = dict[str, Any]  # as child.py writes it, or {"stopped": why}


class Step(NamedTuple):
    task: str
    role: str  # "answer", "own" or "test"
    source: str


@dataclass(frozen=True)
class Limits:
    seconds: float  # for each cell
    megabytes: int


def environment(scratch: str) -> dict[str, str]:
    """Return all the variables that a hand-in gets. None of the teacher's is among them."""
    homes = ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "IPYTHONDIR")
    threads = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")  # the cores are shared out by hand-in
    windows = {"SYSTEMROOT": os.environ["SYSTEMROOT"]} if sys.platform == "win32" else {}
    fixed = {"PATH": os.defpath, "PYTHONPATH": str(LIBRARY.parent), "MPLBACKEND": "Agg"}
    return dict.fromkeys(homes, scratch) | dict.fromkeys(threads, "1") | windows | fixed


def run_steps(steps: list[Step], limits: Limits, stop: threading.Event) -> list[Result]:
    """Return each step's result. After one that hangs or crashes, start again without it."""
    results: dict[int, Result] = {}
    pending, began = list(range(len(steps))), time.monotonic()
    while pending:
        deadline = began + OWN_CELLS * limits.seconds
        done, why = attempt([steps[k] for k in pending], limits, deadline, stop)
        results |= zip(pending, done, strict=False)
        if len(done) >= len(pending):
            break
        culprit = pending[len(done)]
        results[culprit] = {"stopped": why}
        # Earlier tests have their scores, but later cells may need what the others define.
        pending = [
            k
            for k in pending
            if k != culprit
            and not (steps[k].role == "test" and k < culprit)
            and not (steps[k].role == "own" and time.monotonic() > deadline)
        ]
    return [results.get(k, {}) for k in range(len(steps))]


def attempt(
    steps: list[Step], limits: Limits, deadline: float, stop: threading.Event
) -> tuple[list[Result], str]:
    """Run steps in a new process. Return the results that it got to, and why it went no further."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch, todo, done = (Path(folder, name) for name in ("work", "steps", "results"))
        scratch.mkdir()
        todo.write_text(json.dumps([(s.source, s.role == "test") for s in steps]), encoding="ascii")
        done.touch()
        most = round(STARTING + limits.seconds * (len(steps) + 1))
        command = [sys.executable, "-P", "-X", "utf8", str(CHILD), str(todo), str(done), str(most)]
        quiet = subprocess.DEVNULL
        with done.open("rb") as lines:
            process = psutil.Popen(
                command,
                cwd=scratch,
                env=environment(str(scratch)),
                stdin=quiet,
                stdout=quiet,
                stderr=quiet,
                start_new_session=True,  # or the teacher's Ctrl-C would count as a student's error
            )
            try:
                written, why = watch(process, lines.read, steps, limits, deadline, stop)
            finally:
                kill(process)
    if not written:
        raise CourseError(f"The Python that runs the hand-ins {why} before it was ready.")
    results = []
    with suppress(ValueError):  # a hand-in could have written into the file
        for line in written[1:]:
            results.append(dict(json.loads(line)))
    return results, why


def watch(
    process: psutil.Popen,
    read: Any,
    steps: list[Step],
    limits: Limits,
    deadline: float,
    stop: threading.Event,
) -> tuple[list[bytes], str]:
    """Wait until the process finishes or must be ended. Return the lines that it wrote, and why."""
    text, due = b"", time.monotonic() + STARTING
    while not stop.wait(0.02):
        ended = process.poll() is not None
        if news := read():
            text, due = text + news, time.monotonic() + limits.seconds
        lines, now = text.split(b"\n")[:-1], time.monotonic()
        if ended or len(lines) > len(steps):
            return lines, "crashed Python"
        if megabytes(process) > limits.megabytes:
            return lines, f"used more than {limits.megabytes:,} MB of memory"
        if now > due:
            return lines, f"ran for more than {limits.seconds:g} seconds"
        if lines and now > deadline and steps[len(lines) - 1].role == "own":
            return lines, "ran out of the time for added cells"
    raise KeyboardInterrupt


def megabytes(process: psutil.Popen) -> float:
    try:
        return sum(p.memory_info().rss for p in (process, *process.children(True))) / 2**20
    except psutil.Error:
        return 0  # one of them has just ended


def kill(process: psutil.Popen) -> None:
    """End the process, and whatever it started."""
    with suppress(psutil.Error):
        for member in (*process.children(True), process):
            with suppress(psutil.Error):
                member.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)  # those whose parent had ended
    process.wait()
