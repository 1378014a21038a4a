"""Add bookmarks and a title to the PDF that the browser printed."""

from io import BytesIO

from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit, IndirectObject

from .document import Book


def page_numbers(pdf: PdfReader) -> dict[str, int]:
    """Return the page, counted from 1, of each id that a link points to."""
    return {
        name.removeprefix("/"): index + 1
        for name, destination in pdf.named_destinations.items()
        if (index := pdf.get_destination_page_number(destination)) is not None
    }


def add_bookmarks(pdf: PdfReader, book: Book) -> bytes:
    """Return the PDF with a title, and with a bookmark for each chapter and section."""
    writer = PdfWriter(pdf, incremental=True)
    destinations, pages = pdf.named_destinations, page_numbers(pdf)

    def bookmark(title: str, target: str, parent: IndirectObject | None = None) -> IndirectObject:
        fit = Fit.xyz(top=destinations[f"/{target}"].top)
        return writer.add_outline_item(
            title=title, page_number=pages[target] - 1, parent=parent, fit=fit, is_open=False
        )

    bookmark("Contents", "contents")
    for chapter in book.contents:
        parent = bookmark(chapter.heading.get_text(), chapter.target)
        for section in chapter.sections:
            bookmark(section.heading.get_text(), section.target, parent)
    writer.add_metadata({"/Title": book.title, "/Creator": "svm-course"})
    writer.page_mode = "/UseOutlines"
    writer.write(result := BytesIO())
    return result.getvalue()
