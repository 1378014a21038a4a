"""Give the printed pages their bookmarks and title."""

from io import BytesIO

from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit, IndirectObject

from .manuscript import Book


def page_numbers(pdf: PdfReader) -> dict[str, int]:
    """Return the page, counted from 1, of each id that a link points to."""
    return {
        name.removeprefix("/"): index + 1
        for name, place in pdf.named_destinations.items()
        if (index := pdf.get_destination_page_number(place)) is not None
    }


def bind(pdf: PdfReader, book: Book) -> bytes:
    writer = PdfWriter(pdf, incremental=True)
    places, pages = pdf.named_destinations, page_numbers(pdf)

    def bookmark(title: str, target: str, parent: IndirectObject | None = None) -> IndirectObject:
        fit = Fit.xyz(top=places[f"/{target}"].top)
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
