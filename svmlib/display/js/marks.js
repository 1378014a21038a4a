// Draws the marks of labs/marks.py on a canvas. display/marks.py does the same in Matplotlib.
import { contourLines } from "./contours.js";
import { clamp } from "./dom.js";

/**
 * @typedef {[number, number]} XY
 * @typedef {{levels: number[], colour: string, width: number, dashed: boolean, label: string}} Contour
 * @typedef {{mark: "field", shape: XY, values: string, colours: string[], full_shade: number,
 *   contours: Contour[]}} Field
 * @typedef {{mark: "points", xy: XY[], radius: number[], colour: string, shape: string,
 *   fill: number, label: string}} Points
 * @typedef {{mark: "segments", ends: number[][], colour: string, width: number, arrow: boolean,
 *   label: string}} Segments
 * @typedef {{mark: "curve", xy: XY[], colour: string, width: number, dashed: boolean, fill: number,
 *   label: string}} Curve
 * @typedef {{mark: "text", xy: XY, text: string, colour: string, offset: XY}} Words
 * @typedef {Field | Points | Segments | Curve | Words} Mark
 * @typedef {{left: number, top: number, width: number, height: number, x: (v: number) => number,
 *   y: (v: number) => number}} Frame
 * @typedef {{ctx: CanvasRenderingContext2D, frame: Frame, colour: (role: string) => string}} Pen
 */

/** Undo labs/marks.py's `pack`. @param {string} packed */
export function unpack(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return new Float32Array(bytes.buffer);
}

/** @param {Pen} pen @param {string} role @param {number} width @param {boolean} [dashed] */
export function stroke({ ctx, colour }, role, width, dashed = false) {
  ctx.strokeStyle = colour(role);
  ctx.lineWidth = width;
  ctx.setLineDash(dashed ? [5, 4] : []);
  if (width) ctx.stroke();
}

/** @param {Pen} pen @param {string} role @param {number} opacity */
function fillPath({ ctx, colour }, role, opacity) {
  if (!opacity) return;
  Object.assign(ctx, { fillStyle: colour(role), globalAlpha: opacity });
  ctx.fill();
  ctx.globalAlpha = 1;
}

/** @type {HTMLCanvasElement | undefined} one pixel per node of a grid, to be stretched over a plot */
let fieldCanvas;

/** @param {Pen} pen @param {Float32Array} f @param {Field} mark */
function shade({ ctx, colour, frame }, f, { shape: [rows, columns], full_shade, colours }) {
  const [below, above] = colours.map((role) => (role ? parseInt(colour(role).slice(1), 16) : -1));
  const image = new ImageData(columns, rows);
  const pixels = new DataView(image.data.buffer);
  for (let k = 0; k < f.length; k++) {
    const hue = f[k] > 0 ? above : below;
    const opacity = 255 * 0.2 * Math.sqrt(Math.min(Math.abs(f[k]) / full_shade, 1));
    if (hue >= 0) pixels.setUint32(4 * k, (hue << 8) | opacity);
  }
  fieldCanvas = Object.assign(fieldCanvas ?? document.createElement("canvas"), { width: columns, height: rows });
  fieldCanvas.getContext("2d")?.putImageData(image, 0, 0);
  ctx.drawImage(fieldCanvas, 0.5, 0.5, columns - 1, rows - 1, 0, 0, frame.width, frame.height);
}

/** @param {Pen} pen @param {Field} mark */
function drawField(pen, mark) {
  const { ctx, frame } = pen;
  const f = unpack(mark.values);
  const [down, across] = [frame.height / (mark.shape[0] - 1), frame.width / (mark.shape[1] - 1)];
  ctx.save();
  ctx.transform(1, 0, 0, -1, frame.left, frame.top + frame.height); // The grid's first row is the bottom one.
  if (mark.colours.some(Boolean)) shade(pen, f, mark);
  for (const { levels, colour, width, dashed } of mark.contours) {
    ctx.beginPath();
    for (const line of levels.flatMap((level) => contourLines(f, mark.shape, level))) {
      line.forEach(([i, j], k) => ctx[k ? "lineTo" : "moveTo"](i * across, j * down));
    }
    stroke(pen, colour, width, dashed);
  }
  ctx.restore();
}

/** @type {Record<string, XY[]>} in radii, with y downwards */
const CORNERS = {
  diamond: [[1.2, 0], [0, 1.2], [-1.2, 0], [0, -1.2]],
  triangle: [[0, -1.25], [1.15, 0.8], [-1.15, 0.8]],
};

