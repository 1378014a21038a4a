// Runs the reader's own code, and gives each piece of it an editor and a Run button.
import { button, element, say } from "../../svmlib/display/js/dom.js";
import { loadScript, startPython } from "./runtime.js";

/** @typedef {import("./runtime.js").Python} Python */

/** Runs one piece at a time, in a worker of its own, so that stopping it leaves the labs alone. */
export class Runner {
  /** @param {import("./runtime.js").Files} files */
  constructor(files) {
    this.files = files;
    /** @type {Runnable[]} */ this.pieces = [];
    /** @type {Promise<Python> | undefined} */ this.python = undefined;
    /** @type {Runnable | undefined} */ this.running = undefined;
  }

  warm() {
    return (this.python ??= startPython(this.files, { shared: false }));
  }

  stop() {
    this.python?.then((python) => python.stop(), () => {});
    this.python = undefined;
  }

  /** @param {Runnable} piece */
  async run(piece) {
    if (this.running) return;
    this.mark(piece);
    piece.begin();
    try {
      await piece.execute(await this.warm());
    } catch (error) {
      const cause = error instanceof Error ? error.message : error;
      if (cause === "stopped") piece.end("stopped", "Stopped. Your code is as you left it.");
      else piece.end("error", `Python did not run: ${cause}. Try again, or use the notebook.`);
      this.stop(); // the next run starts afresh
    }
    this.mark(undefined);
  }

  /** @param {Runnable | undefined} running */
  mark(running) {
    this.running = running;
    for (const piece of this.pieces) {
      say(piece.runButton, piece === running ? "Stop" : piece.verb);
      piece.runButton.ariaDisabled = String(Boolean(running) && piece !== running);
    }
  }
}

/** A piece of code in the page. A subclass says how to run it, and where to keep the reader's edits. */
export class Runnable {
  /**
   * @param {HTMLElement} node @param {HTMLElement} input holds the book's code @param {Runner} runner
   * @param {{name: string, verb: string}} words
   */
  constructor(node, input, runner, { name, verb }) {
    [this.node, this.input, this.runner, this.name, this.verb] = [node, input, runner, name, verb];
    runner.pieces.push(this);
    this.text = this.original = input.querySelector("pre")?.textContent?.trimEnd() ?? "";
    /** @type {ReturnType<typeof import("./editor.js").makeEditor> | undefined} */ this.editor = undefined;

    this.runButton = button(verb, () => (runner.running === this ? runner.stop() : runner.run(this)));
    this.editButton = button("Edit", async () => (await this.edit())?.focus());
    this.resetButton = button("Reset", () => this.reset());
    this.resetButton.hidden = true;
    this.status = element("span", { role: "status" });
    this.printed = element("pre", { tabindex: 0 });
    this.result = element("div", { class: "svm-result" });
    this.bar = element("div", { class: "svm-cell-bar" }, this.runButton, this.editButton, this.resetButton, this.status);
    input.after(this.bar, this.result);
    input.addEventListener("dblclick", () => this.editButton.click());
    // The page would take an arrow key to mean "next chapter".
    node.addEventListener("keydown", (event) => event.stopPropagation());
  }

  /** @abstract @param {Python} python */
  async execute(python) {}

  /** Called after each edit. @abstract */
  keep() {}

  /** Take up the reader's earlier edits, if any. @param {string | null | undefined} text */
  resume(text) {
    this.text = text ?? this.original;
    if (this.text !== this.original) return this.edit();
  }

  async edit() {
    try {
      await loadScript(new URL("editor.js", this.runner.files.folder));
    } catch {
      return void say(this.status, "The editor could not be loaded.");
    }
    if (this.editor) return this.editor;
    const holder = element("div", { class: "highlight svm-editor" });
    this.input.append(holder);
    this.editor = Reflect.get(window, "svmMakeEditor")(holder, this.text, {
      label: `Code of ${this.name}. Shift-Enter runs it. Escape and then Tab leaves it.`,
      onRun: () => this.runner.run(this),
      onChange: (/** @type {string} */ text) => {
        this.text = text;
        this.keep();
      },
    });
    holder.addEventListener("focusin", () => this.runner.warm().catch(() => {})); // a run will report it
    [this.editButton.hidden, this.resetButton.hidden] = [true, false];
    say(this.status, "Shift-Enter runs it.");
    return this.editor;
  }

  /** Bring back the book's code and its output. The editor's undo still has the reader's. */
  reset() {
    if (this.runner.running === this) return this.runner.stop();
    this.editor?.set(this.original);
    this.clear();
    delete this.node.dataset.run;
    say(this.status, this.editor ? "Undo, in the editor, brings your code back." : "");
  }

  clear() {
    this.printed.replaceChildren();
    this.result.replaceChildren();
  }

  begin() {
    this.clear();
    this.result.append(this.printed);
    this.node.dataset.run = "running";
    this.resetButton.hidden = false;
    say(this.status, "Running…");
  }

  /** @param {string} outcome @param {string} words @param {string} [traceback] */
  end(outcome, words, traceback) {
    this.node.dataset.run = outcome;
    say(this.status, words);
    if (traceback) this.result.append(element("pre", { class: "svm-traceback", tabindex: 0 }, traceback));
  }
}
