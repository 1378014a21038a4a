"""Time a build, a rebuild, each command and each notebook: python -m benchmarks.commands

It works on a copy of the project, with the browser's packages already fetched.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbclient
import nbformat
from jupyter_client.manager import AsyncKernelManager

from svmcourse.project import BUILD, ROOT
from svmcourse.toolchain import toolchain

SOURCES = (
    "chapters",
    "svmlib",
    "svmlessons",
    "svmcourse",
    "_config.yml",
    "_toc.yml",
    "requirements.txt",
)


def time_python(folder: Path, *arguments: str) -> float:
    """Return the seconds that Python takes in the copy. A server is timed until it is ready."""
    environment, start = os.environ | {"PYTHONPATH": str(folder)}, time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *arguments], cwd=folder, env=environment, stdout=subprocess.PIPE
    ) as process:
        if any(line.startswith(b"The book is at") for line in process.stdout or ()):
            process.terminate()
        elif process.wait():
            sys.exit(f"{' '.join(arguments)} failed.")
        return time.perf_counter() - start


def edit(path: Path, old: str, new: str) -> None:
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def time_commands(folder: Path) -> dict[str, float]:
    def course(*arguments: str) -> float:
        return time_python(folder, "-m", "svmcourse", *arguments)

    chapter = folder / "chapters" / "04-soft-margin.md"
    times = {"A full build": course("build")}
    times["`read`, with nothing changed"] = course("read", "--no-open", "--port=0")
    edit(chapter, "## Summary\n", "## Summary\n\nOne more paragraph.\n")
    times["`build`, after editing a paragraph of chapter 4"] = course("build")
    edit(chapter, "import numpy as np", "import numpy as np  # arrays")
    times["`build`, after editing a cell of it"] = course("build")
    times["`notebooks`"] = course("notebooks", "--no-open")
    times["`assign 4`"] = course("assign", "4", "--out", "week")
    shutil.copytree(folder / "week" / "teacher", folder / "in" / "one")
    times["`grade`, one student"] = course("grade", "in", "--assignment", "week")
    return times | {"`pdf`": course("pdf")}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in SOURCES:
            (shutil.copytree if (ROOT / part).is_dir() else shutil.copy)(ROOT / part, folder / part)
        shutil.copytree(toolchain(BUILD).parent, folder / "_build" / "toolchain", symlinks=True)
        times = time_commands(folder)
        print("| | Seconds | Share of a full build |\n|---|---|---|")
        for what, taken in times.items():
            print(f"| {what} | {taken:.1f} | {taken / times['A full build']:.1%} |")

        pairs = [
            [time_python(folder, "-c", f"import {module}") for module in ("svmlib", "numpy")]
            for _ in range(41)
        ]
        ours, numpy = map(statistics.median, zip(*pairs, strict=True))
        print(f"\nimport svmlib: {1000 * ours:.0f} ms, {ours / numpy:.2f} times import numpy.\n")
        for path in sorted((folder / "notebooks").glob("[0-9]*.ipynb")):
            start = time.perf_counter()
            kernels = AsyncKernelManager(transport_encryption="auto")
            nbclient.NotebookClient(nbformat.read(path, 4), kernels).execute(cleanup_kc=True)
            print(f"{path.name}: {time.perf_counter() - start:.1f} s", flush=True)


if __name__ == "__main__":
    main()