/** @param {Pen} pen @param {Points} mark */
function drawPoints(pen, mark) {
  const { ctx, frame } = pen;
  mark.xy.forEach(([u, v], i) => {
    const x = frame.x(u), y = frame.y(v), r = mark.radius[i];
    ctx.beginPath();
    if (mark.shape === "circle") ctx.arc(x, y, r, 0, 2 * Math.PI);
    else if (mark.shape === "square") ctx.rect(x - 0.88 * r, y - 0.88 * r, 1.76 * r, 1.76 * r);
    else for (const [dx, dy] of CORNERS[mark.shape]) ctx.lineTo(x + r * dx, y + r * dy);
    ctx.closePath();
    fillPath(pen, mark.colour, mark.fill);
    stroke(pen, mark.colour, 1.2);
  });
}

/** @param {Pen} pen @param {Segments} mark */
function drawSegments(pen, mark) {
  const { ctx, frame } = pen;
  ctx.beginPath();
  for (const [u0, v0, u1, v1] of mark.ends) {
    const x0 = frame.x(u0), y0 = frame.y(v0), x1 = frame.x(u1), y1 = frame.y(v1);
    ctx.moveTo(x0, y0);
    ctx.lineTo(x1, y1);
    for (const spread of mark.arrow ? [-0.4, 0.4] : []) {
      const back = Math.atan2(y0 - y1, x0 - x1) + spread;
      ctx.moveTo(x1, y1);
      ctx.lineTo(x1 + 10 * Math.cos(back), y1 + 10 * Math.sin(back));
    }
  }
  stroke(pen, mark.colour, mark.width);
}

/** @param {Pen} pen @param {Curve} mark */
function drawCurve(pen, mark) {
  pen.ctx.beginPath();
  for (const [u, v] of mark.xy) pen.ctx.lineTo(pen.frame.x(u), pen.frame.y(v));
  if (mark.fill) pen.ctx.closePath();
  fillPath(pen, mark.colour, mark.fill);
  stroke(pen, mark.colour, mark.width, mark.dashed);
}

/** Write text beside a point, or on its other side if it would leave the frame. @param {Pen} pen @param {Words} mark */
function drawText({ ctx, frame, colour }, mark) {
  /** @param {number} at @param {number} offset @param {number} low @param {number} high */
  const place = (at, offset, low, high) =>
    low <= at + offset && at + offset <= high ? at + offset : clamp(at - offset, low, high);
  const half = ctx.measureText(mark.text).width / 2 + 3;
  const x = place(frame.x(mark.xy[0]), mark.offset[0], frame.left + half, frame.left + frame.width - half);
  const y = place(frame.y(mark.xy[1]), -mark.offset[1], frame.top + 9, frame.top + frame.height - 9);
  Object.assign(ctx, { textAlign: "center", lineWidth: 3, strokeStyle: colour("paper") });
  ctx.setLineDash([]);
  ctx.strokeText(mark.text, x, y); // An outline keeps text legible over lines.
  ctx.fillStyle = colour(mark.colour);
  ctx.fillText(mark.text, x, y);
}

/** @param {Pen} pen @param {Mark} mark */
export function drawMark(pen, mark) {
  if (mark.mark === "field") drawField(pen, mark);
  else if (mark.mark === "points") drawPoints(pen, mark);
  else if (mark.mark === "segments") drawSegments(pen, mark);
  else if (mark.mark === "curve") drawCurve(pen, mark);
  else drawText(pen, mark);
}

/**
 * For each label among the marks, a small mark to stand for it in the legend, within [0, 22] × [0, 14].
 * @param {Mark[]} marks @returns {(Points | Curve)[]}
 */
export function legendKeys(marks) {
  /** @type {Map<string, Points | Curve>} */
  const keys = new Map();
  for (const mark of marks.flatMap((m) => /** @type {any[]} */ (m.mark === "field" ? m.contours : [m]))) {
    if (!mark.label) continue;
    const { label, colour, width, shape, dashed = false, fill = 0 } = mark;
    /** @type {XY[]} */
    const xy = fill ? [[3, 2], [19, 2], [19, 12], [3, 12]] : [[0, 7], [22, 7]];
    keys.set(label, shape
      ? { mark: "points", xy: [[11, 7]], radius: [5], colour, shape, fill, label }
      : { mark: "curve", xy, colour, width, dashed, fill, label });
  }
  return [...keys.values()];
}

/**
 * Make a pen that draws in plain pixels, with the theme of an element.
 * @param {CanvasRenderingContext2D} ctx @param {Element} themed @returns {Pen}
 */
export function penFor(ctx, themed) {
  const style = getComputedStyle(themed);
  /** @type {Record<string, string>} */
  const palette = {};
  Object.assign(ctx, { font: `13px ${style.fontFamily}`, textBaseline: "middle", lineJoin: "round" });
  return {
    ctx,
    frame: { left: 0, top: 0, width: 0, height: 0, x: (v) => v, y: (v) => v },
    colour: (role) => (palette[role] ??= style.getPropertyValue(`--svm-${role}`).trim()),
  };
}
