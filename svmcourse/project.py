"""The project's folders, and the digests that show when their files have changed."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
LIBRARY = PACKAGE.parent / "svmlib"
LESSONS = PACKAGE.parent / "svmlessons"
BROWSER = PACKAGE / "browser"


def find_folders() -> tuple[Path, Path]:
    """Return the folder of the book's sources, and the one to build in.

    When the course is installed from a wheel, it builds in the current folder. It then uses the
    wheel's copy of the sources, unless the current folder is a clone with its own chapters.
    """
    bundled, here = PACKAGE / "book", Path.cwd()
    if not bundled.exists():
        return PACKAGE.parent, PACKAGE.parent / "_build"
    is_clone = (here / "svmcourse").is_dir() and (here / "chapters").is_dir()
    return here if is_clone else bundled, here / "_build"


ROOT, BUILD = find_folders()


class CourseError(Exception):
    """A problem that the user can fix. They see only its message, which says how to fix it."""


def sources(*folders: Path) -> list[Path]:
    """Return the files in these folders, except for hidden files and Python's caches."""
    return sorted(
        path
        for folder in folders
        for path in folder.rglob("*")
        if path.is_file()
        and not any(p.startswith((".", "__pycache__")) for p in path.relative_to(folder).parts)
    )


def digest(files: Iterable[Path]) -> str:
    """Return a short hash of the files' names and contents."""
    total = hashlib.sha256()
    for path in files:
        total.update(path.name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return total.hexdigest()[:12]
