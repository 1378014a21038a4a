// Lets a reader give a lab a table: by picking a file, dropping one, or pasting cells.
// The bytes go to the lab's own Python, on this machine, and nowhere else.
import { button, element } from "./dom.js";

const MAX_MEGABYTES = 7; // In base64, this still fits the 10 MiB that Jupyter takes in one message.

export class FileInput {
  /**
   * @param {HTMLElement} zone where a file may be dropped
   * @param {(event: import("./plot.js").LabEvent) => unknown} send @param {(words: string) => void} showMessage
   */
  constructor(zone, send, showMessage) {
    this.send = send;
    this.showMessage = showMessage;
    const picker = element("input", { type: "file", hidden: "" });
    picker.addEventListener("change", async () => {
      const [file] = picker.files ?? [];
      if (file) await this.open(file, file.name);
      picker.value = ""; // This lets the reader choose the same file again after correcting it.
    });
    this.form = element("div", { class: "svm-copied" });
    this.paste = button("Paste cells", () => this.askForCells());
    this.buttons = [button("Open a file", () => picker.click()), this.paste, picker];

    for (const kind of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
      zone.addEventListener(kind, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault(); // Otherwise the browser would leave the page to open the file.
        event.stopPropagation();
        zone.classList.toggle("svm-dropping", kind === "dragover");
        const [file] = event.dataTransfer.files;
        if (kind === "drop" && file) this.open(file, file.name);
      });
    }
  }

  askForCells() {
    const box = element("textarea", { rows: 5, wrap: "off", spellcheck: "false" });
    box.addEventListener("keydown", (event) => event.stopPropagation());
    const close = () => {
      this.form.replaceChildren();
      this.paste.focus();
    };
    this.form.replaceChildren(
      element("label", {}, "Copy some cells in your spreadsheet, headings and all, and paste them here.", box),
      button("Use these cells", () => this.open(new Blob([box.value]), "Pasted cells")), " ", button("Close", close));
    box.focus();
  }

  /** @param {Blob} blob @param {string} name */
  open(blob, name) {
    if (blob.size > MAX_MEGABYTES * 1e6) {
      return this.showMessage(`Cannot read ${name}. It takes ${(blob.size / 1e6).toFixed(1)} MB, and this lab's limit is ` +
        `${MAX_MEGABYTES} MB. Save a sample of its rows, or use svmlib.read_dataset in a notebook.`);
    }
    this.showMessage(`Reading ${name}…`);
    return new Promise((onloadend) => {
      const reader = Object.assign(new FileReader(), { onloadend });
      reader.onload = () => this.send({ file: { name, base64: String(reader.result).split(",")[1] ?? "" } });
      reader.onerror = () => this.showMessage(`Cannot read ${name}. It may be a folder, or have been moved.`);
      reader.readAsDataURL(blob.slice()); // A MIME type might hold a comma, and a slice has none.
    });
  }
}
