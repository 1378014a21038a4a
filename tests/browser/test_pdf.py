"""The PDF, read back: its text, bookmarks and links."""

import re
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from svmcourse import printing
from svmcourse.printing import chromium, rendering
from svmcourse.printing.document import join_chapters
from svmcourse.printing.pages import read_site
from svmcourse.project import CourseError


def write_pdf(*arguments):
    """In a thread, because Playwright is already running in this one."""
    with ThreadPoolExecutor() as pool:
        pool.submit(printing.write_pdf, *arguments).result()


def squeeze(text):
    """A PDF has ligatures, and does not keep its spaces exactly."""
    return "".join(unicodedata.normalize("NFKC", text).split())


class Printed(PdfReader):
    @cached_property
    def spaced_texts(self):
        return [page.extract_text() for page in self.pages]

    @cached_property
    def texts(self):
        return [squeeze(text) for text in self.spaced_texts]

    @cached_property
    def text(self):
        return "".join(self.texts)

    @cached_property
    def bookmarks(self):
        """Each bookmark's title and page number."""
        marks = [m for item in self.outline for m in (item if isinstance(item, list) else [item])]
        return [(mark.title, self.get_destination_page_number(mark) + 1) for mark in marks]

    @cached_property
    def links(self):
        return [link.get_object() for page in self.pages for link in page.get("/Annots", [])]

    def page_with(self, words):
        return next(n for n, text in enumerate(self.texts, 1) if squeeze(words) in text)


@pytest.fixture(scope="module")
def book(site, browser, tmp_path_factory):
    out = tmp_path_factory.mktemp("pdf") / "book.pdf"
    write_pdf(site, out, True)
    return Printed(out)


@pytest.fixture(scope="module")
def articles(site):
    pages = [BeautifulSoup(p.read_bytes(), "html.parser") for p in site.glob("chapters/*.html")]
    return [page.select_one("article.bd-article") for page in pages]


@pytest.fixture(scope="module")
def front_page(site):
    return BeautifulSoup((site / "chapters/index.html").read_bytes(), "html.parser").article


def opening_words(paragraph):
    """The text of a paragraph up to its first formula, and short enough to fit on one line."""
    return paragraph.get_text().partition("\\(")[0][:40]


def everywhere(articles, selector):
    found = [element for article in articles for element in article.select(selector)]
    assert found
    return found


def test_the_title_page_is_a4_and_every_later_page_has_its_number(book, front_page):
    assert book.metadata.title == front_page.h1.get_text().removesuffix("#")
    assert book.page_with(book.metadata.title) == 1
    assert list(book.pages[0].mediabox) == pytest.approx([0, 0, 595, 842], abs=1)
    assert all(text.startswith(str(n)) for n, text in enumerate(book.texts[1:], 2))


def test_the_contents_and_bookmarks_give_each_headings_real_page(book, articles):
    assert len(book.bookmarks) > len(everywhere(articles, "h1, h2"))
    contents = "".join(book.texts[1 : book.bookmarks[1][1] - 1])
    for title, number in book.bookmarks[1:]:
        assert squeeze(f"{title}{number}") in contents
        assert squeeze(title) in book.texts[number - 1]
    numbers = [number for _, number in book.bookmarks]
    assert numbers == sorted(numbers)


def test_each_exercise_and_its_help_give_each_others_pages(book, articles):
    back = next(number for title, number in book.bookmarks if title in ("Hints", "Solutions"))
    chapters, backs = book.spaced_texts[: back - 1], book.texts[back - 1 :]
    for exercise in everywhere(articles, "div.exercise"):
        label = exercise.select_one(".caption-number").get_text().strip()
        name = exercise.select_one(".admonition-title").get_text().partition("(")[2][:6].strip(")")
        title = r"\s*".join(map(re.escape, squeeze(label + name)))
        start = book.page_with(label + name)
        rest = re.split(title, unicodedata.normalize("NFKC", "\n".join(chapters[start - 1 :])))[1]
        pointers = r"(?:Hint on page\s+(\d+)\s*)?Solution on page\s+(\d+)"
        hint, solution = re.search(pointers, rest).groups()
        assert bool(hint) == bool(exercise.select(".svm-hint"))
        for number in filter(None, [hint, solution]):
            assert squeeze(label + name) in backs[int(number) - back]
            assert f"page{start}" in backs[int(number) - back]


