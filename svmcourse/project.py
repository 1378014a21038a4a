"""Where things are, and how to tell that they have changed."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
LIBRARY = PACKAGE.parent / "svmlib"
LESSONS = PACKAGE.parent / "svmlessons"
BROWSER = PACKAGE / "browser"


def locate() -> tuple[Path, Path]:
    """Return the folder of the book's sources, and the one to build in.

    A wheel carries a copy of the sources, and builds wherever the reader is. Where that is a clone,
    its own chapters are meant.
    """
    packed, here = PACKAGE / "book", Path.cwd()
    if not packed.exists():
        return PACKAGE.parent, PACKAGE.parent / "_build"
    is_clone = (here / "svmcourse").is_dir() and (here / "chapters").is_dir()
    return here if is_clone else packed, here / "_build"


ROOT, BUILD = locate()


class CourseError(Exception):
    """A problem that the user can fix. Its message says how, and is all that they are shown."""


def sources(*folders: Path) -> list[Path]:
    """Return the files in these folders that a person wrote."""
    return sorted(
        path
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file()
        and not any(p.startswith((".", "__pycache__")) for p in path.relative_to(folder).parts)
    )


def digest(files: Iterable[Path]) -> str:
    """Return a short fingerprint of the files' names and contents."""
    total = hashlib.sha256()
    for path in files:
        total.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return total.hexdigest()[:12]
