// Draws one panel of a scene on a canvas, and turns mouse, touch and keyboard input into events.
import { drawAxes, layOut } from "./axes.js";
import { clamp, element, say } from "./dom.js";
import { drawMark, penFor, unpack } from "./marks.js";

/**
 * @typedef {import("./marks.js").XY} XY
 * @typedef {import("./axes.js").Panel} Panel
 * @typedef {Record<string, any>} LabEvent see labs/base.py
 */

/** @type {Record<string, XY>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const DRAG_THRESHOLD = 4; // A pointer that moves this many pixels is dragging, not tapping.

/** The index of the place nearest to a point, or −1 if none is within the radius. @param {XY[]} places @param {XY} at @param {number} radius */
function nearest(places, [x, y], radius) {
  const distances = places.map(([u, v]) => Math.hypot(u - x, v - y));
  const least = Math.min(...distances);
  return least <= radius ? distances.indexOf(least) : -1;
}

/** The index of the nearest place that lies in this direction from place i, or else i. @param {XY[]} places @param {number} i @param {XY} direction */
function neighbour(places, i, [dx, dy]) {
  const costs = places.map(([u, v]) => {
    const [x, y] = [u - places[i][0], v - places[i][1]];
    const ahead = x * dx + y * dy;
    return ahead > 0.5 ? ahead + 2 * Math.abs(x * dy - y * dx) : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? costs.indexOf(least) : i;
}

export class Plot {
  /** @param {string} description @param {(event: LabEvent) => void} send */
  constructor(description, send) {
    this.send = send;
    this.description = description;
    this.canvas = element("canvas", { role: "img" });
    this.handles = element("div", { class: "svm-handles" });
    this.tip = element("div", { class: "svm-tip", role: "status" });
    this.node = element("div", { class: "svm-plot" }, this.canvas, this.handles, this.tip);

    /** @type {Panel | undefined} */ this.panel = undefined;
    /** @type {ReturnType<typeof layOut> | undefined} */ this.frame = undefined;
    /** @type {XY[]} where each handle is, which may be ahead of the scene */ this.places = [];
    /** @type {{handle: number, from: XY, last: XY, offset: XY, moved: boolean} | undefined} */
    this.gesture = undefined;
    this.tipIndex = -1; // the point that the tip is about
    this.keyboardHandle = -1; // the handle that the arrow keys moved last
    this.listen();
  }

  /** @param {Panel} panel @param {boolean} eventsPending whether newer events are still on their way to the lab */
  set(panel, eventsPending) {
    const sameHandles = this.places.length === panel.handles.length;
    if (!sameHandles || !(eventsPending || this.gesture?.moved)) this.places = panel.handles.map(({ xy }) => xy);
    this.panel = panel;
    this.node.dataset.surface = panel.surface;
    const keys = panel.surface === "turn" ? " The arrow keys turn it." : panel.tips ? " The arrow keys read out its points." : "";
    this.canvas.setAttribute("aria-label", `${panel.title} ${this.description}${panel.handles.length ? "" : keys}`.trim());
    this.canvas.tabIndex = keys && !panel.handles.length ? 0 : -1;

    // Buttons are kept, not rebuilt, so that the focus and a drag survive.
    const hadFocus = this.handles.contains(document.activeElement);
    while (this.handles.children.length > panel.handles.length) this.handles.lastChild?.remove();
    panel.handles.forEach(({ name, movable }, i) => {
      if (!this.button(i)) this.handles.append(element("button", { type: "button", tabindex: -1 }));
      const label = `${name}: ${movable ? "the arrow keys move it, " : ""}Space picks it, and Enter goes to the next`;
      if (this.button(i).ariaLabel !== label) this.button(i).ariaLabel = label;
      this.button(i).classList.toggle("movable", movable);
    });
    if (panel.handles.length && !this.handles.querySelector("[tabindex='0']")) {
      this.button(0).tabIndex = 0;
      if (hadFocus) this.choose(0);
    }
  }

  /** @returns {boolean} false if the plot has no size yet */
  paint() {
    const { panel, canvas } = this;
    const available = this.node.clientWidth;
    const ctx = canvas.getContext("2d");
    if (!panel || !ctx || available < 100) return false;
    const frame = (this.frame = layOut(penFor(ctx, this.node).ctx, panel, available, this.frame?.left ?? 0));
    const density = devicePixelRatio * this.zoom();
    const [width, height] = [available, frame.total].map((length) => Math.round(length * density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    ctx.setTransform(density, 0, 0, density, 0, 0);
    ctx.clearRect(0, 0, available, frame.total + 1);

    const pen = { ...penFor(ctx, this.node), frame };
    ctx.save();
    ctx.beginPath();
    ctx.rect(frame.left, frame.top, frame.width, frame.height);
    ctx.clip();
    for (const mark of panel.marks) drawMark(pen, mark);
    ctx.restore();
    drawAxes(pen, panel);
    this.places.forEach((_, i) => this.place(i));
    this.showTip(this.tipIndex);
    return true;
  }

  /** Screen pixels per CSS pixel: more than 1 in full-screen mode. */
  zoom() {
    return this.node.getBoundingClientRect().width / this.node.offsetWidth;
  }

  /** @param {XY} xy @returns {XY} */
  pixels([x, y]) {
    return this.frame ? [this.frame.x(x), this.frame.y(y)] : [0, 0];
  }

  /** @param {number} i */
  button(i) {
    return /** @type {HTMLElement} */ (this.handles.children[i]);
  }

  /** @param {number} i */
  place(i) {
    const [x, y] = this.pixels(this.places[i]);
    Object.assign(this.button(i).style, { left: `${x}px`, top: `${y}px` });
  }

  /** Make handle i the one that Tab reaches. @param {number} i */
  choose(i) {
    this.places.forEach((_, k) => (this.button(k).tabIndex = k === i ? 0 : -1));
    this.button(i).focus({ preventScroll: true });
  }

  /** Move handle i, but not off the plot. @param {number} i @param {number} x @param {number} y */
  move(i, x, y) {
    if (!this.frame || !this.panel?.handles[i]?.movable) return;
    const { left, top, width, height, invert } = this.frame;
    this.places[i] = invert(clamp(x, left + 6, left + width - 6), clamp(y, top + 6, top + height - 6));
    this.place(i);
    this.send({ move: { [this.panel.handles[i].key]: this.places[i] } });
  }

  /** Show the numbers of point i, or with −1 of none. @param {number} i */
  showTip(i) {
    const tips = this.panel?.tips;
    this.tipIndex = tips && i < tips.xy.length ? i : -1;
    if (!tips || this.tipIndex < 0) return say(this.tip, "");
    const numbers = Object.entries(tips.columns).map(([name, packed]) =>
      `${name} = ${Number(unpack(packed)[i].toPrecision(3))}`.replace("= -", "= −"));
    say(this.tip, [`point ${i + 1}`, ...numbers].join("\n"));
    const [x, y] = this.pixels(tips.xy[i]);
    const [right, below] = [x < this.node.clientWidth / 2, y < 110];
    const translate = `${right ? "10px" : "calc(-100% - 10px)"} ${below ? "10px" : "calc(-100% - 10px)"}`;
    Object.assign(this.tip.style, { left: `${x}px`, top: `${y}px`, translate });
  }

  /** @param {XY} at in pixels @param {number} radius */
  tipNear(at, radius) {
    this.showTip(nearest(this.panel?.tips?.xy.map((xy) => this.pixels(xy)) ?? [], at, radius));
  }

  /** @param {PointerEvent} event @returns {XY} */
  pointer(event) {
    const box = this.canvas.getBoundingClientRect();
    return [(event.clientX - box.left) / this.zoom(), (event.clientY - box.top) / this.zoom()];
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    const from = this.pointer(event);
    const spots = this.places.map((xy) => this.pixels(xy));
    const handle = event.target === this.canvas ? -1 : nearest(spots, from, Infinity); // Handles may overlap.
    const [x, y] = spots[handle] ?? from;
    this.gesture = { handle, from, last: from, offset: [x - from[0], y - from[1]], moved: false };
    this.tipNear([x, y], event.pointerType === "mouse" ? 10 : 20);
    if (handle >= 0) {
      event.preventDefault();
      this.choose(handle);
    }
    (handle >= 0 ? this.button(handle) : this.canvas).setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const { gesture, panel, frame } = this;
    const [x, y] = this.pointer(event);
    if (!gesture) return this.tipNear([x, y], 10);
    if (!event.isPrimary || !panel || !frame) return;
    const held = panel.handles[gesture.handle];
    if (!gesture.moved) {
      if (Math.hypot(x - gesture.from[0], y - gesture.from[1]) < DRAG_THRESHOLD) return;
      gesture.moved = true;
      this.showTip(-1);
      if (held?.movable) this.send({ grab: held.key });
    }
    if (held) this.move(gesture.handle, x + gesture.offset[0], y + gesture.offset[1]);
    else if (panel.surface === "turn") {
      this.send({ turn: [(x - gesture.last[0]) / frame.width, (gesture.last[1] - y) / frame.width] });
    }
    gesture.last = [x, y];
  }

  release() {
    const { gesture, panel, frame } = this;
    this.gesture = undefined;
    if (!gesture || !panel || !frame) return;
    const [x, y] = gesture.from;
    const inside = x === clamp(x, frame.left, frame.left + frame.width) && y === clamp(y, frame.top, frame.top + frame.height);
    if (gesture.moved) {
      if (gesture.handle >= 0) this.send({}); // The lab may have clamped the point, so ask where it is.
    } else if (panel.handles[gesture.handle]) this.send({ tap: panel.handles[gesture.handle].key });
    else if (panel.surface === "click" && inside) this.send({ click: frame.invert(x, y) });
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether the key meant something */
  key({ key, shiftKey, target }) {
    const i = [...this.handles.children].indexOf(/** @type {Element} */ (target));
    const [held, direction] = [this.panel?.handles[i], ARROWS[key]];
    const count = held ? this.places.length : (this.panel?.tips?.xy.length ?? 0);
    if (key === "Escape" && this.tipIndex >= 0) this.showTip(-1);
    else if (held && key === "Enter") this.choose((i + (shiftKey ? count - 1 : 1)) % count);
    else if (held && key === " ") this.send({ tap: held.key });
    else if (!direction) return false;
    else if (held?.movable) {
      if (this.keyboardHandle !== i) this.send({ grab: held.key });
      this.keyboardHandle = i;
      const [[x, y], step] = [this.pixels(this.places[i]), shiftKey ? 25 : 5];
      this.move(i, x + step * direction[0], y + step * direction[1]);
    } else if (held) this.choose(neighbour(this.places.map((xy) => this.pixels(xy)), i, direction));
    else if (this.panel?.surface === "turn") this.send({ turn: [direction[0] / 30, -direction[1] / 30] });
    else if (count) this.showTip((this.tipIndex + count + direction[0] + direction[1]) % count);
    return true;
  }

  // The handles are small elements over the canvas, so a finger anywhere else still scrolls.
  listen() {
    const { node } = this;
    node.addEventListener("pointerdown", (event) => this.press(event));
    node.addEventListener("pointermove", (event) => this.drag(event));
    node.addEventListener("pointerup", () => this.release());
    node.addEventListener("pointercancel", () => (this.gesture = undefined));
    node.addEventListener("pointerleave", ({ pointerType }) => pointerType === "mouse" && this.showTip(-1));
    node.addEventListener("focusout", () => {
      this.keyboardHandle = -1;
      if (!this.gesture) this.showTip(-1);
    });
    this.handles.addEventListener("focusin", ({ target }) => {
      const i = [...this.handles.children].indexOf(/** @type {Element} */ (target));
      this.tipNear(this.pixels(this.places[i]), 1);
    });
    node.addEventListener("keydown", (event) => {
      if (!this.key(event)) return;
      event.preventDefault();
      event.stopPropagation(); // The page would take an arrow key to mean "next chapter".
    });
  }
}
