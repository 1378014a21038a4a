// Makes MathJax typeset a page one section at a time, beginning with those in view. Typesetting a long
// chapter all at once would block its labs, and scrolling, until the last formula was done.
{
  const MAX_DELAY_MS = 4000; // Sections out of view wait up to this long for a lab to start.

  /** @param {Element} part */
  const isNear = (part) => {
    const { top, bottom } = part.getBoundingClientRect();
    return top < 1.5 * innerHeight && bottom > -innerHeight / 2;
  };
  // A page opened at an anchor must reach its final layout as soon as possible.
  const isLabStarting = () => !location.hash && performance.now() < MAX_DELAY_MS && document.querySelector("[data-state=loading]");

  Reflect.get(window, "MathJax").startup = {
    async pageReady() {
      const parts = [...document.querySelectorAll("article > section > :is(.math, :has(.math))")];
      while (parts.length) {
        const next = Math.max(parts.findIndex(isNear), isLabStarting() ? -1 : 0);
        if (next >= 0) await Reflect.get(window, "MathJax").typesetPromise(parts.splice(next, 1));
        await new Promise((resolve) => setTimeout(resolve, next >= 0 ? 0 : 50));
      }
    },
  };
}
