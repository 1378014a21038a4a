"""The built site, read as files. Building it has executed every chapter."""

import json
import re
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from myst_nb.core.read import read_myst_markdown_notebook
from playing import LABS_ON_PAGE

from svmcourse.project import ROOT
from svmcourse.site import licences

CHAPTERS = sorted(path.stem for path in (ROOT / "chapters").glob("[0-9]*.md"))
HEADINGS = "h2, h3, .admonition:not(.exercise, .solution) > .admonition-title"
# Each question that learners ask, as the technical terms that any wording of it would contain.
QUESTIONS = {
    "01-best-line": [("margin", "wide|large")],
    "02-margins": [("perpendicular|normal",), ("functional",), ("≥ 1",), ("− b",)],
    "03-duality": [("dual",), ("α", "zero"), ("margin", "α = 0"), (r"\bb\b",)],
    "04-soft-margin": [(r"\bb\b",), (r"\bC\b", "chang"), ("soft", "separable"), ("C = 1",)],
    "05-smo": [("α = 0",), ("errors",), ("simplified",)],
    "06-kernels": [("coef0",), ("Gaussian", "separat")],
    "08-practice": [
        ("probabilit",),
        ("logistic",),
        ("LinearSVC",),
        ("scal", "feature"),
        ("kernel",),
        ("rare|imbalance",),
    ],
    "09-multiclass": [("classes", "two|many|several")],
    "10-regression": [(r"\bb\b",)],
}


@pytest.fixture(scope="module")
def pages(site):
    paths = (site / "chapters").glob("*.html")
    return {path.stem: BeautifulSoup(path.read_bytes(), "html.parser") for path in paths}


def code_cells(name):
    source = (ROOT / "chapters" / f"{name}.md").read_text(encoding="utf-8")
    return [c for c in read_myst_markdown_notebook(source).cells if c.cell_type == "code"]


@pytest.mark.parametrize("name", CHAPTERS)
def test_each_chapter_ran_and_ends_with_a_summary_and_solved_exercises(pages, name):
    article = pages[name].article
    assert article.select(".cell_output .stream")
    assert not article.select(".traceback, .stderr")
    sections = [heading.parent for heading in article("h2")]
    lessons = [s for s in sections if not s.select("div.exercise")]
    assert sections[: len(lessons)] == lessons
    summary = lessons[-1]  # A summary opens with a list, and runs no code.
    assert summary.h2.find_next_sibling().name == "ul" and not summary.select(".cell")
    assert len(article.select("div.solution.dropdown")) == len(article.select("div.exercise")) >= 3


@pytest.mark.parametrize("name", QUESTIONS)
def test_learners_questions_are_headings(pages, name):
    titles = [t.get_text() for t in pages[name].article.select(HEADINGS)]
    questions = [title for title in titles if "?" in title]
    for terms in QUESTIONS[name]:
        assert any(all(re.search(t, title, re.I) for t in terms) for title in questions), terms


def test_every_picture_has_alt_text_and_every_figure_a_caption(pages):
    for name, page in pages.items():
        assert all(" " in image["alt"] for image in page.article("img")), name
        assert all(figure.figcaption for figure in page.article("figure")), name


def test_labs_are_where_they_belong_and_only_pages_that_compute_have_the_script(pages):
    for name, page in pages.items():
        assert [lab["data-lab"] for lab in page.select("[data-lab]")] == LABS_ON_PAGE.get(name, [])
        assert bool(page.select("script[src*='page.js']")) == (name in [*LABS_ON_PAGE, "refresher"])


def test_every_link_within_the_site_leads_somewhere(site, pages):
    for name, page in pages.items():
        for link in page.article.select("a[href]"):
            address = urlsplit(link["href"])
            if address.scheme:
                continue
            target = site / "chapters" / unquote(address.path or f"{name}.html")
            assert target.exists(), (name, address)
            anchor = address.fragment.partition(":")[0]  # a lab's link goes on with its state
            assert not anchor or pages[target.stem].find(id=anchor), address


def test_each_page_offers_its_notebook(site, notebooks, pages):
    for name in [*CHAPTERS, "index", "refresher"]:
        offered = site / "chapters" / pages[name].select_one("a[download]")["href"]
        assert offered.read_bytes() == (notebooks / f"{name}.ipynb").read_bytes()


def test_no_page_tells_where_it_was_built(site):
    for path in [*site.glob("chapters/*.html"), *site.glob("_sources/chapters/*")]:
        assert str(ROOT) not in path.read_text(encoding="utf-8"), path


def test_only_chapter_7_imports_tensorflow():
    users = [n for n in CHAPTERS if any("import tensorflow" in c.source for c in code_cells(n))]
    assert users == ["07-tensorflow"]


def test_every_script_and_style_has_an_address_that_changes_with_it(site, pages):
    """Or a browser could mix one that it had cached with the pages of a newer build."""
    search = BeautifulSoup((site / "search.html").read_bytes(), "html.parser")
    for name, page in (pages | {"search": search}).items():
        for tag in page.select("script[src], link[rel=stylesheet]"):
            address = tag.get("src") or tag["href"]
            assert re.search(r"\?(v|digest)=|[/.][0-9a-f]{12,}[/.]", address), (name, address)


def test_search_gives_no_solution_away_and_every_result_leads_somewhere(site, pages):
    index = (site / "searchindex.js").read_text("utf-8").partition("=")[2].rstrip(";")
    entries = json.loads(index)
    assert sum("#ex-" in entry["address"] for entry in entries) > 90
    for entry in entries:
        name, anchor = re.fullmatch(r"chapters/(.*)\.html#(.*)", entry["address"]).groups()
        assert not pages[name].find(id=anchor).find_parent(class_="solution")
        assert "Answer." not in entry["text"]


def test_the_site_carries_the_licences_of_what_it_bundles(site):
    text = (site / "_static" / "licences.txt").read_text("utf-8-sig")
    names = re.findall(r"={79}\n(.*)\n={79}", text)
    for part in ("Pyodide", "Python", "numpy", "chardet", "mathjax", "@codemirror", "fontawesome"):
        assert any(name.startswith(part) for name in names), part
    assert set(licences.PYPI) <= set(names)
