// The search page. MiniSearch ranks the entries that site/search.py has collected.
import MiniSearch from "minisearch";
import { element } from "../../svmlib/display/js/dom.js";

/** @typedef {{address: string, page: string, title: string, text: string}} Entry */

const MAX_RESULTS = 20;
const WORD = /\p{Script=Han}|\p{Script=Greek}|[a-zà-öø-ÿ\d]+/giu; // Chinese has no spaces between words.
const GREEK = { alpha: "α", beta: "β", gamma: "γ", epsilon: "ε", eta: "η", lambda: "λ", nu: "ν", xi: "ξ", sigma: "σ", phi: "φ" };
const STOP_WORDS = new Set("a an and are as be by do does for in is it of on or s that the this to with".split(" "));

/** Return a word's stem, or null for a stop word. @param {string} word */
function stem(word) {
  const lower = word.toLowerCase();
  if (Object.hasOwn(GREEK, lower)) return Reflect.get(GREEK, lower);
  return STOP_WORDS.has(lower) ? null : lower.replace(/iz(?=e|ing|ation)/, "is").replace(/(?<=...)(ing|ed|es|e|(?<!s)s)$/, "");
}

/** @type {Entry[]} */
const entries = Reflect.get(window, "svmSearch");
const index = new MiniSearch({ fields: ["title", "text"], tokenize: (text) => text.match(WORD) ?? [], processTerm: stem });
index.addAll(entries.map((entry, id) => ({ id, ...entry })));

/** Return the part of the text that contains the most terms, with the terms highlighted. @param {string} text @param {string[]} terms */
function excerpt(text, terms) {
  const hits = [...text.matchAll(WORD)].filter(([word]) => terms.includes(stem(word)));
  /** @param {number} at */
  const within = (at) => hits.filter((hit) => at <= hit.index && hit.index < at + 200);
  const termCounts = hits.map((hit) => new Set(within(hit.index).map(([word]) => stem(word))).size);
  const best = hits[termCounts.indexOf(Math.max(...termCounts))]?.index ?? 0;
  let at = best < 60 ? 0 : text.indexOf(" ", best - 50) + 1;
  const end = text.indexOf(" ", at + 230) + 1 || text.length;
  /** @type {(string | Node)[]} */
  const parts = [at ? "… " : ""];
  for (const hit of within(at)) {
    parts.push(text.slice(at, hit.index), element("mark", {}, hit[0]));
    at = hit.index + hit[0].length;
  }
  return [...parts, text.slice(at, end), end < text.length ? "…" : ""];
}

/** @param {string} query */
function show(query) {
  const found = index.search(query, {
    boost: { title: 4 },
    prefix: (term) => term.length > 3,
    fuzzy: (term) => term.length > 5 && 1,
  });
  const more = found.length > MAX_RESULTS ? ` These are the best ${MAX_RESULTS}.` : "";
  document.querySelector(".search-summary")?.replaceChildren(query.trim() && `Found: ${found.length}.${more}`);
  document.getElementById("search-results")?.replaceChildren(...found.slice(0, MAX_RESULTS).map(({ id, terms }) => {
    const { address, page, title, text } = entries[id];
    return element("li", {}, element("a", { href: address }, title),
      element("small", {}, page === title ? "" : page), element("p", {}, ...excerpt(text, terms)));
  }));
}

const box = /** @type {HTMLInputElement} */ (document.querySelector(".bd-search-container input"));
box.value = new URLSearchParams(location.search).get("q") ?? "";
box.addEventListener("input", () => {
  history.replaceState(null, "", `?${new URLSearchParams({ q: box.value })}`); // The Back button then returns to this query.
  show(box.value);
});
box.focus();
show(box.value);
