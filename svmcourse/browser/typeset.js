// Has MathJax set a page one section at a time, those in view first. All at once, a long chapter would
// hold up its labs, and the reader's scrolling, until the last formula was done.
{
  const PATIENCE = 4000; // ms for which far-off sections leave the processor to a lab that is starting

  /** @param {Element} part */
  const isNear = (part) => {
    const { top, bottom } = part.getBoundingClientRect();
    return top < 1.5 * innerHeight && bottom > -innerHeight / 2;
  };
  // A page opened at an anchor must find its final layout at once.
  const isStarting = () => !location.hash && performance.now() < PATIENCE && document.querySelector("[data-state=loading]");

  Reflect.get(window, "MathJax").startup = {
    async pageReady() {
      const parts = [...document.querySelectorAll("article > section > :is(.math, :has(.math))")];
      while (parts.length) {
        const next = Math.max(parts.findIndex(isNear), isStarting() ? -1 : 0);
        if (next >= 0) await Reflect.get(window, "MathJax").typesetPromise(parts.splice(next, 1));
        await new Promise((wake) => setTimeout(wake, next >= 0 ? 0 : 50));
      }
    },
  };
}
