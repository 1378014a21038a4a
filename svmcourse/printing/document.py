"""Join the chapters into one HTML document, after a title page and a table of contents."""

import json
from dataclasses import dataclass
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template

from bs4 import Tag

from .exercises import help_chapters
from .markup import element, page_number
from .pages import Chapter

TEMPLATE = Path(__file__).with_name("book.html")


@dataclass
class ContentsEntry:
    """A line of the table of contents, which also becomes a bookmark."""

    target: str
    heading: Tag
    sections: list["ContentsEntry"]


@dataclass
class Book:
    title: str
    html: str
    contents: list[ContentsEntry]


def join_chapters(chapters: list[Chapter], solutions: bool) -> Book:
    title = chapters[0].heading.get_text()
    # The first heading is the book's title, which the title page shows instead.
    for text in chapters[0].heading.find_all(string=True):
        text.extract()
    chapters[0].heading.append("Introduction")
    chapters = [*chapters, *help_chapters(chapters, solutions)]
    remove_broken_links(chapters)
    for number, chapter in enumerate(chapters):
        chapter.body["style"] = f"page: chapter{number}"
    cover = chapters[0].body.img
    has_solutions = any(chapter.id == "solutions" for chapter in chapters)
    html = Template(TEMPLATE.read_text("utf-8")).substitute(
        title=escape(title),
        cover=cover or "",
        edition="With solutions to the exercises" if has_solutions else "",
        page_footers="\n".join(page_footer(*pair) for pair in enumerate(chapters)),
        contents=table_of_contents(chapters),
        chapters="\n".join(chapter.body.decode() for chapter in chapters),
    )
    return Book(title, html, [contents_entry(chapter) for chapter in chapters])


def remove_broken_links(chapters: list[Chapter]) -> None:
    """Turn a link into plain text if its target, such as a solution, is not in the PDF."""
    targets = {f"#{chapter.id}" for chapter in chapters}
    targets |= {f"#{tag['id']}" for chapter in chapters for tag in chapter.body.find_all(id=True)}
    for chapter in chapters:
        for link in chapter.body.find_all("a", href=True):
            if str(link["href"]).startswith("#") and link["href"] not in targets:
                link.unwrap()


def page_footer(number: int, chapter: Chapter) -> str:
    """Return the CSS rule that prints a chapter's title at the bottom of its pages."""
    title = json.dumps(chapter.heading.get_text(), ensure_ascii=False)
    return f"@page chapter{number} {{ @bottom-left {{ content: {title}; }} }}"


def contents_entry(chapter: Chapter) -> ContentsEntry:
    sections = [ContentsEntry(str(h["id"]), h, []) for h in chapter.body.find_all("h2", id=True)]
    return ContentsEntry(chapter.id, chapter.heading, sections)


def table_of_contents(chapters: list[Chapter]) -> str:
    def line(item: ContentsEntry) -> str:
        link = element(f"<a>{item.heading.decode_contents()}</a>")
        link["href"] = f"#{item.target}"
        for label in link.find_all(id=True):
            del label["id"]
        return f"<p>{link}{page_number(item.target)}</p>"

    lines = []
    for part, members in groupby(chapters, lambda chapter: chapter.part):
        lines += [f"<h2>{escape(part)}</h2>"] if part else []
        for item in map(contents_entry, members):
            lines.append(f"<div>{''.join(map(line, [item, *item.sections]))}</div>")
    return "\n".join(lines)
