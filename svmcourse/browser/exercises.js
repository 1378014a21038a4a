// Takes the reader's answers to a page's exercises, and has svmlib.exercises check them.
import { button, element, say } from "../../svmlib/display/js/dom.js";
import { deleteSaved, load, save, savedNames } from "./answers.js";
import { Runnable } from "./runner.js";

/**
 * @typedef {{name: string, asks: Record<string, string>, options: Record<string, string>, code: boolean}} Question
 * @typedef {import("./runtime.js").Python} Python
 */

/** The state that every kind of exercise has: its saved answer, and the verdict on that answer. */
class Exercise {
  /** @param {HTMLElement} node @param {() => void} onChange */
  constructor(node, onChange) {
    /** @type {Question} */
    this.question = JSON.parse(node.querySelector("script")?.textContent ?? "");
    [this.node, this.onChange] = [node, onChange];
    this.title = node.closest(".exercise")?.querySelector(".caption-number")?.textContent?.trim() ?? "";
    this.saved = load(this.question.name) ?? { answer: {}, solved: false };
    this.unsaved = false;
    this.verdict = element("div", { class: "svm-verdict", role: "status" });
    this.clearInput = () => {};
    node.classList.add("tex2jax_ignore");
    node.dataset.exercise = this.question.name;
  }

  /** @param {Record<string, string>} answer @param {{share: number, message: string}} [verdict] */
  record(answer, verdict) {
    this.saved = { answer, solved: verdict?.share === 1 };
    this.unsaved = !save(this.question.name, this.saved);
    if (verdict) say(this.verdict, verdict.message);
    this.verdict.dataset.verdict = !verdict ? "old" : this.saved.solved ? "right" : "wrong";
    this.onChange();
  }
}

/** Show a form with text boxes or with radio buttons. @param {Exercise} exercise @param {() => Promise<Python>} python */
function mountForm(exercise, python) {
  const { name, asks, options } = exercise.question;
  const textBox = { type: "text", autocomplete: "off", autocapitalize: "off", spellcheck: "false", maxlength: 300 };
  const hasOptions = Object.keys(options).length > 0;
  const fields = hasOptions
    ? Object.entries(options).map(([value, text]) =>
      element("label", { class: "svm-option" }, element("input", { type: "radio", name: "choice", value }), `(${value})`, element("span", {}, text)))
    : Object.entries(asks).map(([part, meaning]) =>
      element("label", { class: "svm-field" }, element("span", {}, meaning), element("input", { ...textBox, name: part })));
  const form = element("form", {},
    element("fieldset", { "aria-label": `Your answer to ${exercise.title}` }, ...fields),
    element("div", { class: "svm-cell-bar" }, element("button", { class: "svm-button" }, "Check"),
      element("small", {}, hasOptions ? "" : "As in 0.25, 2/13 or sqrt(2), with commas between numbers")));
  const answer = () => /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));

  for (const [part, text] of Object.entries(exercise.saved.answer)) {
    Object.assign(form.elements.namedItem(part) ?? {}, { value: text });
  }
  form.addEventListener("input", () => exercise.record(answer()));
  form.addEventListener("keydown", (event) => event.stopPropagation()); // The theme uses arrow keys to change chapter.
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const sent = answer();
    say(exercise.verdict, "Checking…");
    try {
      const verdict = await (await python()).call("judge", [name, sent]);
      if (JSON.stringify(sent) === JSON.stringify(answer())) exercise.record(sent, verdict);
      else say(exercise.verdict, "");
    } catch (error) {
      say(exercise.verdict, `Python did not run: ${error instanceof Error ? error.message : error}. Reload the page, or use the notebook.`);
    }
  });
  exercise.clearInput = () => form.reset();
  exercise.node.replaceChildren(form);
}

class CodeAnswer extends Runnable {
  /** @param {Exercise} exercise @param {import("./runner.js").Runner} runner */
  constructor(exercise, runner) {
    const input = element("div", { class: "svm-code" }, ...exercise.node.children);
    exercise.node.append(input);
    super(exercise.node, input, runner, { name: exercise.title, runLabel: "Check" });
    this.exercise = exercise;
    this.bar.prepend(this.editButton);
    exercise.clearInput = () => {
      this.text = this.original;
      this.reset();
      say(this.status, "");
    };
    this.restoreEdits(exercise.saved.answer.code);
  }

  saveEdits() {
    this.exercise.record({ code: this.text });
  }

  clear() {
    super.clear();
    say(this.exercise.verdict, "");
  }

  /** @param {Python} python */
  async execute(python) {
    const code = this.text;
    const reply = await python.call("try", [this.exercise.question.name, code], (text) => this.printed.append(text));
    if (reply.error) return this.end("error", "It stopped with an error.", reply.error);
    this.end("done", code === this.text ? "" : "You have edited it since. Check it again.");
    if (code === this.text) this.exercise.record({ code }, reply);
  }
}

/** @param {import("./runner.js").Runner} runner @param {() => Promise<Python>} python This worker never runs the reader's code. */
export function mountExercises(runner, python) {
  const nodes = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".svm-answer"));
  const exercises = [...nodes].map((node) => new Exercise(node, showProgress));
  if (!exercises.length) return;
  const progress = element("span");
  const names = exercises.map(({ question }) => question.name);
  nodes[0].closest("section:has(> h2)")?.querySelector("h2")?.after(element("div", { class: "svm-progress" }, progress,
    button("Clear this chapter", () => clear(names, "this chapter")),
    button("Clear all chapters", () => clear(savedNames(), "every chapter"))));

  function showProgress() {
    for (const { node, saved } of exercises) node.closest(".exercise")?.classList.toggle("svm-solved", saved.solved);
    const storageNote = exercises.some(({ unsaved }) => unsaved)
      ? "This browser will not store your answers, so copy any that you want to keep."
      : "Your answers stay in this browser.";
    say(progress, `${exercises.filter(({ saved }) => saved.solved).length} of ${exercises.length} self-checking exercises solved. ${storageNote}`);
  }

  /** @param {string[]} toDelete @param {string} where */
  function clear(toDelete, where) {
    if (!confirm(`Delete your answers and progress in ${where}?`)) return;
    for (const exercise of exercises) {
      exercise.clearInput();
      exercise.saved = { answer: {}, solved: false };
      say(exercise.verdict, "");
    }
    deleteSaved([...toDelete, ...names]);
    showProgress();
  }

  for (const exercise of exercises) {
    if (exercise.question.code) new CodeAnswer(exercise, runner);
    else mountForm(exercise, python);
    exercise.node.append(exercise.verdict);
  }
  showProgress();
}
