// While the reader uses a slider and Python is idle, this computes the frames for nearby positions.
// When the slider reaches one of them, its frame is drawn at once. The fits are the same, only earlier.

/** @typedef {[state: string, values: Record<string, any>, scene: any]} Reply */

const RADIUS = 8; // This many positions on each side are computed, which limits both work and memory.

export class Prefetcher {
  /** @param {(state: string, events: object[]) => Promise<Reply>} update @param {() => boolean} isIdle */
  constructor(update, isIdle) {
    this.update = update;
    this.isIdle = isIdle;
    /** @type {import("./form.js").Control | undefined} */ this.slider = undefined;
    /** @type {Reply | undefined} This frame is being shown. */ this.current = undefined;
    /** @type {Map<number, Reply>} The keys are slider positions. */ this.frames = new Map();
    this.direction = 1; // The slider last moved in this direction.
    this.working = false;
  }

  /** The reader is about to move this slider. @param {import("./form.js").Control} slider */
  setSlider(slider) {
    if (slider === this.slider) return;
    [this.slider, this.frames] = [slider, new Map()];
    this.prefetch();
  }

  clear() {
    [this.current, this.frames] = [undefined, new Map()];
  }

  /** @param {Record<string, any>} values */
  position(values) {
    return this.slider?.options.indexOf(values[this.slider.name]) ?? -1;
  }

  /** Return the frame that these events lead to, if it is ready. @param {Record<string, any>[]} events */
  lookUp([event, ...more]) {
    const names = Object.keys(event.set ?? {});
    if (more.length || names.length !== 1 || names[0] !== this.slider?.name) return void this.clear();
    if (this.current) this.direction = Math.sign(this.position(event.set) - this.position(this.current[1])) || this.direction;
    return this.frames.get(this.position(event.set));
  }

  /** Record the frame that is now being shown. @param {Reply} reply */
  setCurrent(reply) {
    this.current = reply;
    setTimeout(() => this.prefetch()); // The event queue is still busy until this call returns.
  }

  async prefetch() {
    while (!this.working && this.slider && this.current && this.isIdle()) {
      const { frames, direction, slider: { name, options } } = this;
      const here = this.position(this.current[1]);
      for (const position of frames.keys()) if (Math.abs(position - here) > RADIUS) frames.delete(position);
      const nearby = [direction, -direction].flatMap((sign) => Array.from({ length: RADIUS }, (_, k) => here + sign * (k + 1)));
      const next = nearby.find((position) => position in options && !frames.has(position));
      if (next === undefined) return;
      const [state] = frames.get(next - Math.sign(next - here)) ?? this.current; // The neighbour is the best warm start.
      this.working = true;
      try {
        frames.set(next, await this.update(state, [{ set: { [name]: options[next] } }]));
      } catch {
        return; // The failure is reported if the reader moves the slider there.
      } finally {
        this.working = false;
      }
    }
  }
}
