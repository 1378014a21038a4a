"""Fetch Pyodide, NumPy for it and the pages' libraries, pinned by hash, and compile them once."""

import shutil
import subprocess
import sys
from pathlib import Path

from .prerequisites import NO_NETWORK, NO_NODE
from .project import BROWSER, CourseError, digest

INPUTS = (
    "package.json",
    "package-lock.json",
    "wheels.txt",
    "compile.js",
    "compile.py",
    "bundle.js",
)
PYODIDE_PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")


def run(program: str, *arguments: str | Path, cwd: Path, advice: str) -> None:
    """Run a program quietly. If it fails, show the end of its output and then the advice."""
    path = shutil.which(program)  # On Windows, this finds npm.cmd.
    if path is None:
        raise CourseError(NO_NODE)
    result = subprocess.run([path, *arguments], cwd=cwd, capture_output=True, check=False)
    if result.returncode:
        output = (result.stdout + result.stderr).decode(errors="replace")
        raise CourseError(f"{output[-1200:].strip()}\n\n{advice}")


def compile_for_browser(tools: Path, function_name: str, archive: Path) -> None:
    """Run a function of browser/compile.py. Its output files go in the toolchain's folder."""
    advice = "Node.js could not run Pyodide. Install Node.js 20 or later, and try again."
    run("node", "compile.js", function_name, archive, cwd=tools, advice=advice)


def toolchain(build: Path) -> Path:
    """Return a folder with node_modules and Python's compiled zips, making whatever is missing."""
    folder = build / "toolchain" / digest(BROWSER / name for name in INPUTS)
    for old in folder.parent.glob("*/"):
        if old != folder:
            shutil.rmtree(old)
    folder.mkdir(parents=True, exist_ok=True)
    for name in INPUTS:
        shutil.copyfile(BROWSER / name, folder / name)

    def install() -> None:
        advice = f"npm could not fetch Pyodide and MathJax. {NO_NETWORK}"
        flags = ("--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=1")
        run("npm", "ci", *flags, cwd=folder, advice=advice)

    def download() -> None:
        advice = f"pip could not fetch NumPy for the browser. {NO_NETWORK}"
        flags = ("--no-deps", "--only-binary=:all:", "--require-hashes", *PYODIDE_PLATFORM)
        command = ("-m", "pip", "download", *flags, "-r", "wheels.txt")
        run(sys.executable, *command, cwd=folder, advice=advice)

    def precompile() -> None:
        compile_for_browser(folder, "runtime", next(folder.glob("numpy-*.whl")))
        compile_for_browser(folder, "chardet", next(folder.glob("chardet-*.whl")))

    for step, message in (
        (install, "Fetching Pyodide and MathJax"),
        (download, "Fetching NumPy for the browser"),
        (precompile, "Compiling them, so that the labs start quickly"),
    ):
        done = folder / f"{step.__name__}.done"  # An interrupted step leaves no such file.
        if not done.exists():
            print(f"{message}...", flush=True)
            step()
            done.touch()
    return folder
