"""Answer the book's exercises as a reader would."""

from functools import cache

from svmcourse.exercises.reading import read_exercises
from svmcourse.project import ROOT

CHAPTERS = {path.stem: path for path in sorted((ROOT / "chapters").glob("[0-9]*.md"))}


@cache
def exercises_of(chapter):
    return read_exercises(CHAPTERS[chapter].read_text(encoding="utf-8"))


def exercise(name):
    chapter = next(
        c for c, path in CHAPTERS.items() if f":label: ex-{name}\n" in path.read_text("utf-8")
    )
    return next(found for found in exercises_of(chapter) if found.name == name)


def defined_by(code):
    names = {}
    exec(code, names)
    return names


def judge(name, code=None, **answer):
    """Return the verdict on some values, or on the source of a function."""
    check = exercise(name).check
    return check.judge(defined_by(code) if code else answer, check.book)


def mutated(name, right, wrong):
    """Return the verdict on the book's solution with one piece of its code changed."""
    code = exercise(name).code
    assert right in code
    return judge(name, code.replace(right, wrong))
