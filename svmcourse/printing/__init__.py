"""The whole book as a PDF, printed from the built site by the reader's own browser."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..project import CourseError
from .binding import bind
from .manuscript import compose
from .pages import read_site
from .press import PAPERS, open_browser, print_book


def write_pdf(site: Path, out: Path, solutions: bool, paper: str = "A4") -> None:
    """Print the built site to `out`, with the solutions at the back or with none."""
    if paper not in PAPERS:
        raise CourseError(f"There is no paper called {paper}. Choose {' or '.join(PAPERS)}.")
    with replacing(out) as partial, open_browser() as browser:
        print(f"Typesetting the book on {paper} paper. This can take a minute.", flush=True)
        book = compose(read_site(site), solutions)
        pdf = bind(print_book(browser, site, book.html, paper), book)
        with writing(out):
            partial.write_bytes(pdf)


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """Yield a file that takes the place of `out` if all goes well. Fail at once if it could not."""
    with writing(out):
        if out.exists():
            out.open("r+b").close()  # a folder, read-only, or on Windows open in a viewer
        out.parent.mkdir(parents=True, exist_ok=True)
        partial = out.with_name(f".{out.name}.{os.getpid()}.part")
        partial.touch()
    try:
        yield partial
        with writing(out):
            partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def writing(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CourseError(
            f"Cannot write {out} ({error.strerror}). Close it if it is open in a viewer, or name "
            "another file, in a folder that you can write to."
        ) from None
