// The script of a page that has labs or code to run. It loads ahead of the page's own text, so that
// Python can be starting while the rest is read.
import { mountCells } from "./cells.js";
import { mountExercises } from "./exercises.js";
import { mountLab } from "./lab.js";
import { Runner } from "./runner.js";
import { startPython } from "./runtime.js";

const script = /** @type {HTMLScriptElement} */ (document.currentScript);
const files = { folder: new URL(".", script.src), names: (script.dataset.files ?? "").split(" ") };
let python = "labs" in script.dataset ? startPython(files, { shared: true }) : undefined;
python?.catch(() => {}); // each lab reports it

function mount() {
  for (const host of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-lab]"))) {
    if (python) mountLab(host, python);
  }
  const runner = new Runner(files);
  mountCells(runner);
  mountExercises(runner, () => (python ??= startPython(files, { shared: true })));
}

if (document.readyState === "loading") document.addEventListener("readystatechange", mount, { once: true });
else mount();
