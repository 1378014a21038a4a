"""The map of the tuning lab: a cross-validation score for each C and σ, one fit at a time."""

import math
from functools import lru_cache

import numpy as np

from svmlib.data.preparing import folds
from svmlib.labs.controls import Slider
from svmlib.labs.marks import Mark, curve, text
from svmlib.labs.scene import Part, handle, panel
from svmlib.maths.arrays import Array
from svmlib.maths.dual import Dual
from svmlib.maths.fit import Solver, optimise
from svmlib.maths.kernels import Gaussian, Kernel
from svmlib.maths.problems import Problem, classification

FOLDS = 5
C_SLIDER = Slider("C", "C", 1.0, low=0.01, high=10_000, step=1.0, log=True)
SIGMA_SLIDER = Slider("sigma", "σ", 1.0, low=0.1, high=10, step=1 / 3, log=True)
C_VALUES, SIGMA_VALUES = C_SLIDER.stops(), SIGMA_SLIDER.stops()

# A cell is a number, counted in reading order. Its place is its column and row, counted from 1.
PLACES = [(i + 1, j + 1) for j in reversed(range(len(SIGMA_VALUES))) for i in range(len(C_VALUES))]
SETTINGS = [(C_VALUES[i - 1], SIGMA_VALUES[j - 1]) for i, j in PLACES]
# Every other row and column comes first, so that the shape of the whole map shows early.
COARSE_FIRST = sorted(range(len(PLACES)), key=lambda cell: sum(k % 2 == 0 for k in PLACES[cell]))

Rows = tuple[tuple[float, float, int], ...]  # (x₁, x₂, y) for each point, in a hashable form
FoldCounts = list[list[int]]  # for each cell, how many points were right in each fold tried so far


@lru_cache(maxsize=2)
def prepared(rows: Rows, sigma: float) -> tuple[Array, Array, Array, Array]:
    """Return the points, their labels, their folds and their kernel matrix, which fits share."""
    table = np.array(rows)
    X, y = table[:, :2], table[:, 2]
    return X, y, folds(y, FOLDS), Gaussian(sigma)(X, X)


class KnownMatrix(Solver):
    """The usual solver, given a kernel matrix that has been computed already."""

    wants_polish = False  # The map uses only the signs of the scores.

    def __init__(self, K: Array) -> None:
        super().__init__()
        self.K = K

    def pose(self, problem: Problem, X: Array, kernel: Kernel) -> Dual:
        return Dual(self.K, problem.y, problem.C)


def right_in_fold(rows: Rows, cell: int, k: int) -> int:
    """Train without fold k, and count the points of that fold which the model gets right."""
    C, sigma = SETTINGS[cell]
    X, y, fold, K = prepared(rows, sigma)
    held, kept = fold == k, fold != k
    columns = K.compress(kept, axis=1)
    fit = optimise(classification(y[kept], C), X[kept], Gaussian(sigma), KnownMatrix(columns[kept]))
    f = columns[held] @ fit.beta + fit.b
    return int(np.sum((f > 0) == (y[held] > 0)))


def unfinished(counts: FoldCounts) -> list[int]:
    """Return a cell for each fit that remains, in the order in which to do them."""
    return [cell for cell in COARSE_FIRST for _ in range(FOLDS - len(counts[cell]))]


def next_slice(counts: FoldCounts) -> list[int]:
    """Return the fits to do before the next frame: three, or one if a large C makes them slow."""
    cells = unfinished(counts)[:3]
    return cells if all(SETTINGS[cell][0] <= 1 for cell in cells) else cells[:1]


def with_next_folds(counts: FoldCounts, rows: Rows, cells: list[int]) -> FoldCounts:
    """Return the counts with the next fold of each of these cells added."""
    counts = list(counts)
    for cell in cells:
        counts[cell] = [*counts[cell], right_in_fold(rows, cell, len(counts[cell]))]
    return counts


def accuracies(counts: FoldCounts, n: int) -> dict[int, float]:
    """Return the accuracy of each finished cell."""
    return {cell: sum(right) / n for cell, right in enumerate(counts) if len(right) == FOLDS}


def nearest_cell(C: float, sigma: float) -> int:
    """Return the cell for these settings. A notebook can put a slider between its stops."""
    distances = [abs(math.log(C / c)) + abs(math.log(sigma / s)) for c, s in SETTINGS]
    return distances.index(min(distances))


def square(cell: int, half: float) -> list[tuple[float, float]]:
    """Return the outline of a cell."""
    i, j = PLACES[cell]
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))
    return [(i + half * across, j + half * up) for across, up in corners]


def map_marks(scores: dict[int, float], chosen: int) -> list[Mark]:
    """Draw the cells. Each shows its score as a number, and a darker shade for a better one."""
    best, marks = max(scores.values()), []
    for cell, score in scores.items():
        shade = 0.04 + 0.46 * math.exp((score - best) / 0.06)
        marks.append(curve(square(cell, 0.48), "accent", width=0, fill=round(shade, 2)))
    if len(scores) == len(PLACES):
        winners = [cell for cell, score in scores.items() if score == best]
        for cell in winners:
            marks.append(curve(square(cell, 0.4), "ink", 1.2, dashed=True, label="best cell"))
    marks.append(curve(square(chosen, 0.47), "extra", 3.5, label="your cell"))
    figures = (text(PLACES[cell], f"{100 * scores[cell]:.0f}", offset=(0, 0)) for cell in scores)
    return [*marks, *figures]


def map_panel(scores: dict[int, float], chosen: int) -> Part:
    """Every cell is a handle too, so that a keyboard reaches it and a screen reader says it."""
    said = {cell: f"{score:.0%}" for cell, score in scores.items()}
    handles = [
        handle(str(cell), f"C = {C:g}, σ = {sigma:g}, {said.get(cell, 'to come')}", place, False)
        for cell, (place, (C, sigma)) in enumerate(zip(PLACES, SETTINGS, strict=True))
    ]
    powers = {1000: "10³", 10_000: "10⁴"}
    across = [(i, powers.get(int(C), f"{C:g}")) for i, C in enumerate(C_VALUES, 1)]
    up = [(j, f"{sigma:g}") for j, sigma in enumerate(SIGMA_VALUES, 1)]
    return panel(
        (0.5, len(C_VALUES) + 0.5, 0.5, len(SIGMA_VALUES) + 0.5),
        map_marks(scores, chosen),
        ("C", "σ"),
        title="Cross-validated accuracy, %",
        ticks=(across, up),
        handles=handles,
        surface="click",
    )
