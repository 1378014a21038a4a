// Runs the reader's own code, and gives each piece of it an editor and a Run button.
import { button, element, say } from "../../svmlib/display/js/dom.js";
import { loadScript, startPython } from "./runtime.js";

/** @typedef {import("./runtime.js").Python} Python */

/** Runs one piece of code at a time, in a worker of its own, so that stopping it does not affect the labs. */
export class Runner {
  /** @param {import("./runtime.js").Files} files */
  constructor(files) {
    this.files = files;
    /** @type {Runnable[]} */ this.runnables = [];
    /** @type {Promise<Python> | undefined} */ this.python = undefined;
    /** @type {Runnable | undefined} */ this.running = undefined;
  }

  startWorker() {
    return (this.python ??= startPython(this.files, { shared: false }));
  }

  stop() {
    this.python?.then((python) => python.stop(), () => {});
    this.python = undefined;
  }

  /** @param {Runnable} runnable */
  async run(runnable) {
    if (this.running) return;
    this.setRunning(runnable);
    runnable.begin();
    try {
      await runnable.execute(await this.startWorker());
    } catch (error) {
      const cause = error instanceof Error ? error.message : error;
      if (cause === "stopped") runnable.end("stopped", "Stopped. Your code is as you left it.");
      else runnable.end("error", `Python did not run: ${cause}. Try again, or use the notebook.`);
      this.stop(); // The next run starts a new worker.
    }
    this.setRunning(undefined);
  }

  /** @param {Runnable | undefined} running */
  setRunning(running) {
    this.running = running;
    for (const runnable of this.runnables) {
      say(runnable.runButton, runnable === running ? "Stop" : runnable.runLabel);
      runnable.runButton.ariaDisabled = String(Boolean(running) && runnable !== running);
    }
  }
}

/** A piece of code in the page. A subclass says how to run it, and where to keep the reader's edits. */
export class Runnable {
  /**
   * @param {HTMLElement} node @param {HTMLElement} input holds the book's code @param {Runner} runner
   * @param {{name: string, runLabel: string}} labels
   */
  constructor(node, input, runner, { name, runLabel }) {
    [this.node, this.input, this.runner, this.name, this.runLabel] = [node, input, runner, name, runLabel];
    runner.runnables.push(this);
    this.text = this.original = input.querySelector("pre")?.textContent?.trimEnd() ?? "";
    /** @type {ReturnType<typeof import("./editor.js").makeEditor> | undefined} */ this.editor = undefined;

    this.runButton = button(runLabel, () => (runner.running === this ? runner.stop() : runner.run(this)));
    this.editButton = button("Edit", async () => (await this.edit())?.focus());
    this.resetButton = button("Reset", () => this.reset());
    this.resetButton.hidden = true;
    this.status = element("span", { role: "status" });
    this.printed = element("pre", { tabindex: 0 });
    this.result = element("div", { class: "svm-result" });
    this.bar = element("div", { class: "svm-cell-bar" }, this.runButton, this.editButton, this.resetButton, this.status);
    input.after(this.bar, this.result);
    input.addEventListener("dblclick", () => this.editButton.click());
    // Without this, the theme would use an arrow key to change chapter.
    node.addEventListener("keydown", (event) => event.stopPropagation());
  }

  /** @abstract @param {Python} python */
  async execute(python) {}

  /** Called after each edit. @abstract */
  saveEdits() {}

  /** Show the reader's earlier edits, if there are any. @param {string | null | undefined} text */
  restoreEdits(text) {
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
        this.saveEdits();
      },
    });
    holder.addEventListener("focusin", () => this.runner.startWorker().catch(() => {})); // Running the code reports a failure.
    [this.editButton.hidden, this.resetButton.hidden] = [true, false];
    say(this.status, "Shift-Enter runs it.");
    return this.editor;
  }

  /** Restore the book's code and its output. Undo, in the editor, restores the reader's code. */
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

  /** @param {string} outcome @param {string} message @param {string} [traceback] */
  end(outcome, message, traceback) {
    this.node.dataset.run = outcome;
    say(this.status, message);
    if (traceback) this.result.append(element("pre", { class: "svm-traceback", tabindex: 0 }, traceback));
  }
}