def test_links_lead_to_a_page_or_to_the_web(book):
    inside = [link["/Dest"] for link in book.links if "/Dest" in link]
    assert len(inside) > 500
    assert set(inside) <= set(book.named_destinations)
    outside = [link["/A"]["/URI"] for link in book.links if "/Dest" not in link]
    assert outside
    assert not [address for address in outside if re.search(r"localhost|127\.0|^file", address)]


def test_maths_is_typeset_and_chinese_shows(book):
    assert not re.search(r"\\(frac|alpha|begin|lVert)", book.text)
    assert "∑" in book.text
    assert "支持向量" in book.text
    fonts = [font.get_object() for p in book.pages for font in p["/Resources"]["/Font"].values()]
    assert any(re.search("MathJax|MJX", font.get("/BaseFont", "")) for font in fonts)


def test_each_lab_and_figure_is_on_the_page_of_its_caption(book, articles):
    for label in everywhere(articles, "[data-lab] figcaption strong, figcaption .caption-number"):
        caption = opening_words(label.parent)
        pages = [p for p, t in zip(book.pages, book.texts, strict=True) if squeeze(caption) in t]
        assert any("/XObject" in page["/Resources"] for page in pages), caption


def test_code_is_whole_and_folded_text_is_open(book, articles):
    for listing in everywhere(articles, "pre:not(details pre)"):
        longest = max(listing.get_text().splitlines(), key=len)
        assert squeeze(longest) in book.text
    for box in everywhere(articles, ".tip .dropdown"):
        title, first = box("p", limit=2)
        start = re.escape(squeeze(title.get_text()))
        # A list's number, or the footer of a page, may come between the two.
        assert re.search(f"{start}.{{0,80}}{re.escape(squeeze(opening_words(first)))}", book.text)
    for folded in everywhere(articles, "details.hide pre"):
        assert squeeze(folded.get_text()) not in book.text
    for screen_only in everywhere(articles, "details.hide > summary p, .svm-notebook-link"):
        assert squeeze(screen_only.get_text()) not in book.text


def test_nothing_is_so_wide_that_the_browser_shrinks_the_pages(book, front_page):
    introduction = opening_words(front_page.select_one("p:not([class])"))
    sizes = set()
    book.pages[book.page_with(introduction) - 1].extract_text(
        visitor_text=lambda text, cm, tm, font, size: sizes.add(round(size * cm[0], 1))
    )
    assert 11 in sizes


FRONT = """
<nav class="bd-links"><ul><li><a href="#">Front</a></li></ul>
<p class="caption">Part one</p><ul><li><a href="sums.html">Sums</a></li></ul></nav>
<article class="bd-article"><section id="top"><h1>A small book</h1>
<p><a href="sums.html#top">onward</a> <a href="sums.html#why">a solution</a>
<a href="http://127.0.0.1:8000/">one</a> <a href="http://localhost:8888/lab">two</a>
<a href="file:///home/">three</a> <a href="../_sources/sums.ipynb">four</a>
<a class="svm-demo" href="sums.html#lab-sums:abc">Open in a new tab</a></p></section></article>"""
SUMS = r"""
<article class="bd-article"><section id="top"><h1>Sums</h1><div id="lab-sums">A lab</div>
<div class="highlight"><pre>LINE</pre></div><div class="math">\[TERMS = z\]</div>
<div class="exercise admonition" id="ex-add">
<p class="admonition-title"><span class="caption-number">Exercise 1.1 </span> (Adding up)</p>
<section><p class="svm-badge">By hand</p><p>Add them.</p>
<div class="svm-answer"><script type="application/json">{"secret": 1}</script>
<ul class="svm-asks"><li>the total</li></ul><ol class="svm-options"><li>Seven</li></ol></div>
<div class="admonition dropdown svm-hint"><p class="admonition-title">Hint</p><p>Count on.</p></div>
</section></div>
<div class="solution dropdown admonition" id="why"><p class="admonition-title">Solution</p>
<section><p>It comes to nine.</p></section></div>
<div class="exercise admonition" id="ex-more">
<p class="admonition-title"><span class="caption-number">Exercise 1.2 </span> (Withheld)</p></div>
</section></article>"""
LINE = "0123456789" * 10


