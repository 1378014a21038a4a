"""What the cells of a notebook or an assignment call."""

from typing import Any

from .base import Check, Given, find
from .own import remember


def named(name: str) -> Check:
    if found := find(name):
        return found
    raise ValueError(f"No exercise called {name!r} has a check. Is svmlib as new as the notebook?")


def check(name: str, /, **answer: Any) -> None:
    """Print whether an answer to one of the book's exercises is right, and if not, why."""
    exercise = named(name)
    verdict = exercise.judge(answer, exercise.book)
    if verdict.share == 1:
        remember(name, answer)
    print(verdict.message)


def check_form(name: str, /, **answer: Any) -> None:
    """In an assignment, print whether an answer can be marked, but not what it will earn."""
    exercise = named(name)
    misfit = exercise.misfit(answer, exercise.book)
    if not misfit:
        remember(name, answer)
    print(misfit.message if misfit else "Ready to hand in. It will be marked then.")


def mark(name: str, given: Given, /, **answer: Any) -> float:
    """Return the share of the marks that an assignment's answer earns, and print why."""
    share, message = named(name).judge(answer, given)
    print(message)
    return share
