// Lets the reader edit and run a page's `live` cells. worker_api.py executes them.
import { button, element } from "../../svmlib/display/js/dom.js";
import { View } from "../../svmlib/display/js/view.js";
import { solvedCode } from "./answers.js";
import { Runnable } from "./runner.js";

/** Stores the reader's edits until the tab is closed, so that they survive a reload. */
const drafts = {
  /** @param {string} key */
  get(key) {
    try { return sessionStorage.getItem(key); } catch { return null; } // Storage may be turned off.
  },
  /** @param {string} key @param {string} text */
  set(key, text) {
    try { sessionStorage.setItem(key, text); } catch { /* The editor still has the text. */ }
  },
};

class Cell extends Runnable {
  /** @param {HTMLElement} node @param {import("./runner.js").Runner} runner @param {Cell[]} earlier */
  constructor(node, runner, earlier) {
    const number = earlier.length + 1;
    super(node, /** @type {HTMLElement} */ (node.querySelector(".cell_input")), runner, { name: `cell ${number}`, runLabel: "Run" });
    [this.earlier, this.number] = [earlier, number];
    this.key = `svm-cell ${location.pathname} ${number} ${this.original}`;
    /** @type {View | undefined} */ this.view = undefined;
    this.bar.append(element("small", {}, this.name));
    this.restoreEdits(drafts.get(this.key));
  }

  saveEdits() {
    drafts.set(this.key, this.text);
  }

  clear() {
    this.view?.close();
    super.clear();
  }

  /** @param {import("./runtime.js").Python} python */
  async execute(python) {
    const sources = [...this.earlier, this].map(({ text }) => text);
    const { scene, error, cell } = await python.call("run", [sources, solvedCode()], (text) => this.printed.append(text));
    const failedCell = this.earlier[cell];
    if (!error) this.end("done", "Done.");
    else if (!failedCell) this.end("error", "It stopped with an error.", error);
    else {
      this.end("error", `Cell ${failedCell.number}, earlier on this page, runs first and has failed.`, error);
      this.result.append(button(`Go to ${failedCell.name}`, () => failedCell.runButton.focus()));
    }
    if (!scene) return;
    const about = { name: `cell-${this.number}`, title: `Cell ${this.number}`, caption: "What this cell draws." };
    this.view = new View(this.result.appendChild(element("div")), about, () => {});
    this.view.show(scene);
  }
}

/** @param {import("./runner.js").Runner} runner */
export function mountCells(runner) {
  /** @type {Cell[]} */
  const cells = [];
  const notebook = document.querySelector(".svm-notebook-link a")?.getAttribute("href") ?? "";
  for (const node of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("article .cell"))) {
    if (node.matches(".tag_live")) cells.push(new Cell(node, runner, [...cells]));
    else if (!node.querySelector("[data-lab]") && !node.closest(".solution")) {
      node.querySelector(":scope > .cell_input")?.after(element("div", { class: "svm-cell-bar" },
        element("small", {}, "To run this cell, ", element("a", { href: notebook, download: "" }, "use the notebook"), ".")));
    }
  }
}
