"""Write the sheet of marks, the feedback pages, the summary, and the work to mark by hand."""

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

from ..exercises.expanding import escape_markdown
from ..notebooks.export import KERNEL
from ..notebooks.markdown import details_start
from ..project import CourseError
from .assignment import Task
from .handins import Cell, text_of
from .marking import StudentMarks

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True
)
TEMPLATES.filters["g"] = "{:g}".format


@dataclass
class Report:
    csv_path: Path
    backups: list[Path] = field(default_factory=list)  # The teacher had edited these files.

    @property
    def folder(self) -> Path:
        return self.csv_path.with_name(f"{self.csv_path.stem}-report")

    @property
    def cache(self) -> Path:
        return self.folder / ".cache"

    def paths(self) -> list[Path]:
        """Return the paths that grading writes, which must not be mistaken for hand-ins."""
        prefix = f"{self.csv_path.stem}-edited"
        earlier = [path for path in self.csv_path.parent.glob("*") if path.stem.startswith(prefix)]
        return [self.csv_path, self.folder, *earlier]

    def prepare(self) -> None:
        if self.csv_path.is_dir() or self.csv_path.suffix.lower() != ".csv":
            raise CourseError(
                f"--out must name a .csv file, as in grades.csv, not {self.csv_path}."
            )
        for folder in (self.cache, self.folder / "feedback"):
            folder.mkdir(parents=True, exist_ok=True)

    def save(self, path: Path, text: str, encoding: str = "utf-8") -> None:
        """Write a file. If the old one was edited, rename it first, since it may hold marks."""
        data = text.encode(encoding, "replace")
        if path.exists() and not self.marker_file(path.read_bytes()).exists():
            names = (path.with_stem(f"{path.stem}-edited-{k}") for k in itertools.count(1))
            self.backups.append(path.rename(next(name for name in names if not name.exists())))
        self.marker_file(data).touch()
        path.write_bytes(data)

    def marker_file(self, data: bytes) -> Path:
        """Return the empty file whose existence shows that grading wrote exactly this data."""
        return self.cache / f"{hashlib.sha256(data).hexdigest()[:32]}.written"

    def write(self, results: list[StudentMarks], tasks: list[Task]) -> None:
        max_points = sum(task.points for task in tasks if not task.by_hand)
        pages = file_names([result.student for result in results])
        # Remove the unedited pages of earlier runs, since some students may have left the class.
        for old in (self.folder / "feedback").iterdir():
            if old.is_file() and self.marker_file(old.read_bytes()).exists():
                old.unlink()
        for result, name in zip(results, pages, strict=True):
            page = TEMPLATES.get_template("feedback.html").render(
                result=result, tasks=tasks, max_points=max_points
            )
            self.save(self.folder / "feedback" / name, page)
        rows = [task_summary(task, results) for task in tasks]
        links = list(zip(results, pages, strict=True))
        summary = TEMPLATES.get_template("summary.html").render(
            rows=rows, students=links, max_points=max_points
        )
        self.save(self.folder / "summary.html", summary)
        if by_hand := [task for task in tasks if task.by_hand]:
            notebook = by_hand_notebook(by_hand, results)
            self.save(self.folder / "by-hand.ipynb", nbformat.writes(notebook))
        # Excel reads the file as UTF-8 only if it begins with a byte order mark.
        self.save(self.csv_path, marks_csv(results, tasks, max_points), "utf-8-sig")


def escape_formula(value: str) -> str:
    """Escape text that a spreadsheet would otherwise read as a formula."""
    return f"'{value}" if re.match(r"[\t\r\n]|\s*[=+\-@＝＋－＠]", value) else value


def marks_csv(results: list[StudentMarks], tasks: list[Task], max_points: int) -> str:
    text = io.StringIO()
    rows = csv.writer(text)
    # A heading includes the title, since a spreadsheet would show "4.10" alone as 4.1.
    rows.writerow(["student", *(f"{t.number} {t.title}" for t in tasks), "total", "max", "notes"])
    for result in results:
        marks = [
            f"{mark.score:g}" if mark.score is not None else "by hand" if mark.work else "no answer"
            for mark in (result.marks[task.name] for task in tasks)
        ]
        notes = escape_formula("; ".join(result.notes))
        rows.writerow(
            [escape_formula(result.student), *marks, f"{result.total:g}", max_points, notes]
        )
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


def task_summary(task: Task, results: list[StudentMarks]) -> dict[str, Any]:
    """Summarise how the class did on one exercise, and what it most often got wrong."""
    marks = [result.marks[task.name] for result in results]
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
    """Return the reasons in feedback: a line for each wrong number, or a function's last line."""
    lines = feedback.splitlines()
    if "✗ Given" in lines:
        return lines[-1:]
    return [line.removeprefix("✗ ") for line in lines if not line.startswith("✓")]


def by_hand_notebook(tasks: list[Task], results: list[StudentMarks]) -> NotebookNode:
    """Collect the answers to mark by hand in a notebook, which can show formulas and pictures."""
    cells = [new_markdown_cell("# To mark by hand\n\nNone of these counts towards `total`.")]
    for task in tasks:
        model = f"{details_start('Model solution')}\n\n{task.cells['answer'].source}\n\n</details>"
        cells += map(new_markdown_cell, (task.cells["question"].source, model))
        for result in results:
            if work := result.marks[task.name].work:
                heading = f"### {task.number}, by {escape_markdown(result.student)}"
                cells += [new_markdown_cell(heading), *map(as_markdown, work)]
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def as_markdown(cell: Cell) -> NotebookNode:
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
    except (AttributeError, TypeError):  # The stored outputs are malformed.
        return new_markdown_cell(re.sub("(?m)^", "    ", cell.source))
    return new_markdown_cell(text, attachments=attachments)
