"""Keep the kernel rows that were used most recently, as far as there is room."""

import numpy as np
from scipy import sparse

from ..maths.arrays import Array
from ..maths.kernels import blocks
from .gram import Gram
from .scoring import row_sum
from .threads import Map

CHEAP = 24  # an entry that costs fewer multiplications than this is quicker to compute again
DEAR = 100  # and one that costs more than this is quicker to fetch even from scattered places


class RowCache:
    """Sums rows of a Gram, and holds some of them in slots."""

    def __init__(self, gram: Gram, room: int, parallel_map: Map) -> None:
        n = gram.shape[1]
        size = min(n, room // (n * np.dtype(gram.dtype).itemsize)) if gram.cost >= CHEAP else 0
        self.gram, self.parallel_map, self.clock = gram, parallel_map, 0
        self.held: Array = np.empty((size, n), gram.dtype)  # takes up memory only as it fills
        self.slot = np.full(n, -1)  # where each point's row is held
        self.owner = np.full(size, -1)
        self.used = np.arange(-size, 0)  # when each slot was last used; the first are filled first

    def row_sum(self, rows: Array, u: Array, wanted: Array) -> Array:
        """Return Σₖ uₖ K[rowsₖ, :], for distinct rows. Keep those that will be `wanted` again."""
        if not len(self.held):
            return row_sum(self.gram, rows, u, self.parallel_map)
        self.clock += 1
        slots = self.slot[rows]
        found = slots >= 0
        self.used[slots[found]] = self.clock
        total = self.held_sum(slots[found], u[found].astype(self.held.dtype))

        missing = (~found).nonzero()[0]
        missing = missing[np.argsort(~wanted[missing], kind="stable")]  # those to keep come first
        slots = self.assign_slots(rows[missing[wanted[missing]]])

        def keep(some: slice, columns: slice, K: Array) -> None:
            self.held[slots[some], columns] = K[: len(slots[some])]

        return total + row_sum(self.gram, rows[missing], u[missing], self.parallel_map, keep)

    def square(self, points: Array) -> Array:
        """Return the block of these points with themselves, from held rows if that is quicker."""
        slots = self.slot[points]
        found, missing = (slots >= 0).nonzero()[0], (slots < 0).nonzero()[0]
        if self.gram.cost < DEAR or len(found) < len(missing):
            return self.gram.square(points, self.parallel_map)
        K = np.empty((len(points), len(points)), self.held.dtype)

        def fill(rows: Array) -> None:
            if slots[rows[0]] >= 0:
                K[rows] = self.held[slots[rows]].take(points, axis=1)
            else:
                with np.errstate(all="ignore"):
                    K[rows] = self.gram.block(points[rows], points)

        runs = [missing[run] for run in blocks(len(missing), 256)]
        list(self.parallel_map(fill, runs + [found[run] for run in blocks(len(found), 32)]))
        return K

    def assign_slots(self, rows: Array) -> Array:
        """Give the least recently used slots to these rows, or to as many of them as fit."""
        slots = np.argsort(self.used, kind="stable")[: len(rows)]
        self.slot[self.owner[slots][self.owner[slots] >= 0]] = -1
        self.owner[slots], self.used[slots] = rows[: len(slots)], self.clock
        self.slot[rows[: len(slots)]] = slots
        return slots

    def held_sum(self, slots: Array, u: Array) -> Array:
        """Return Σₖ uₖ held[slotsₖ]. A sparse product does that without copying any row."""

        def part(some: slice) -> Array:
            ends = [0, some.stop - some.start]
            return sparse.csr_array((u[some], slots[some], ends), (1, len(self.held))) @ self.held

        total = np.zeros(self.held.shape[1])
        for row in self.parallel_map(part, blocks(len(u), min(256, 32 + len(u) // 2))):
            total += row[0]
        return total
