"""Compile Python sources to Pyodide's bytecode. Pyodide runs this under Node.js at build time.

A browser would otherwise compile NumPy again on every page, which is most of the start-up time.
"""

import importlib.util
import io
import marshal
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath

# No lab uses these parts of NumPy's wheel.
UNUSED_FOLDERS = {"tests", "include", "f2py", "_examples", "_pyinstaller", "testing"}
STARTUP_IMPORTS = ("numpy.ma", "numpy.random", "numpy.polynomial", "dataclasses", "json", "pkgutil")


def bytecode(source: bytes, name: str) -> bytes:
    """Return the contents of a .pyc file that can replace its source."""
    code = compile(source, name, "exec", dont_inherit=True)
    unchecked = (1).to_bytes(12, "little")  # Python skips the check of the source (PEP 552).
    return importlib.util.MAGIC_NUMBER + unchecked + marshal.dumps(code)


def repack(
    archive: str, target: str, keep: Callable[[str], bool], precompile: Callable[[str], bool]
) -> None:
    """Copy a zip file, with x.pyc in place of each x.py that is chosen.

    Only the remaining sources are compressed, since start-up does not have to unpack them.
    """
    packed = io.BytesIO()
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(packed, "w") as new:
        for name in filter(keep, old.namelist()):
            data = old.read(name)
            if name.endswith(".py") and precompile(name):
                name, data = name + "c", bytecode(data, name)
            method = zipfile.ZIP_DEFLATED if name.endswith(".py") else zipfile.ZIP_STORED
            # A new ZipInfo has a fixed date, so that builds are reproducible.
            new.writestr(zipfile.ZipInfo(name), data, method)
    Path(target).write_bytes(packed.getvalue())


def is_needed(name: str) -> bool:
    path = PurePosixPath(name)
    wanted = path.suffix in (".py", ".so") or "licenses" in path.parts
    return wanted and not UNUSED_FOLDERS.intersection(path.parts)


def runtime(wheel: str) -> list[str]:
    """Compile NumPy's wheel and the standard library."""
    repack(wheel, "/numpy.zip", is_needed, lambda name: True)

    # Bytecode is larger than source, so compile only the standard modules that start-up imports.
    zipfile.ZipFile("/numpy.zip").extractall("/trial")
    sys.path.insert(0, "/trial")
    for module in STARTUP_IMPORTS:
        importlib.import_module(module)
    stdlib = next(entry for entry in sys.path if entry.endswith(".zip"))
    imported = {getattr(module, "__file__", None) for module in sys.modules.values()}
    repack(stdlib, "/stdlib.zip", lambda name: True, lambda name: f"{stdlib}/{name}" in imported)
    return ["numpy.zip", "stdlib.zip"]


def chardet(wheel: str) -> list[str]:
    """Compile chardet's wheel."""
    repack(wheel, "/chardet.zip", lambda name: not name.endswith(".yaml"), lambda name: True)
    return ["chardet.zip"]


def library(sources: str) -> list[str]:
    """Add bytecode beside svmlib's sources, which are kept so that tracebacks can show them."""
    with zipfile.ZipFile(sources) as old, zipfile.ZipFile("/svmlib.zip", "w") as new:
        for name in old.namelist():
            new.writestr(zipfile.ZipInfo(name), old.read(name))
            if name.endswith(".py"):
                new.writestr(zipfile.ZipInfo(name + "c"), bytecode(old.read(name), name))
    return ["svmlib.zip"]
