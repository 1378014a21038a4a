"""What grading leaves: a sheet of marks, a page for each student, a summary, and work to mark."""

import csv
import hashlib
import io
import itertools
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from ..exercises.expanding import plain
from ..notebooks.export import KERNEL
from ..notebooks.markdown import details_start
from ..project import CourseError
from .assignment import Task
from .handins import Cell, text_of
from .marking import Sheet

PAGES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True
)
PAGES.filters["g"] = "{:g}".format


@dataclass
class Report:
    sheet: Path
    kept: list[Path] = field(default_factory=list)  # where the teacher's own edits were moved to

    @property
    def folder(self) -> Path:
        return self.sheet.with_name(f"{self.sheet.stem}-report")

    @property
    def cache(self) -> Path:
        return self.folder / ".cache"

    def paths(self) -> list[Path]:
        """What grading itself wrote, now or before, and must not take for hand-ins."""
        earlier = [
            p for p in self.sheet.parent.glob("*") if p.stem.startswith(f"{self.sheet.stem}-edited")
        ]
        return [self.sheet, self.folder, *earlier]

    def prepare(self) -> None:
        if self.sheet.is_dir() or self.sheet.suffix.lower() != ".csv":
            raise CourseError(f"--out must name a .csv file, as in grades.csv, not {self.sheet}.")
        for folder in (self.cache, self.folder / "feedback"):
            folder.mkdir(parents=True, exist_ok=True)

    def save(self, path: Path, text: str, encoding: str = "utf-8") -> None:
        """Write a file. If it is not as we left it, it may hold the teacher's marks: keep it."""
        data = text.encode(encoding, "replace")
        if path.exists() and not self.receipt(path.read_bytes()).exists():
            names = (path.with_stem(f"{path.stem}-edited-{k}") for k in itertools.count(1))
            self.kept.append(path.rename(next(name for name in names if not name.exists())))
        self.receipt(data).touch()
        path.write_bytes(data)

    def receipt(self, data: bytes) -> Path:
        return self.cache / f"{hashlib.sha256(data).hexdigest()[:32]}.written"

    def write(self, sheets: list[Sheet], tasks: list[Task]) -> None:
        most = sum(task.points for task in tasks if not task.by_hand)
        pages = file_names([sheet.student for sheet in sheets])
        for old in (self.folder / "feedback").iterdir():  # of students who are no longer there
            if old.is_file() and self.receipt(old.read_bytes()).exists():
                old.unlink()
        for sheet, name in zip(sheets, pages, strict=True):
            page = PAGES.get_template("feedback.html").render(sheet=sheet, tasks=tasks, most=most)
            self.save(self.folder / "feedback" / name, page)
        rows = [overview(task, sheets) for task in tasks]
        students = list(zip(sheets, pages, strict=True))
        summary = PAGES.get_template("summary.html").render(rows=rows, students=students, most=most)
        self.save(self.folder / "summary.html", summary)
        if by_hand := [task for task in tasks if task.by_hand]:
            self.save(self.folder / "by-hand.ipynb", nbformat.writes(to_mark(by_hand, sheets)))
        self.save(self.sheet, table(sheets, tasks, most), "utf-8-sig")  # Excel needs that mark


def as_text(value: str) -> str:
    """Keep a spreadsheet from taking text for a formula."""
    return f"'{value}" if re.match(r"[\t\r\n]|\s*[=+\-@＝＋－＠]", value) else value


def table(sheets: list[Sheet], tasks: list[Task], most: int) -> str:
    text = io.StringIO()
    rows = csv.writer(text)
    # Not "4.10" alone, which a spreadsheet would show as 4.1.
    rows.writerow(["student", *(f"{t.number} {t.title}" for t in tasks), "total", "max", "notes"])
    for sheet in sheets:
        marks = [
            f"{mark.score:g}" if mark.score is not None else "by hand" if mark.work else "no answer"
            for mark in (sheet.marks[task.name] for task in tasks)
        ]
        notes = as_text("; ".join(sheet.notes))
        rows.writerow([as_text(sheet.student), *marks, f"{sheet.total:g}", most, notes])
    return text.getvalue()


def file_names(students: list[str]) -> list[str]:
    """Return a page's name for each student: distinct, and allowed on every system."""
    taken: set[str] = set()
    names = []
    for student in students:
        stem = re.sub(r"[^\w -]", "_", student)[:60].strip()
        stem += "_" * bool(re.fullmatch(r"(?i)|con|prn|aux|nul|com\d|lpt\d", stem))
        tries = itertools.chain([stem], (f"{stem}-{k}" for k in itertools.count(2)))
        names.append(next(name for name in tries if name.casefold() not in taken))
        taken.add(names[-1].casefold())
    return [f"{name}.html" for name in names]


def overview(task: Task, sheets: list[Sheet]) -> dict[str, Any]:
    """Sum up how the class did on one exercise, and what it most often got wrong."""
    marks = [sheet.marks[task.name] for sheet in sheets]
    wrong = [mark.feedback for mark in marks if (mark.score or 0) < task.points]
    reasons = Counter(reason for text in wrong for reason in reasons_in(text))
    return {
        "task": task,
        "mean": sum(mark.score or 0 for mark in marks) / len(marks) / task.points,
        "right": len(marks) - len(wrong),
        "answered": sum(bool(mark.work) for mark in marks),
        "reasons": reasons.most_common(3),
    }


def reasons_in(feedback: str) -> list[str]:
    """A check gives a line to each wrong number. For a function, its last line says why."""
    lines = feedback.splitlines()
    if "✗ Given" in lines:
        return lines[-1:]
    return [line.removeprefix("✗ ") for line in lines if not line.startswith("✓")]


def to_mark(tasks: list[Task], sheets: list[Sheet]) -> NotebookNode:
    """Gather each proof's answers in a notebook, where their formulas and pictures show."""
    cells = [new_markdown_cell("# To mark by hand\n\nNone of these counts towards `total`.")]
    for task in tasks:
        model = f"{details_start('Model solution')}\n\n{task.cells['answer'].source}\n\n</details>"
        cells += map(new_markdown_cell, (task.cells["question"].source, model))
        for sheet in sheets:
            if work := sheet.marks[task.name].work:
                cells.append(new_markdown_cell(f"### {task.number}, by {plain(sheet.student)}"))
                cells += map(inert, work)
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def inert(cell: Cell) -> NotebookNode:
    """Copy a student's cell as Markdown, so that the teacher cannot run it by accident."""
    pictures, text = {}, cell.source
    try:
        if cell.is_code:
            outputs = cell.stored.get("outputs", [])
            printed = (o.get("text") or o.get("data", {}).get("text/plain") for o in outputs)
            text = re.sub("(?m)^", "    ", "\n\n".join([text, *map(text_of, printed)]).rstrip())
            pictures = {f"{k}.png": o.get("data", {}) for k, o in enumerate(outputs)}
            pictures = {name: data for name, data in pictures.items() if "image/png" in data}
            text += "".join(f"\n\n![What it drew](attachment:{name})" for name in pictures)
        else:
            pictures = cell.stored.get("attachments", {})
        kinds = ("image/png", "image/jpeg")
        attachments = {
            name: {kind: text_of(data[kind]) for kind in kinds if kind in data}
            for name, data in pictures.items()
        }
    except (AttributeError, TypeError):  # outputs that no notebook program would write
        return new_markdown_cell(re.sub("(?m)^", "    ", cell.source))
    return new_markdown_cell(text, attachments=attachments)
