"""Move hints and solutions to the back of the book, since a printed page cannot hide them."""

from bs4.element import NavigableString, Tag

from .markup import element, page_number
from .pages import Chapter


def help_chapters(chapters: list[Chapter], solutions: bool) -> list[Chapter]:
    """Take the hints and solutions out of the chapters, and make chapters of them."""
    articles = {
        kind: element(f'<article id="{kind}s"><h1>{kind.title()}s</h1></article>')
        for kind in (("hint", "solution") if solutions else ("hint",))
    }
    for chapter in chapters:
        title = chapter.heading.get_text()
        sections = {
            kind: element('<section><h2 id="{}">{}</h2></section>', f"{kind}s.{chapter.id}", title)
            for kind in articles
        }
        for exercise in chapter.body.find_all("div", class_="exercise"):
            move_to_back(exercise, sections)
        for solution in chapter.body.find_all("div", class_="solution"):
            solution.extract()
        for kind, section in sections.items():
            if section.div:
                articles[kind].append(section)
    return [
        Chapter("Help with the exercises", article)
        for article in articles.values()
        if article.section
    ]


def move_to_back(exercise: Tag, sections: dict[str, Tag]) -> None:
    """Move an exercise's hint and solution to these sections, with page references both ways."""
    title = exercise.find_all(class_="admonition-title", limit=1)[0]
    remove_brackets(title)
    found = {"hint": list(exercise.select(".svm-hint")), "solution": []}
    next_box = exercise.find_next_sibling("div")
    if next_box and "solution" in next_box.get_attribute_list("class"):
        found["solution"].append(next_box)
    references = element('<p class="page-references"></p>')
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
        references.append(page_number(name, f"{kind.title()} on page"))
    if references.contents:
        exercise.append(references)


def remove_brackets(title: Tag) -> None:
    """Turn "Exercise 1.1 (Its name)" into "Exercise 1.1 Its name"."""
    texts = [child for child in title.children if isinstance(child, NavigableString)]
    if texts and texts[0].lstrip().startswith("(") and texts[-1].rstrip().endswith(")"):
        words = [str(text) for text in texts]
        words[0] = words[0].replace("(", "", 1)
        words[-1] = words[-1].rstrip().removesuffix(")")
        for text, word in zip(texts, words, strict=True):
            text.replace_with(word)
