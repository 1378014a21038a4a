// Keeps the reader's answers in their own browser. Readers come back to them in later editions, so
// the key and the format below may gain entries but never change.

const PREFIX = "svm-answer:"; // The key ends with the exercise's name, which a rebuild does not change.
const VERSION = 1;

/** @typedef {{answer: Record<string, string>, solved: boolean}} Saved In a code exercise, `answer.code` is the source. */

/** @param {string} name @returns {Saved | undefined} */
export function load(name) {
  try {
    const { answer, solved } = JSON.parse(localStorage.getItem(PREFIX + name) ?? "");
    if (Object.values(answer).every((text) => typeof text === "string")) return { answer, solved: solved === true };
  } catch { /* Nothing is saved, or storage is turned off. */ }
}

/** @param {string} name @param {Saved} saved @returns {boolean} whether the browser stored it */
export function save(name, saved) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify({ version: VERSION, ...saved }));
    return true;
  } catch {
    return false;
  }
}

/** Return the name of every exercise, in any chapter, that has a saved answer. */
export function savedNames() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  } catch {
    return [];
  }
}

/** @param {string[]} names */
export function deleteSaved(names) {
  for (const name of savedNames()) if (names.includes(name)) localStorage.removeItem(PREFIX + name);
}

/** Return the source of the reader's correct functions, which the final project uses. */
export function solvedCode() {
  return Object.fromEntries(savedNames().flatMap((name) => {
    const saved = load(name);
    return saved?.solved && saved.answer.code ? [[name, saved.answer.code]] : [];
  }));
}
