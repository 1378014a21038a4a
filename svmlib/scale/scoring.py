"""Sums of a kernel matrix's rows, a tile at a time: all that training and prediction need of it."""

from typing import Any

import numpy as np

from ..maths.arrays import Array
from ..maths.kernels import blocks, overflow
from .gram import Gram, even_blocks, gram_of
from .kernels import is_built_in
from .points import Points, dense, dense_if_quicker, is_sparse
from .threads import Map, threads

TILE = 2**17  # entries, so that a tile stays in the processor's cache between its passes
WORTH_SHARING = 2**18  # entries
AT_ONCE = 2**23  # of the numbers in X, when predicting


def tiling(gram: Gram, rows: int, columns: int) -> tuple[list[slice], list[slice]]:
    """Cut the rows and the columns into runs. Many features need larger tiles than a few do."""
    if gram.whole_rows:
        return even_blocks(rows, max(1, min(rows // 4, 8 * TILE // columns))), [slice(None)]
    height = min(rows, 512 if gram.cost > 32 else 128)
    width = min(1 + columns // 2, (2 if gram.cost > 32 else 1) * TILE // height)
    return even_blocks(rows, height), even_blocks(columns, width)


def is_worth_sharing(gram: Gram, entries: int) -> bool:
    return entries * (1 + gram.cost / 32) > WORTH_SHARING


def row_sum(gram: Gram, rows: Array, u: Array, parallel_map: Map, keep: Any = None) -> Array:
    """Return Σₖ uₖ K[rowsₖ, :]. `keep(which rows, which columns, block)` is shown each tile."""
    total, n = np.zeros((gram.shape[1], *u.shape[1:])), gram.shape[1]
    if not len(rows):
        return total
    weights: Array = u.astype(gram.dtype, copy=False)

    def tile(where: tuple[slice, slice]) -> Array:
        some, columns = where
        with np.errstate(all="ignore"):
            K = gram.block(rows[some], columns)
            if keep:
                keep(some, columns, K)
            return K.T @ weights[some]

    share = parallel_map if is_worth_sharing(gram, len(rows) * n) else map
    row_runs, column_runs = tiling(gram, len(rows), n)
    for band in blocks(len(row_runs), 8):  # a band at a time, to limit the sums that wait in memory
        tiles = [(some, columns) for columns in column_runs for some in row_runs[band]]
        for (_, columns), part in zip(tiles, share(tile, tiles), strict=True):
            total[columns] += part
    return total


def scores(kernel: Any, X: Points, Z: Points, beta: Array) -> Array:
    """Return K(X, Z) @ β, for β of shape (len(Z), k)."""
    n, rows = X.shape[0], np.arange(Z.shape[0])
    f = np.zeros((n, beta.shape[1]))
    if not len(rows):
        return f
    Z = dense_if_quicker(Z, 8 * AT_ONCE) if is_built_in(kernel) else Z
    per_point = 1 + X.nnz // max(1, n) if is_sparse(X) and is_sparse(Z) else X.shape[1]
    with threads(n * len(rows) > WORTH_SHARING and is_built_in(kernel)) as (parallel_map, _):
        for part in blocks(n, max(1, min(2**16, AT_ONCE // max(1, per_point)))):
            points = X[part]
            if is_built_in(kernel):  # the products want both sparse, or neither
                points = type(Z)(points) if is_sparse(Z) else dense(points)
            f[part] = row_sum(gram_of(kernel, Z, points), rows, beta, parallel_map)
    if not np.isfinite(f).all():
        raise overflow(kernel)
    return f
