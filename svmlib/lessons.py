"""Find the files of the package `svmlessons`, which holds the particular labs and checks."""

import pkgutil
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import TypeVar

PACKAGE = "svmlessons"
LAB_PREFIX = "lab_"
CHECKS_PREFIX = "checks"

T = TypeVar("T")


class LessonError(Exception):
    """A lab or a check is wrongly named. The message tells its author what to change."""


@cache
def all_modules() -> list[str]:
    """Return the full name of each module in the chapters' folders, and import none of them.

    pkgutil can list a zip file as well as a folder, and the web page imports from a zip file.
    """
    return sorted(
        module.name
        for root in import_module(PACKAGE).__path__
        for folder in pkgutil.iter_modules([root])
        for module in pkgutil.iter_modules([f"{root}/{folder.name}"], f"{PACKAGE}.{folder.name}.")
    )


def modules(prefix: str) -> list[str]:
    """Return the modules whose file names begin with a prefix, in the order of the chapters."""
    return [name for name in all_modules() if name.rpartition(".")[2].startswith(prefix)]


def named_classes(module: str, base: type[T]) -> Iterator[type[T]]:
    """Import a module, and yield the subclasses of `base` that it defines and gives a `name`."""
    for value in vars(import_module(module)).values():
        defined_here = isinstance(value, type) and value.__module__ == module
        if defined_here and issubclass(value, base) and "name" in vars(value):
            yield value
