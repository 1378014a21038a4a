// Finds the curves along which a grid of numbers takes a given value.

/** @typedef {import("./marks.js").XY} XY */

/**
 * Marching squares: the curves where a grid crosses a level, as lists of (column, row).
 * The pieces are joined end to end, so that a dash pattern runs along the whole curve.
 * @param {Float32Array} f @param {XY} shape @param {number} level @returns {XY[][]}
 */
export function contourLines(f, [rows, columns], level) {
  // Edge 2k runs right from node k, and edge 2k + 1 runs up from it.
  /** @type {Map<number, number>} */
  const next = new Map();
  for (let row = 0; row < rows - 1; row++) {
    for (let k = row * columns, end = k + columns - 1; k < end; k++) {
      const a = f[k] > level, b = f[k + 1] > level;
      const c = f[k + columns + 1] > level, d = f[k + columns] > level;
      if (a === b && b === c && c === d) continue;
      // Go around the cell. A curve enters where f rises through the level, and leaves where it falls.
      const above = [a, b, c, d];
      const edges = [2 * k, 2 * (k + 1) + 1, 2 * (k + columns), 2 * k + 1];
      const middle = (f[k] + f[k + 1] + f[k + columns] + f[k + columns + 1]) / 4;
      const turn = middle > level ? 3 : 1; // At a saddle, the mean value decides which edges are joined.
      for (let side = 0; side < 4; side++) {
        if (above[side] || !above[(side + 1) % 4]) continue;
        let exit = side;
        do exit = (exit + turn) % 4;
        while (!above[exit] || above[(exit + 1) % 4]);
        next.set(edges[side], edges[exit]);
      }
    }
  }
  /** @param {number} edge @returns {XY} */
  const crossing = (edge) => {
    const k = edge >> 1, up = edge & 1;
    const t = (level - f[k]) / (f[up ? k + columns : k + 1] - f[k]);
    return [(k % columns) + (up ? 0 : t), Math.floor(k / columns) + (up ? t : 0)];
  };
  const reached = new Set(next.values());
  const openEnds = [...next.keys()].filter((edge) => !reached.has(edge));
  const lines = [];
  for (const start of [...openEnds, ...next.keys()]) {
    if (!next.has(start)) continue;
    const line = [crossing(start)];
    for (let edge = start, to; (to = next.get(edge)) !== undefined; edge = to) {
      next.delete(edge);
      line.push(crossing(to));
    }
    lines.push(line);
  }
  return lines;
}
