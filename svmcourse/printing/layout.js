// The parts of the page layout that depend on measured sizes, which paper.css cannot express.
// rendering.py calls layOut and numberPages. All lengths are in pixels.

const SHORT_BLOCK = 230; // A block below this height, about a quarter of a page, is never split.
const FOUR_LINES = 78; // A shorter paragraph cannot be split without leaving one line alone.
const FIGURE_SCALE = 0.75; // This makes the text in a figure the same size as its caption.
const FIGURE_HEIGHT = 450; // A taller figure would leave too large a gap on the page before it.

Reflect.set(window, "MathJax", {
  // Paper needs no menu, nor the hidden copy of each formula that is made for screen readers.
  options: { processHtmlClass: "math", renderActions: { addMenu: [], checkLoading: [], assistiveMml: [] } },
  chtml: { matchFontHeight: false },
  startup: { typeset: false },
});

/** @param {string} selector */
const selectAll = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @param {number} height */
const isShorterThan = (height) => (/** @type {HTMLElement} */ block) => block.offsetHeight < height;

/** Typeset the formulas, and fit everything to the page. */
async function layOut() {
  const mathJax = Reflect.get(window, "MathJax");
  await mathJax.startup.promise;
  document.body.hidden = true; // Otherwise the browser lays the book out again for each formula.
  await mathJax.typesetPromise();
  document.body.hidden = false;
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  for (const image of document.querySelectorAll("article img")) scale(/** @type {HTMLImageElement} */ (image));
  document.body.getBoundingClientRect(); // This forces a layout, which makes the browser fetch the fonts.
  await document.fonts.ready;
  shrinkToFit(selectAll("pre, div.math > mjx-container, .pst-scrollable-table-container"));
  const blocks = selectAll("section > div, pre, table, li, .cell, .admonition, dl.py");
  const whole = [
    ...blocks.filter(isShorterThan(SHORT_BLOCK)),
    ...selectAll(".exercise").filter(isShorterThan(1.7 * SHORT_BLOCK)),
    ...selectAll("p").filter(isShorterThan(FOUR_LINES)),
  ];
  for (const block of whole) block.classList.add("whole");
}

/** @param {HTMLImageElement} image */
function scale(image) {
  const width = FIGURE_SCALE * (parseFloat(image.style.width) || image.naturalWidth);
  const height = FIGURE_HEIGHT * (image.closest("[data-lab]") ? 1.25 : 1); // A lab may have two rows of panels.
  image.style.cssText = `width: ${Math.min(width, (height * image.naturalWidth) / image.naturalHeight)}px`;
}

/**
 * Reduce the font size of each listing, formula or table that is too wide. All of them are measured
 * before any is changed, so that the browser computes the layout only once.
 * @param {HTMLElement[]} blocks
 */
function shrinkToFit(blocks) {
  const sizes = blocks.map((block) => {
    const fit = block.clientWidth / block.scrollWidth;
    return fit < 1 ? 0.99 * fit * parseFloat(getComputedStyle(block).fontSize) : 0;
  });
  blocks.forEach((block, i) => {
    if (sizes[i]) block.style.fontSize = `${Math.max(sizes[i], 8.5)}px`;
    block.classList.add("fitted");
  });
}

/** @param {Record<string, number>} pages the page number of each link's target */
function numberPages(pages) {
  for (const number of selectAll("a.page > span")) {
    number.textContent = String(pages[number.parentElement?.getAttribute("href")?.slice(1) ?? ""]);
  }
}
