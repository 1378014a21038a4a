"""Find the numbered chapters, and record those whose solutions a teacher has withheld."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from ..project import BUILD, ROOT, CourseError

# The choice is saved in a file, so that a later build does not publish the solutions by mistake.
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
        # A rebuild alone would leave the pictures of the withheld solutions in place.
        for folder in (BUILD / "html", BUILD / "notebooks"):
            if folder.exists():
                shutil.rmtree(folder)
        BUILD.mkdir(exist_ok=True)
        WITHHELD.write_text(" ".join(map(str, wanted)), encoding="ascii")
