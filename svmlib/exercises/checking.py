"""The functions that the cells of a notebook or an assignment call."""

from typing import Any

from .answers import remember
from .base import Given
from .finding import require


def check(name: str, /, **answer: Any) -> None:
    """Print whether an answer to one of the book's exercises is right, and if not, why."""
    exercise = require(name)
    verdict = exercise.judge(answer, exercise.book)
    if verdict.share == 1:
        remember(name, answer)
    print(verdict.message)


def check_form(name: str, /, **answer: Any) -> None:
    """In an assignment, print whether an answer can be marked, but not what it will earn."""
    exercise = require(name)
    error = exercise.format_error(answer, exercise.book)
    if not error:
        remember(name, answer)
    print(error.message if error else "Ready to hand in. It will be marked then.")


def mark(name: str, given: Given, /, **answer: Any) -> float:
    """Return the share of the marks that an assignment's answer earns, and print why."""
    share, message = require(name).judge(answer, given)
    print(message)
    return share
