// What paper.css cannot do, because it takes a measurement. press.py calls layOut and numberPages.

const SHORT = 230; // px: a block of this height, about a quarter of a page, is never split
const FOUR_LINES = 78; // px: a shorter paragraph cannot be split without leaving one line alone
const FIGURE_SCALE = 0.75; // brings a figure's lettering down to the size of its caption
const FIGURE_HEIGHT = 450; // px: a taller one would leave too large a gap on the page before

Reflect.set(window, "MathJax", {
  // Paper needs no menu, nor the hidden copy of each formula that is made for screen readers.
  options: { processHtmlClass: "math", renderActions: { addMenu: [], checkLoading: [], assistiveMml: [] } },
  chtml: { matchFontHeight: false },
  startup: { typeset: false },
});

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/** @param {number} height */
const isUnder = (height) => (/** @type {HTMLElement} */ block) => block.offsetHeight < height;

/** Set the maths, and fit everything to the page. */
async function layOut() {
  const mathJax = Reflect.get(window, "MathJax");
  await mathJax.startup.promise;
  document.body.hidden = true; // or MathJax would have the book laid out to measure each formula
  await mathJax.typesetPromise();
  document.body.hidden = false;
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  for (const image of document.querySelectorAll("article img")) scale(/** @type {HTMLImageElement} */ (image));
  document.body.getBoundingClientRect(); // fonts are fetched only once a layout needs them
  await document.fonts.ready;
  shrinkToFit(all("pre, div.math > mjx-container, .pst-scrollable-table-container"));
  const blocks = all("section > div, pre, table, li, .cell, .admonition, dl.py");
  const whole = [
    ...blocks.filter(isUnder(SHORT)),
    ...all(".exercise").filter(isUnder(1.7 * SHORT)),
    ...all("p").filter(isUnder(FOUR_LINES)),
  ];
  for (const block of whole) block.classList.add("whole");
}

/** @param {HTMLImageElement} image */
function scale(image) {
  const width = FIGURE_SCALE * (parseFloat(image.style.width) || image.naturalWidth);
  const height = FIGURE_HEIGHT * (image.closest("[data-lab]") ? 1.25 : 1); // a lab may stack panels
  image.style.cssText = `width: ${Math.min(width, (height * image.naturalWidth) / image.naturalHeight)}px`;
}

/**
 * Set a wide listing, formula or table smaller. All are measured first, to lay out only once.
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
  for (const number of all("a.page > span")) {
    number.textContent = String(pages[number.parentElement?.getAttribute("href")?.slice(1) ?? ""]);
  }
}
