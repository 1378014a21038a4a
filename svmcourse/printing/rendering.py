"""Render the book's HTML document as PDF pages, in the browser."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urlsplit

import matplotlib
from playwright.sync_api import Browser, Error, Route, sync_playwright
from pypdf import PdfReader

from ..project import CourseError
from .bookmarks import page_numbers
from .chromium import launch
from .fonts import as_truetype

# These margins give the text the same width on both sizes of paper, and a height that is a whole
# number of pixels. With a fraction of a pixel more, a thin strip of the next page would show.
PAGE_MARGINS = {"A4": "80px 99px 92.52px", "Letter": "76px 110px 88px"}
MIN_VERSION = 131  # Older versions of Chromium cannot print page numbers in the margins.
ADDRESS = "http://localhost/"  # No server is needed, since every request is answered from disk.
FOLDERS = {
    "printing": Path(__file__).parent,
    # Matplotlib's fonts are the same on every computer, so the pages are too.
    "fonts": Path(matplotlib.get_data_path()) / "fonts" / "ttf",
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
        if int(browser.version.split(".")[0]) < MIN_VERSION:
            raise CourseError(
                f"Your browser is version {browser.version}, which cannot number pages. "
                f"Update Chromium, Chrome or Edge to version {MIN_VERSION} or later."
            )
        try:
            yield browser
        except Error as error:
            raise CourseError(
                f"The browser could not print the book ({error.message.splitlines()[0]}). "
                "Close other programs in case memory is short, then try again."
            ) from None


def print_book(browser: Browser, site: Path, html: str, paper: str) -> PdfReader:
    """Print the book twice. The first pass finds the page numbers that the second one shows."""
    missing = []

    def serve_from_disk(route: Route) -> None:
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
    page.route(f"{ADDRESS}**", serve_from_disk)
    page.goto(ADDRESS, timeout=0)
    if missing:
        raise CourseError(f"{missing[0]} is missing. Build the book with: svm-course build")
    page.add_style_tag(content=f"@page {{ size: {paper}; margin: {PAGE_MARGINS[paper]}; }}")
    page.evaluate("layOut()")

    def print_pdf() -> PdfReader:
        return PdfReader(BytesIO(page.pdf(prefer_css_page_size=True, print_background=True)))

    page.evaluate("document.body.classList.add('draft')")
    numbers = page_numbers(print_pdf())
    page.evaluate("document.body.classList.remove('draft')")
    page.evaluate("pages => numberPages(pages)", numbers)
    return print_pdf()
