"""Print the built site to a single PDF, with the browser that the reader already has."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..project import CourseError
from .bookmarks import add_bookmarks
from .document import join_chapters
from .pages import read_site
from .rendering import PAGE_MARGINS, open_browser, print_book


def write_pdf(site: Path, out: Path, solutions: bool, paper: str = "A4") -> None:
    """Print the built site to `out`, with the solutions at the back or with none."""
    if paper not in PAGE_MARGINS:
        raise CourseError(f"There is no paper called {paper}. Choose {' or '.join(PAGE_MARGINS)}.")
    with atomic_write(out) as partial, open_browser() as browser:
        print(f"Typesetting the book on {paper} paper. This can take a minute.", flush=True)
        book = join_chapters(read_site(site), solutions)
        pdf = add_bookmarks(print_book(browser, site, book.html, paper), book)
        with explain_write_errors(out):
            partial.write_bytes(pdf)


@contextmanager
def atomic_write(out: Path) -> Iterator[Path]:
    """Yield a temporary file, which replaces `out` only if the block succeeds.

    Printing is slow, so this checks first that `out` can be written.
    """
    with explain_write_errors(out):
        if out.exists():
            # This fails for a folder, a read-only file or, on Windows, a file that is open.
            out.open("r+b").close()
        out.parent.mkdir(parents=True, exist_ok=True)
        partial = out.with_name(f".{out.name}.{os.getpid()}.part")
        partial.touch()
    try:
        yield partial
        with explain_write_errors(out):
            partial.replace(out)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def explain_write_errors(out: Path) -> Iterator[None]:
    """Turn an OSError into a message that tells the user what to do."""
    try:
        yield
    except OSError as error:
        raise CourseError(
            f"Cannot write {out} ({error.strerror}). Close it if it is open in a viewer, or name "
            "another file, in a folder that you can write to."
        ) from None
