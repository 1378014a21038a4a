// Keeps the reader's answers in their own browser. Readers come back to them in later editions, so
// the key and the format below may gain entries but never change.

const PREFIX = "svm-answer:"; // and then the exercise's name, which no rebuild alters
const VERSION = 1;

/** @typedef {{answer: Record<string, string>, solved: boolean}} Saved a function's text is `answer.code` */

/** @param {string} name @returns {Saved | undefined} */
export function load(name) {
  try {
    const { answer, solved } = JSON.parse(localStorage.getItem(PREFIX + name) ?? "");
    if (Object.values(answer).every((text) => typeof text === "string")) return { answer, solved: solved === true };
  } catch { /* nothing is saved, or storage is turned off */ }
}

/** @param {string} name @param {Saved} saved @returns {boolean} whether the browser took it */
export function save(name, saved) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify({ version: VERSION, ...saved }));
    return true;
  } catch {
    return false;
  }
}

/** Name every exercise, of any chapter, that has something saved. */
export function savedNames() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

/** @param {string[]} names */
export function forget(names) {
  for (const name of savedNames()) if (names.includes(name)) localStorage.removeItem(PREFIX + name);
}

/** The functions that the reader has got right, for the closing project. */
export function solvedCode() {
  return Object.fromEntries(savedNames().flatMap((name) => {
    const saved = load(name);
    return saved?.solved && saved.answer.code ? [[name, saved.answer.code]] : [];
  }));
}
