// The script for a page that has labs or code to run. It loads before the page's text, so that
// Python can start while the browser parses the rest.
import { mountCells } from "./cells.js";
import { mountExercises } from "./exercises.js";
import { mountLab } from "./lab.js";
import { Runner } from "./runner.js";
import { startPython } from "./runtime.js";

const script = /** @type {HTMLScriptElement} */ (document.currentScript);
const files = { folder: new URL(".", script.src), names: (script.dataset.files ?? "").split(" ") };
let python = "labs" in script.dataset ? startPython(files, { shared: true }) : undefined;
python?.catch(() => {}); // Each lab reports the failure itself.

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
