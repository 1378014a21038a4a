"""Set the course up, if need be, and run it.

    python course.py             build the book and open it
    python course.py notebooks   write the chapters as notebooks and open JupyterLab
    python course.py build       only build the site, in _build/html
    python course.py assign 4 5 --out DIR                set homework
    python course.py grade IN --assignment DIR           mark it
    python course.py pdf         print the book
    python course.py test        lint, types, a strict build and every test
    python course.py test --quick                        the same, with no book or browser

Add --help after a command for its options. Any other option of test is passed to pytest.
Everything is installed in .venv, beside this file.
"""

# This file uses only the standard library and old syntax, so that any Python 3 can run it far
# enough to say what is missing.

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from svmcourse.prerequisites import NO_NETWORK, NO_NODE

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
OLDEST, NEWEST = (3, 11), (3, 14)  # TensorFlow has no wheels for a newer Python.

STATIC_CHECKS = (("ruff", "check", "."), ("ruff", "format", "--check", "."), ("mypy",))
STRICT_BUILD = ("svmcourse", "build", "--strict", "--all-solutions")
# Each file runs in one process, so that its tests can share fixtures. tests/conftest.py decides
# the order of the files, and defines --quick.
PYTEST = (
    "pytest",
    "--numprocesses=auto",
    "--maxprocesses=4",
    "--dist=loadfile",
    "--no-loadscope-reorder",
)


def call(*command: str, cwd: "Path | None" = ROOT) -> int:
    """Run a command to its end. It also receives any Ctrl-C, and decides whether to stop."""
    process = subprocess.Popen(command, cwd=cwd)
    interrupted = False
    while True:
        try:
            status = process.wait()
        except KeyboardInterrupt:
            interrupted = True
            continue
        if interrupted and status:
            raise KeyboardInterrupt
        return status


def check_python() -> None:
    if not OLDEST <= sys.version_info[:2] <= NEWEST:
        sys.exit(
            f"The course needs Python {OLDEST[0]}.{OLDEST[1]} to {NEWEST[0]}.{NEWEST[1]}, and "
            f"this is {sys.version.split()[0]}. Install one of those from https://www.python.org "
            "and run course.py with it."
        )


def make_environment() -> None:
    made = VENV / "made"  # This is written last, so an incomplete environment is made again.
    if made.exists() and Path(PYTHON).exists():
        return
    print("[1/2] Making a private Python environment in .venv", flush=True)
    if call(sys.executable, "-m", "venv", "--upgrade" if VENV.exists() else "--clear", str(VENV)):
        sys.exit(
            "Python could not make .venv. If that folder exists, delete it. On Debian or Ubuntu, "
            "install the package python3-venv. Then run the same command again."
        )
    made.touch()


def install() -> None:
    """Install the pinned packages, unless that has been done for these pins and this folder."""
    pins = b"".join((ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml"))
    wanted = hashlib.sha256(pins + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / "installed"
    if stamp.exists() and stamp.read_text(encoding="ascii") == wanted and Path(PYTHON).exists():
        return
    make_environment()
    print("[2/2] Installing the course's packages. This takes a few minutes, once.", flush=True)
    options = ("--no-compile", "--retries=2", "--disable-pip-version-check")
    if call(PYTHON, "-m", "pip", "install", *options, "-r", "requirements.txt"):
        sys.exit(f"\npip could not install the packages; its reason is above. {NO_NETWORK}")
    stamp.write_text(wanted, encoding="ascii")


def configure_test_environment() -> None:
    """Set the environment variables that let the tests' many Python processes run quickly."""
    # pip installs no bytecode here, so without a cache each process would compile NumPy again.
    # Where Python may not write bytecode beside the sources, keep it in _build instead.
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", ""):
        os.environ.setdefault("PYTHONPYCACHEPREFIX", str(ROOT / "_build" / "pycache"))
    # Idle BLAS and OpenMP threads should sleep, and leave the cores to the other processes. Their
    # number stays the same, because svmlib uses it to decide whether to run its threaded code.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")  # They wait for only 2**4 clock cycles.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")


def test(pytest_options: "list[str]") -> int:
    """Run each check in turn, and stop at the first that fails."""
    configure_test_environment()
    build = [] if "--quick" in pytest_options else [STRICT_BUILD]
    for check in [*STATIC_CHECKS, *build, (*PYTEST, *pytest_options)]:
        print("\n==>", *check, flush=True)
        status = call(PYTHON, "-m", *check)
        if status:
            return status
    return 0


def main(arguments: "list[str]") -> int:
    if arguments[:1] in (["-h"], ["--help"]) or arguments in (["test", "-h"], ["test", "--help"]):
        print(__doc__)
        return 0
    if not arguments or arguments[0].startswith("-"):
        arguments = ["read", *arguments]
    check_python()
    # Report a missing npm before the install, which takes minutes. A built book does not need npm.
    is_quick_test = arguments[0] == "test" and "--quick" in arguments
    needs_site = arguments[0] not in ("notebooks", "assign", "grade") and not is_quick_test
    if needs_site and not (shutil.which("npm") or (ROOT / "_build/html").exists()):
        sys.exit(NO_NODE)
    install()
    if arguments[0] == "test":
        return test(arguments[1:])
    return call(PYTHON, "-m", "svmcourse", *arguments, cwd=None)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        print("\nStopped. The same command will carry on from here.")
        sys.exit(130)
