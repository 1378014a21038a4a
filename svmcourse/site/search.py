"""Write the search index, with one entry for each section, question and exercise.

Sphinx's own search finds the pages that contain every word of a query, which most chapters do.
"""

import json
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx_exercise.nodes import exercise_enumerable_node, solution_node

from ..project import digest

Entry = dict[str, str]

SYMBOLS = {"cdot": "·", "lVert": "‖", "rVert": "‖", "ge": "≥", "le": "≤", "ne": "≠", "sum": "Σ"}
SYMBOLS |= {"approx": "≈", "times": "×", "infty": "∞", "pm": "±", "to": "→", "sqrt": "√"}
SUBSCRIPTS = str.maketrans("012ijk", "₀₁₂ᵢⱼₖ")
NOT_INDEXED = (solution_node, nodes.raw, nodes.math_block, nodes.comment, nodes.system_message)


def as_unicode(tex: str) -> str:
    """Write a formula roughly as a reader would type it."""

    def symbol(command: re.Match[str]) -> str:
        # Unicode's name for λ is spelt "lamda".
        name = command[1].removeprefix("var").replace("lambda", "lamda")
        try:
            return SYMBOLS.get(name) or unicodedata.lookup(f"GREEK SMALL LETTER {name}")
        except KeyError:
            return name if name in ("max", "min", "exp") else ""

    text = re.sub(r"\\([A-Za-z]+)", symbol, tex).replace("-", "−").replace("^2", "²")
    text = re.sub(r"_(\w|\{.*?\})", lambda index: index[1].translate(SUBSCRIPTS), text)
    return re.sub(r"[{}_\\]", "", text)


def has_own_entry(node: nodes.Node) -> bool:
    kinds = (nodes.section, nodes.admonition, exercise_enumerable_node)
    return isinstance(node, kinds) and bool(node["ids"]) and isinstance(node[0], nodes.title)


def is_in_a_solution(node: nodes.Node | None) -> bool:
    """Solutions must not be indexed, since a search result would show the answer."""
    return node is not None and (isinstance(node, solution_node) or is_in_a_solution(node.parent))


def indexed_text(node: nodes.Node) -> str:
    """Return the text under a node, except for solutions and parts that have their own entry."""
    if isinstance(node, nodes.math):
        return as_unicode(node.astext())
    if isinstance(node, nodes.Text):
        return node.astext()
    classes = getattr(node, "attributes", {}).get("classes", ())
    if isinstance(node, NOT_INDEXED) or "tag_hide-input" in classes:
        return ""
    gap = "" if isinstance(node, nodes.TextElement) else " "
    return gap.join(indexed_text(child) for child in node.children if not has_own_entry(child))


def entries(doctree: nodes.document, address: str, page_title: str) -> Iterator[Entry]:
    for node in doctree.findall(has_own_entry):
        assert isinstance(node, nodes.Element)
        if is_in_a_solution(node):
            continue
        title, text = (" ".join(indexed_text(part).split()) for part in (node[0], node))
        anchor = node["ids"][0]
        text = text.removeprefix(title).strip()
        if isinstance(node, exercise_enumerable_node):
            title = f"Exercise {title}"
        yield {"address": f"{address}#{anchor}", "page": page_title, "title": title, "text": text}


def add_box_anchors(app: Sphinx, doctree: nodes.document) -> None:
    """Give each learner's question and each common mistake an anchor."""
    for box in doctree.findall(nodes.admonition):
        if {"note", "warning"} & set(box["classes"]) and not box["ids"]:
            box["ids"].append(nodes.make_id(f"box {box[0].astext()}"))


def entries_file(app: Sphinx, page: str) -> Path:
    """Return the file that keeps a page's entries, since a rebuild skips most pages."""
    return Path(app.doctreedir, f"{page}.search.json")


def save_entries(app: Sphinx, page: str, doctree: nodes.document) -> None:
    found = entries(doctree, app.builder.get_target_uri(page), app.env.titles[page].astext())
    entries_file(app, page).write_text(json.dumps(list(found)), encoding="ascii")


def write_index(app: Sphinx) -> None:
    """Write the index as a script, since a page opened from disk cannot fetch a JSON file."""
    pages = sorted(app.env.found_docs)
    found = [entry for page in pages for entry in json.loads(entries_file(app, page).read_bytes())]
    index, page = Path(app.outdir, "searchindex.js"), Path(app.outdir, "search.html")
    index.write_text(f"window.svmSearch = {json.dumps(found, ensure_ascii=False)};", "utf-8")
    address = f"searchindex.js?v={digest([index])}"
    markup = re.sub(r'(?<=src=")searchindex\.js[^"]*', address, page.read_text(encoding="utf-8"))
    page.write_text(markup, encoding="utf-8")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", lambda app: setattr(app.builder, "search", False))
    app.connect("html-collect-pages", lambda app: [("search", {}, "search.html")])
    app.connect("doctree-read", add_box_anchors)
