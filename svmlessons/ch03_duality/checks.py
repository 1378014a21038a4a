"""The checks of chapter 3: the Lagrangian, KKT and the dual."""

from typing import ClassVar

import numpy as np

from svmlessons.checks_shared import (
    Points,
    cached_train,
)
from svmlib.exercises.base import Answer, Given
from svmlib.exercises.choice import Choice, Option
from svmlib.exercises.numbers import RELATIVE_TOLERANCE, Numbers, Slips
from svmlib.maths.arrays import Array
from svmlib.maths.model import Model

from .lab_duality import bound

SIGNED = "A multiplier is never negative. The sign belongs to the label y."


class Line(Numbers):
    name = "duality-line"
    asks: ClassVar = {"alpha": "α₁, α₂, α₃", "w": "the weight w", "b": "the bias b"}
    book: ClassVar = {"x": [1, 5, 8]}

    def vary(self, rng: np.random.Generator) -> Given:
        steps = [rng.integers(1, 7), rng.choice([1, 2, 4, 5, 10]), rng.integers(1, 5)]
        return {"x": np.cumsum(steps).tolist()}

    def right(self, x: list[int]) -> Answer:
        model = cached_train(x, [-1, 1, 1])
        return {"alpha": model.alpha, "w": model.w[0], "b": model.b}

    def slips(self, x: list[int]) -> Slips:
        alpha, w, b = self.right(x).values()
        yield "alpha", alpha * [-1, 1, 1], SIGNED
        yield "alpha", alpha / 2, "Check W: Σα counts both multipliers, and ‖w‖² is halved."
        yield "w", alpha @ x, "The labels are missing from w = Σαyx."
        yield "w", w / 2, "The scores must climb from −1 to +1 between the two points."
        yield "b", 1 - w * x[0], "The negative point has the score −1, not +1."
        yield "b", 1 - w * x[2], "Only a support vector is sure to lie on its margin line."
        yield "b", -b, "Check the sign: the score is wx + b."


class Twin(Numbers):
    name = "duality-twin"
    asks: ClassVar = {"gap": "the gap P* − W(α)", "twin": "the other fine with that gap"}
    book: ClassVar = {"wall": 2.5, "alpha": 1}

    def vary(self, rng: np.random.Generator) -> Given:
        halves = int(rng.integers(3, 9))
        # Both values of α are on the slider.
        short = int(rng.integers(1, min(halves, 13 - halves)))
        return {"wall": halves / 2, "alpha": (halves - short) / 2}

    def right(self, wall: float, alpha: float) -> Answer:
        return {"gap": bound(wall, wall) - bound(alpha, wall), "twin": 2.0 * wall - alpha}

    def slips(self, wall: float, alpha: float) -> Slips:
        yield "gap", bound(alpha, wall), "That is the bound itself. How far is it below P*?"
        yield "gap", (wall**2 - alpha**2) / 2, "The cheapest w breaks the rule: add its fine."
        yield "gap", wall - alpha, "That is a distance along w. The gap is a difference of costs."
        yield "twin", wall, "That is the best fine, which leaves no gap at all."
        yield "twin", -alpha, "A fine cannot be negative, and W is not symmetric about zero."
        yield "twin", alpha, "That is the fine that you were given. There is a heavier one."


class Claims(Choice):
    name = "duality-claims"
    book: ClassVar = {"W": 8}

    def vary(self, rng: np.random.Generator) -> Given:
        return {"W": int(rng.choice([2, 32, 50, 200]))}

    def options(self, W: int) -> list[Option]:
        return [
            Option(
                "Delete any support vector you like, and the best line will move.",
                "It often does. But what if another point on the same margin line can take "
                "over its push?",
            ),
            Option(
                "Adding a well-placed point can make the widest margin wider.",
                "A new point is a new constraint. It rules classifiers out, and never lets one in.",
            ),
            Option(
                f"No empty band between the classes is wider than {np.sqrt(2 / W):g}.",
                "W is a floor under ½‖w‖², and so puts a ceiling on the width 2/‖w‖.",
                right=True,
            ),
            Option(
                f"The program may yet find a feasible (w, b) with ½‖w‖² = {W - 1}.",
                "Weak duality holds for every feasible α, not only for the best one.",
            ),
        ]


