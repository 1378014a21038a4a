"""A check for a question with one right option among several."""

import unicodedata
from abc import abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from .base import UNANSWERED, Answer, Check, Given, Verdict, is_blank

LETTERS = "abcdef"


class Option(NamedTuple):
    """Both texts are plain, with no markup."""

    text: str
    # For a wrong option, this names the misconception but does not reveal the right option.
    why: str
    right: bool = False


class Choice(Check):
    """Saved answers hold an option's letter, so options may be reworded but never reordered."""

    asks: ClassVar = {"choice": "the letter of your choice"}

    @abstractmethod
    def options(self, *args: Any, **given: Any) -> list[Option]:
        """Return the options. The given numbers arrive as keywords."""

    def lettered(self, given: Given) -> dict[str, Option]:
        """Return the options in the order that this setting of the question shows them."""
        options = self.options(**{name: given[name] for name in self.book})
        order = given.get("order", range(len(options)))
        return {letter: options[k] for letter, k in zip(LETTERS, order, strict=False)}

    def key(self, given: Given) -> Answer:
        return {"choice": next(k for k, option in self.lettered(given).items() if option.right)}

    def draw(self, rng: np.random.Generator) -> Given:
        """Shuffle the options, until the book's letter is not the right one."""
        given = self.vary(rng)
        while True:
            shuffled = given | {"order": rng.permutation(len(self.lettered(given))).tolist()}
            if self.key(shuffled) != self.key(self.book):
                return shuffled

    def format_error(self, answer: Answer, given: Given) -> Verdict | None:
        if is_blank(answer.get("choice")):
            return UNANSWERED
        if letter(answer) not in (options := self.lettered(given)):
            return Verdict(0.0, f'✗ Give one of the letters {", ".join(options)}, as in "a".')
        return None

    def judge(self, answer: Answer, given: Given) -> Verdict:
        if error := self.format_error(answer, given):
            return error
        _, why, right = self.lettered(given)[letter(answer)]
        return Verdict(1.0, f"✓ Right. {why}") if right else Verdict(0.0, f"✗ {why}")


def letter(answer: Answer) -> str:
    return unicodedata.normalize("NFKC", str(answer["choice"])).strip("()[]'\". ").lower()
