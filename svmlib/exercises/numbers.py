"""A check for an exercise whose answer is some numbers."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ..maths.arrays import Array
from .arithmetic import read_numbers
from .base import RIGHT, UNANSWERED, Answer, Check, Given, Verdict, is_blank

Slips = Iterator[tuple[str, Any, str]]  # (part, wrong value, feedback) for each usual mistake

RELATIVE_TOLERANCE = 0.0105  # This allows for rounding by hand: 0.33 passes for 1/3.


def agree(value: ArrayLike, right: ArrayLike, within: float = RELATIVE_TOLERANCE) -> bool:
    """Compare numbers as worked by hand. Where `right` holds ints, they are counts, and exact."""
    within = 0 if np.asarray(right).dtype.kind in "iu" else within
    a, b = np.ravel(value), np.ravel(right)
    return a.shape == b.shape and bool(np.allclose(a, b, rtol=within, atol=1e-6))


class Numbers(Check):
    """A subclass's `right`, `slips` and `objection` take the given numbers as keywords."""

    unordered: ClassVar[tuple[str, ...]] = ()  # parts that are sets, of any size

    @abstractmethod
    def right(self, *args: Any, **given: Any) -> Answer:
        """Compute a right answer."""

    @abstractmethod
    def slips(self, *args: Any, **given: Any) -> Slips:
        """Yield the usual mistakes, each as (part, the value that it leads to, what to say)."""

    def objection(self, part: str, value: Array, *args: Any, **given: Any) -> str:
        """Say what is wrong with one part, or return "". Extend this if many answers are right."""
        order = np.sort if part in self.unordered else np.ravel
        right = self.right(**given)[part]
        if agree(order(value), order(right)):
            return ""
        for where, wrong, reason in self.slips(**given):
            if where == part and agree(order(value), order(wrong)):
                return reason
        if agree(order(value), order(right), within=0.04):
            return "Close. Give a fraction, or three significant figures."
        return "Not right. Check each step, or open the hint."

    def key(self, given: Given) -> Answer:
        return {part: np.round(value, 10).tolist() for part, value in self.right(**given).items()}

    def draw(self, rng: np.random.Generator) -> Given:
        """Prefer numbers for which neither the book's answer nor a usual mistake earns marks."""
        copied = self.key(self.book)

        def undeserved_marks(given: Given) -> tuple[float, int]:
            slips = [(part, read_numbers(value)) for part, value, _ in self.slips(**given)]
            lucky = sum(not self.objection(*slip, **given) for slip in slips)
            return self.judge(copied, given).share, lucky

        return min((self.vary(rng) for _ in range(8)), key=undeserved_marks)

    def read(self, part: str, value: object, given: Given) -> Array:
        """Return one part of an answer as numbers, or raise a ValueError that says why not."""
        if is_blank(value):
            raise ValueError(UNANSWERED.message)
        numbers, size = read_numbers(value), np.size(self.right(**given)[part])
        if numbers.size != size and part not in self.unordered:
            wanted = f"{size} numbers, with commas between" if size > 1 else "one number, as in 0.5"
            raise ValueError(f"Give {wanted}. You gave {numbers.size}.")
        return numbers

    def format_error(self, answer: Answer, given: Given) -> Verdict | None:
        lines = []
        for part in self.asks:
            try:
                self.read(part, answer.get(part), given)
            except ValueError as error:
                lines.append(f"✗ {self.asks[part]}: {error}")
        if all(is_blank(answer.get(part)) for part in self.asks):
            return UNANSWERED
        return Verdict(0.0, "\n".join(lines)) if lines else None

    def judge(self, answer: Answer, given: Given) -> Verdict:
        """Each part earns an equal share."""
        if self.format_error(answer, given) == UNANSWERED:
            return UNANSWERED
        faults = {}
        for part in self.asks:
            try:
                value = self.read(part, answer.get(part), given)
            except ValueError as error:
                faults[part] = str(error)
            else:
                with np.errstate(all="ignore"):
                    faults[part] = self.objection(part, value, **given)
        if not any(faults.values()):
            return RIGHT
        lines = [
            f"✗ {self.asks[part]}: {fault}" if fault else f"✓ {self.asks[part]}"
            for part, fault in faults.items()
        ]
        return Verdict(sum(not fault for fault in faults.values()) / len(faults), "\n".join(lines))