class Guess(Numbers):
    name = "duality-guess"
    asks: ClassVar = {"w": "w₁, w₂", "alpha": "α₁, α₂, α₃, α₄"}
    book: ClassVar = {"X": [[0, 0], [2, 0], [0, 4], [3, 3]]}
    y = np.array([-1, 1, 1, 1])

    def vary(self, rng: np.random.Generator) -> Given:
        p, q = rng.choice([1, 2, 4, 5], 2, replace=False)
        positive = rng.permutation([[p, 0], [0, q], [p + 1, max(q - 1, 1)]])
        return {"X": [[0, 0], *(positive * rng.choice([-1, 1], 2)).tolist()]}

    def right(self, X: Points) -> Answer:
        model = cached_train(X, self.y)
        return {"w": model.w, "alpha": model.alpha}

    def slips(self, X: Points) -> Slips:
        w, alpha = self.right(X).values()
        pair = cached_train(X, self.y, weights=alpha >= np.sort(alpha)[-2])
        too_few = "That guess has too few support vectors. Test condition 2 at the other points."
        yield "w", pair.w, too_few
        yield "w", w / 2, "The bias is not zero: the negative point must score −1."
        yield "w", -w, "w points towards the positive class."
        yield "alpha", pair.alpha, too_few
        yield "alpha", alpha * self.y, SIGNED
        yield "alpha", alpha * (self.y > 0), "The origin adds nothing to w, but must balance Σαy."


class Many(Numbers):
    name = "duality-many"
    asks: ClassVar = {"alpha": "one optimal α₁, α₂, α₃, α₄", "most": "the largest optimal α₁"}
    book: ClassVar = {"X": [[2, 0], [2, 4], [0, 1], [0, 2]]}
    y = np.array([1, 1, -1, -1])

    def vary(self, rng: np.random.Generator) -> Given:
        across, top = int(rng.choice([1, 2, 4])), int(rng.choice([5, 8, 10]))
        low = int(rng.integers(1, top // 2))
        # The points are off centre, so equal multipliers are wrong.
        high = int(rng.integers(low + 1, top - low))
        return {"X": [[across, 0], [across, top], [0, low], [0, high]]}

    def shown(self, X: Points) -> Given:
        return {"w": [2 / X[0][0], 0]}

    def without(self, row: int, X: Points) -> Model:
        """Either negative point alone determines the line. The two fits give the extreme α."""
        return cached_train(X, self.y, weights=np.arange(4) != row)

    def right(self, X: Points) -> Answer:
        alpha = self.without(3, X).alpha
        return {"alpha": alpha, "most": alpha[0]}

    def objection(self, part: str, value: Array, X: Points) -> str:
        """Any α that meets the KKT conditions is right, to within the rounding of its terms."""
        if part != "alpha":
            return super().objection(part, value, X=X)
        terms = np.c_[np.ones(4), X].T * self.y * value
        misses = np.abs(terms.sum(axis=1) - [0, *self.shown(X)["w"]])
        balanced, across, up = misses <= RELATIVE_TOLERANCE * np.abs(terms).sum(axis=1)
        for holds, otherwise in (
            (np.isfinite(value).all(), "A multiplier is a finite number."),
            (value.min() >= 0, SIGNED),
            (balanced, "The multipliers of the two classes must have the same sum."),
            (across, "These are balanced, but Σαyx has the wrong first coordinate."),
            (up, "These are balanced, but Σαyx has the wrong second coordinate."),
        ):
            if not holds:
                return otherwise
        return ""

    def slips(self, X: Points) -> Slips:
        alpha = self.right(X)["alpha"]
        yield "alpha", alpha * self.y, SIGNED
        yield "most", alpha[:2].sum(), "With α₂ = 0, could Σαyx have the right second coordinate?"
        yield "most", self.without(2, X).alpha[0], "That is the least that α₁ can be."