@pytest.fixture
def small_site(site, tmp_path):
    folder = tmp_path / "site"
    shutil.copytree(site / "_static" / "mathjax", folder / "_static" / "mathjax")
    shutil.copy(site / "_static" / "pygments.css", folder / "_static")
    (folder / "chapters").mkdir()
    (folder / "chapters" / "index.html").write_text(FRONT, "utf-8")
    sums = SUMS.replace("LINE", LINE).replace("TERMS", "+".join("x" * 24))
    (folder / "chapters" / "sums.html").write_text(sums, "utf-8")
    return folder


def test_letter_without_solutions_keeps_the_hints(small_site, browser, tmp_path, capsys):
    write_pdf(small_site, tmp_path / "new" / "book.pdf", False, "Letter")
    book = Printed(tmp_path / "new" / "book.pdf")
    assert "Letter" in capsys.readouterr().out
    assert list(book.pages[0].mediabox) == [0, 0, 612, 792]
    assert book.bookmarks[2:] == [("Sums", 4), ("Hints", 5), ("Sums", 5)]
    assert book.page_with("The lab is on page 4") == 3
    assert book.page_with("Hint on page 5") == book.page_with("(a) Seven") == 4
    assert book.page_with("Count on.") == 5
    assert LINE in book.pages[3].extract_text().splitlines()
    assert book.page_with("x + x = z") == 4
    assert not re.search("nine|Solution|secret|thetotal|newtab", book.text)
    assert all("/Dest" in link for link in book.links)
    places = {link.get_object()["/Dest"] for link in book.pages[2]["/Annots"]}
    assert places == {"/chapters.sums.top", "/chapters.sums.lab-sums"}


def test_only_an_exercise_with_a_solution_points_to_one(small_site):
    book = BeautifulSoup(join_chapters(read_site(small_site), True).html, "html.parser")
    first, second = book.select(".exercise")
    solution = book.find(id=first.select("a.page")[-1]["href"].removeprefix("#"))
    assert squeeze("Exercise 1.1 Adding up It comes to nine.") in squeeze(solution.get_text())
    assert not second.select("a")


@pytest.mark.parametrize("name", ["folder", "file/book.pdf"])
def test_a_place_that_cannot_be_written_is_refused_before_any_work(tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(CourseError, match=r"Cannot write .* name another file"):
        write_pdf(tmp_path / "no site", tmp_path / name, True)


def test_with_no_browser_the_remedy_is_given_and_the_old_file_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(chromium, "PROGRAMS", ())
    monkeypatch.setattr(chromium, "CHANNELS", ())
    (out := tmp_path / "book.pdf").write_bytes(b"old")
    with pytest.raises(CourseError, match=r"Chromium, Chrome or Edge.* Install one"):
        write_pdf(tmp_path, out, True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_browser_too_old_to_number_pages_is_refused(browser, tmp_path, monkeypatch):
    monkeypatch.setattr(rendering, "MIN_VERSION", 10_000)
    with pytest.raises(CourseError, match="Update"):
        write_pdf(tmp_path, tmp_path / "book.pdf", True)


def test_a_site_that_lacks_a_file_is_refused(small_site, browser, tmp_path):
    (small_site / "_static" / "pygments.css").unlink()
    with pytest.raises(CourseError, match=r"pygments.css is missing. Build"):
        write_pdf(small_site, tmp_path / "book.pdf", True)
