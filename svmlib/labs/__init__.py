"""What a lab is. This code needs only NumPy, so that it also runs inside the web page.

base.py defines a lab, scene.py and marks.py what it can show, and controls.py what it can ask.
The labs themselves are in the package `svmlessons`, and `LABS` finds them by name.
"""

from collections.abc import Iterator, Mapping
from functools import cache

from ..lessons import LAB_PREFIX, LessonError, modules, named_classes
from .base import Lab


def lab_modules() -> dict[str, str]:
    """Return the module of each lab. The lab "soft-margin" is in lab_soft_margin.py, and so on."""
    found: dict[str, str] = {}
    for module in modules(LAB_PREFIX):
        name = module.rpartition(".")[2].removeprefix(LAB_PREFIX).replace("_", "-")
        if found.setdefault(name, module) != module:
            raise LessonError(f"Two labs are called {name!r}: {found[name]} and {module}.")
    return found


@cache
def load(name: str) -> Lab:
    module = lab_modules()[name]
    classes = list(named_classes(module, Lab))  # type: ignore[type-abstract]
    if (names := [cls.name for cls in classes]) != [name]:
        raise LessonError(f"{module} must define one lab, with name = {name!r}. It has {names}.")
    return classes[0]()


class Labs(Mapping[str, Lab]):
    """The labs by name. Each is imported on first use, so a page loads only its own."""

    def __getitem__(self, name: str) -> Lab:
        return load(name)

    def __iter__(self) -> Iterator[str]:
        return iter(lab_modules())

    def __len__(self) -> int:
        return len(lab_modules())


LABS = Labs()
