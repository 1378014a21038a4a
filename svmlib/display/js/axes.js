// Lays a panel out on its canvas, and draws its axes and title.
import { stroke } from "./marks.js";

/**
 * @typedef {import("./marks.js").XY} XY
 * @typedef {import("./marks.js").Pen} Pen
 * @typedef {[number, string]} Tick
 * @typedef {{key: string, name: string, xy: XY, movable: boolean}} Handle
 * @typedef {{window: number[], marks: import("./marks.js").Mark[], axes: string[] | null,
 *   title: string, height: number, ticks: (Tick[] | null)[], handles: Handle[],
 *   tips: {xy: XY[], columns: Record<string, string>} | null, surface: string}} Panel
 */

/** The panel's own ticks on an axis, or else round numbers. @param {Panel} panel @param {0 | 1} axis @returns {Tick[]} */
function ticksOf(panel, axis) {
  const [low, high] = panel.window.slice(2 * axis);
  const own = panel.ticks[axis];
  if (own) return own.filter(([place]) => low <= place && place <= high);
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = power * ([1, 2, 5].find((k) => (high - low) / (k * power) <= 6) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, k) => {
    const value = Number(((first + k) * step).toPrecision(14));
    return [value, String(value).replace("-", "−")];
  });
}

/**
 * Place the plot on a canvas of this width, leaving room for its labels.
 * @param {CanvasRenderingContext2D} ctx @param {Panel} panel @param {number} canvasWidth
 * @param {number} minLeft the left margin so far, which never shrinks, so that the plot does not jump
 */
export function layOut(ctx, panel, canvasWidth, minLeft) {
  const [x0, x1, y0, y1] = panel.window;
  const widest = Math.max(27, ...ticksOf(panel, 1).map(([, words]) => ctx.measureText(words).width));
  const [left, top] = [panel.axes ? Math.max(minLeft, Math.ceil(widest) + 22) : 4, panel.title ? 24 : 6];
  const width = canvasWidth - left - 8;
  const height = width * panel.height;
  return {
    left,
    top,
    width,
    height,
    total: top + height + (panel.axes ? 40 : 4),
    x: (/** @type {number} */ v) => left + ((v - x0) / (x1 - x0)) * width,
    y: (/** @type {number} */ v) => top + ((y1 - v) / (y1 - y0)) * height,
    /** @param {number} px @param {number} py @returns {XY} */
    invert: (px, py) => [x0 + ((px - left) / width) * (x1 - x0), y1 - ((py - top) / height) * (y1 - y0)],
  };
}

/** @param {Pen} pen @param {Panel} panel */
export function drawAxes(pen, panel) {
  const { ctx, frame: { left, top, width, height, x, y } } = pen;
  const bottom = top + height;
  Object.assign(ctx, { fillStyle: pen.colour("ink"), textAlign: "center" });
  ctx.fillText(panel.title, left + width / 2, 11, width);
  if (!panel.axes) return;
  ctx.fillText(panel.axes[0], left + width / 2, bottom + 30, width);
  ctx.save();
  ctx.rotate(-Math.PI / 2);
  ctx.fillText(panel.axes[1], -top - height / 2, 8, height);
  ctx.restore();

  ctx.beginPath();
  ctx.rect(left, top, width, height);
  ctx.fillStyle = pen.colour("muted");
  let lastLabelEnd = -Infinity; // A label that would overlap the previous one is skipped.
  for (const [value, words] of ticksOf(panel, 0)) {
    ctx.moveTo(x(value), bottom);
    ctx.lineTo(x(value), bottom + 4);
    const half = ctx.measureText(words).width / 2;
    const at = Math.min(x(value), left + width + 8 - half);
    if (at - half < lastLabelEnd + 6) continue;
    ctx.fillText(words, at, bottom + 14);
    lastLabelEnd = at + half;
  }
  ctx.textAlign = "right";
  for (const [value, words] of ticksOf(panel, 1)) {
    ctx.moveTo(left, y(value));
    ctx.lineTo(left - 4, y(value));
    ctx.fillText(words, left - 6, y(value));
  }
  stroke(pen, "muted", 1);
}
