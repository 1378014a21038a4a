"""The numbered chapters, and which of them a teacher has asked to go without solutions."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from ..project import BUILD, ROOT, CourseError

# The choice outlasts the command that made it, so that no later build gives the solutions away.
WITHHELD = BUILD / "without-solutions.txt"


def chapters() -> dict[int, Path]:
    paths = sorted((ROOT / "chapters").glob("[0-9]*.md"))
    return {int(path.name.partition("-")[0]): path for path in paths}


def chapter(number: int) -> Path:
    if number not in chapters():
        raise CourseError(f"There is no chapter {number}. They run from 1 to {max(chapters())}.")
    return chapters()[number]


def withheld() -> list[int]:
    return [*map(int, WITHHELD.read_text(encoding="ascii").split())] if WITHHELD.exists() else []


def is_withheld(page: str) -> bool:
    return any(page == f"chapters/{chapter(number).stem}" for number in withheld())


def withhold(numbers: Iterable[int]) -> None:
    """Leave out these chapters' solutions, and no others, from now on."""
    wanted = sorted({number for number in numbers if chapter(number)})
    if wanted != withheld():
        for folder in (BUILD / "html", BUILD / "notebooks"):  # a rebuild would leave old pictures
            if folder.exists():
                shutil.rmtree(folder)
        BUILD.mkdir(exist_ok=True)
        WITHHELD.write_text(" ".join(map(str, wanted)), encoding="ascii")
