"""Run by Pyodide under Node.js at build time: turn Python's sources into its own bytecode.

A browser would otherwise compile NumPy afresh on every page, which is most of the start-up.
"""

import importlib.util
import io
import marshal
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path, PurePosixPath

# Parts of NumPy's wheel that no lab can reach.
UNUSED_FOLDERS = {"tests", "include", "f2py", "_examples", "_pyinstaller", "testing"}


def bytecode(source: bytes, name: str) -> bytes:
    """Return the contents of a .pyc file that stands in for its source."""
    code = compile(source, name, "exec", dont_inherit=True)
    unchecked = (1).to_bytes(12, "little")  # PEP 552: never compare it with the source
    return importlib.util.MAGIC_NUMBER + unchecked + marshal.dumps(code)


def repack(
    archive: str, target: str, keep: Callable[[str], bool], precompile: Callable[[str], bool]
) -> None:
    """Copy a zip file, with x.pyc in place of each x.py that is chosen.

    Only the other sources stay compressed, since start-up never has to unpack them.
    """
    packed = io.BytesIO()
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(packed, "w") as new:
        for name in filter(keep, old.namelist()):
            data = old.read(name)
            if name.endswith(".py") and precompile(name):
                name, data = name + "c", bytecode(data, name)
            method = zipfile.ZIP_DEFLATED if name.endswith(".py") else zipfile.ZIP_STORED
            new.writestr(zipfile.ZipInfo(name), data, method)  # a fixed date: builds are the same
    Path(target).write_bytes(packed.getvalue())


def in_use(name: str) -> bool:
    path = PurePosixPath(name)
    wanted = path.suffix in (".py", ".so") or "licenses" in path.parts
    return wanted and not UNUSED_FOLDERS.intersection(path.parts)


def runtime(wheel: str) -> list[str]:
    """Compile NumPy's wheel and the standard library."""
    repack(wheel, "/numpy.zip", in_use, lambda name: True)

    # Bytecode is larger than source, so compile only the standard modules that start-up imports.
    zipfile.ZipFile("/numpy.zip").extractall("/trial")
    sys.path.insert(0, "/trial")
    for module in (
        "numpy.ma",
        "numpy.random",
        "numpy.polynomial",
        "dataclasses",
        "json",
        "pkgutil",
    ):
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
    """Add bytecode beside svmlib's sources, which stay for the sake of tracebacks."""
    with zipfile.ZipFile(sources) as old, zipfile.ZipFile("/svmlib.zip", "w") as new:
        for name in old.namelist():
            new.writestr(zipfile.ZipInfo(name), old.read(name))
            if name.endswith(".py"):
                new.writestr(zipfile.ZipInfo(name + "c"), bytecode(old.read(name), name))
    return ["svmlib.zip"]
