"""Have the browser lay the manuscript out in pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urlsplit

import matplotlib
from playwright.sync_api import Browser, Error, Route, sync_playwright
from pypdf import PdfReader

from ..project import CourseError
from .binding import page_numbers
from .chromium import launch
from .fonts import as_truetype

# Margins that leave the same width of text, and a height in whole pixels: a fraction over would
# show a sliver of the next page.
PAPERS = {"A4": "80px 99px 92.52px", "Letter": "76px 110px 88px"}
OLDEST = 131  # the first Chromium that prints in a page's margins
ADDRESS = "http://localhost/"  # only a name: every request is answered from disk
FOLDERS = {
    "printing": Path(__file__).parent,
    "fonts": Path(matplotlib.get_data_path()) / "fonts" / "ttf",  # the same on every computer
}


@contextmanager
def open_browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = launch(playwright)
        if browser is None:
            raise CourseError(
                "The PDF is printed by Chromium, Chrome or Edge, and none was found that starts. "
                "Install one of them, then try again."
            )
        if int(browser.version.split(".")[0]) < OLDEST:
            raise CourseError(
                f"Your browser is version {browser.version}, which cannot number pages. "
                f"Update Chromium, Chrome or Edge to version {OLDEST} or later."
            )
        try:
            yield browser
        except Error as error:
            raise CourseError(
                f"The browser could not print the book ({error.message.splitlines()[0]}). "
                "Close other programs in case memory is short, then try again."
            ) from None


def print_book(browser: Browser, site: Path, html: str, paper: str) -> PdfReader:
    """Print twice: a draft shows on which page each thing falls, for the contents to say."""
    missing = []

    def answer(route: Route) -> None:
        name = unquote(urlsplit(route.request.url).path).lstrip("/")
        folder, _, rest = name.partition("/")
        path = FOLDERS[folder] / rest if folder in FOLDERS else site / name
        if not name:
            route.fulfill(body=html, content_type="text/html")
        elif not path.is_file():
            missing.append(path)
            route.abort()
        elif path.suffix == ".woff":
            route.fulfill(body=as_truetype(path))
        else:
            route.fulfill(path=path)

    page = browser.new_page(offline=True)
    page.route(f"{ADDRESS}**", answer)
    page.goto(ADDRESS, timeout=0)
    if missing:
        raise CourseError(f"{missing[0]} is missing. Build the book with: svm-course build")
    page.add_style_tag(content=f"@page {{ size: {paper}; margin: {PAPERS[paper]}; }}")
    page.evaluate("layOut()")

    def run_off() -> PdfReader:
        return PdfReader(BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))

    page.evaluate("document.body.classList.add('draft')")
    numbers = page_numbers(run_off())
    page.evaluate("document.body.classList.remove('draft')")
    page.evaluate("pages => numberPages(pages)", numbers)
    return run_off()
