"""Put the chapters together as one HTML document, behind a title page and the contents."""

import json
from dataclasses import dataclass
from html import escape
from itertools import groupby
from pathlib import Path
from string import Template

from bs4 import Tag

from .exercises import back_matter
from .markup import element, page_number
from .pages import Chapter

TEMPLATE = Path(__file__).with_name("book.html")


@dataclass
class Entry:
    """A line of the contents, and a bookmark."""

    target: str
    heading: Tag
    sections: list["Entry"]


@dataclass
class Book:
    title: str
    html: str
    contents: list[Entry]


def compose(chapters: list[Chapter], solutions: bool) -> Book:
    title = chapters[0].heading.get_text()
    for words in chapters[0].heading.find_all(string=True):  # they go to the title page instead
        words.extract()
    chapters[0].heading.append("Introduction")
    chapters = [*chapters, *back_matter(chapters, solutions)]
    drop_dead_links(chapters)
    for number, chapter in enumerate(chapters):
        chapter.body["style"] = f"page: chapter{number}"
    cover = chapters[0].body.img
    has_solutions = any(chapter.id == "solutions" for chapter in chapters)
    html = Template(TEMPLATE.read_text("utf-8")).substitute(
        title=escape(title),
        cover=cover or "",
        edition="With solutions to the exercises" if has_solutions else "",
        running_feet="\n".join(running_foot(*pair) for pair in enumerate(chapters)),
        contents=contents(chapters),
        chapters="\n".join(chapter.body.decode() for chapter in chapters),
    )
    return Book(title, html, [entry(chapter) for chapter in chapters])


def drop_dead_links(chapters: list[Chapter]) -> None:
    """Keep only the words of a link to a file of the site, or to a solution that was left out."""
    targets = {f"#{chapter.id}" for chapter in chapters}
    targets |= {f"#{tag['id']}" for chapter in chapters for tag in chapter.body.find_all(id=True)}
    for chapter in chapters:
        for link in chapter.body.find_all("a", href=True):
            if str(link["href"]).startswith("#") and link["href"] not in targets:
                link.unwrap()


def running_foot(number: int, chapter: Chapter) -> str:
    words = json.dumps(chapter.heading.get_text(), ensure_ascii=False)
    return f"@page chapter{number} {{ @bottom-left {{ content: {words}; }} }}"


def entry(chapter: Chapter) -> Entry:
    sections = [Entry(str(h["id"]), h, []) for h in chapter.body.find_all("h2", id=True)]
    return Entry(chapter.id, chapter.heading, sections)


def contents(chapters: list[Chapter]) -> str:
    def line(item: Entry) -> str:
        link = element(f"<a>{item.heading.decode_contents()}</a>")
        link["href"] = f"#{item.target}"
        for label in link.find_all(id=True):
            del label["id"]
        return f"<p>{link}{page_number(item.target)}</p>"

    lines = []
    for part, members in groupby(chapters, lambda chapter: chapter.part):
        lines += [f"<h2>{escape(part)}</h2>"] if part else []
        for item in map(entry, members):
            lines.append(f"<div>{''.join(map(line, [item, *item.sections]))}</div>")
    return "\n".join(lines)
