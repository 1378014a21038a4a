"""Find the checks, which are in the package `svmlessons`, by name."""

from collections.abc import Iterable
from functools import cache

from ..lessons import CHECKS_PREFIX, LessonError, modules, named_classes
from .base import Check


@cache
def checks_in(module: str) -> list[Check]:
    return [cls() for cls in named_classes(module, Check)]  # type: ignore[type-abstract]


def by_name(module_names: Iterable[str]) -> dict[str, Check]:
    """Return the checks in these modules, in the order of their definitions."""
    found: dict[str, Check] = {}
    for check in (check for module in module_names for check in checks_in(module)):
        if (first := found.setdefault(check.name, check)) is not check:
            one, other = (f"{type(c).__name__} in {c.__module__}" for c in (first, check))
            raise LessonError(f"Two checks are called {check.name!r}: {one}, and {other}.")
    return found


def all_checks() -> dict[str, Check]:
    """Return every check, in the order of the chapters."""
    return by_name(modules(CHECKS_PREFIX))


def find(name: str) -> Check | None:
    """Return the check of an exercise, if it has one."""
    # A name usually begins with a word from its chapter's folder. Looking there first saves a page
    # from importing the other chapters.
    first_word = name.partition("-")[0]
    likely = [module for module in modules(CHECKS_PREFIX) if f"_{first_word}" in module]
    return by_name(likely).get(name) or all_checks().get(name)


def require(name: str) -> Check:
    """Return the check of an exercise that must have one."""
    if found := find(name):
        return found
    raise ValueError(f"No exercise called {name!r} has a check. Is svmlib as new as the notebook?")
