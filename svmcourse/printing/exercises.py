"""Move hints and solutions to the back of the book, since paper cannot fold them away."""

from bs4.element import NavigableString, Tag

from .markup import element, page_number
from .pages import Chapter


def back_matter(chapters: list[Chapter], solutions: bool) -> list[Chapter]:
    """Take the hints and solutions out of the chapters, and make chapters of them."""
    backs = {
        kind: element(f'<article id="{kind}s"><h1>{kind.title()}s</h1></article>')
        for kind in (("hint", "solution") if solutions else ("hint",))
    }
    for chapter in chapters:
        title = chapter.heading.get_text()
        sections = {
            kind: element('<section><h2 id="{}">{}</h2></section>', f"{kind}s.{chapter.id}", title)
            for kind in backs
        }
        for exercise in chapter.body.find_all("div", class_="exercise"):
            move_help(exercise, sections)
        for solution in chapter.body.find_all("div", class_="solution"):
            solution.extract()
        for kind, section in sections.items():
            if section.div:
                backs[kind].append(section)
    return [Chapter("Help with the exercises", back) for back in backs.values() if back.section]


def move_help(exercise: Tag, sections: dict[str, Tag]) -> None:
    """Move one exercise's help to these sections, and leave page numbers that lead both ways."""
    title = exercise.find_all(class_="admonition-title", limit=1)[0]
    drop_brackets(title)
    after = exercise.find_next_sibling("div")
    found = {
        "hint": exercise.select(".svm-hint"),
        "solution": [after] if after and "solution" in after.get_attribute_list("class") else [],
    }
    pointers = element('<p class="pointers"></p>')
    for kind, section in sections.items():
        if not found[kind]:
            continue
        name = f"{kind}.{exercise['id']}"
        entry = element('<div class="help" id="{}"></div>', name)
        heading = element(f'<p class="admonition-title">{title.decode_contents()}</p>')
        heading.insert(0, page_number(str(exercise["id"]), "page"))
        entry.append(heading)
        for box in found[kind]:
            box.find_all(class_="admonition-title", limit=1)[0].extract()
            box.attrs.pop("class")
            entry.append(box)
        section.append(entry)
        pointers.append(page_number(name, f"{kind.title()} on page"))
    if pointers.contents:
        exercise.append(pointers)


def drop_brackets(title: Tag) -> None:
    """Turn "Exercise 1.1 (Its name)" into "Exercise 1.1 Its name"."""
    texts = [child for child in title.children if isinstance(child, NavigableString)]
    if texts and texts[0].lstrip().startswith("(") and texts[-1].rstrip().endswith(")"):
        words = [str(text) for text in texts]
        words[0] = words[0].replace("(", "", 1)
        words[-1] = words[-1].rstrip().removesuffix(")")
        for text, word in zip(texts, words, strict=True):
            text.replace_with(word)
