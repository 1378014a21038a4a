"""svm-course assign."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from answering import CHAPTERS, exercises_of
from classroom import contents, graded

from svmcourse.cli import main
from svmcourse.exercises.reading import SOLUTION_BLOCK

ALL = [name[:2].lstrip("0") for name in CHAPTERS]


@pytest.fixture(scope="module")
def everything(notebooks, tmp_path_factory):
    folder = tmp_path_factory.mktemp("everything")
    main(["assign", *ALL, "--out", str(folder), "--seed", "55443322"])
    return folder


def test_the_teachers_edition_scores_all_and_the_students_nothing(everything, tmp_path):
    for edition in ("teacher", "student"):
        shutil.copytree(everything / edition, tmp_path / "in" / f"a {edition}")
    rows = graded(tmp_path / "in", everything, tmp_path / "grades.csv")
    assert rows["a teacher"]["total"] == rows["a teacher"]["max"] == rows["a student"]["max"]
    assert rows["a student"]["total"] == "0"
    assert rows["a teacher"]["notes"] == rows["a student"]["notes"] == ""
    assert len(rows["a student"]) == 4 + sum(len(exercises_of(name)) for name in CHAPTERS)


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_students_get_no_solution_hidden_test_seed_or_raw_markup(everything, chapter):
    book = nbformat.read(everything / "student" / f"homework-{chapter}.ipynb", 4)
    nbformat.validate(book)
    text = "\n".join(cell.source for cell in book.cells)
    assert "55443322" not in nbformat.writes(book)
    assert not re.search(r"HIDDEN|SOLUTION|\bmark\(|<<|:::|\{[\w:]+\}`|\]\([\w.-]*#", text)
    for exercise in exercises_of(chapter):
        assert exercise.solution[:60] not in text
        assert not any(found[2] in text for found in SOLUTION_BLOCK.finditer(exercise.code))


def test_a_students_notebook_runs_and_says_nothing_of_marks(blank, perfect):
    def printed(answers):
        theirs = {cell.id: cell.source for cell in nbformat.read(answers, 4).cells}
        cells = [cell for cell in nbformat.read(blank, 4).cells if cell.cell_type == "code"]
        program = "\n".join(theirs[c.id] if c.id.endswith("answer") else c.source for c in cells)
        command = [sys.executable, "-X", "utf8", "-"]
        done = subprocess.run(command, input=program.encode(), capture_output=True, check=True)
        return done.stdout.decode().splitlines()

    assert printed(blank) == 4 * ["Not answered yet."]
    assert printed(perfect) == 4 * ["Ready to hand in. It will be marked then."]


def test_a_seed_always_gives_the_same_homework_and_no_seed_a_new_one(notebooks, tmp_path):
    for name, seed in {"a": ["--seed=1"], "b": ["--seed=1"], "c": [], "d": []}.items():
        main(["assign", "4", "--out", str(tmp_path / name), *seed])
    a, b, c, d = (contents(tmp_path / name / "student") for name in "abcd")
    assert a == b != c != d


def test_one_seeds_answers_do_poorly_on_anothers_homework(notebooks, tmp_path):
    for seed in "12":
        main(["assign", "5.1", "5.4", "5.5", "--out", str(tmp_path / seed), "--seed", seed])
    shutil.copytree(tmp_path / "1" / "teacher", tmp_path / "in" / "old")
    row = graded(tmp_path / "in", tmp_path / "2", tmp_path / "grades.csv")["old"]
    assert float(row["total"]) < float(row["max"]) / 2
    assert "another assignment" in row["notes"]


def test_an_assignment_is_never_overwritten(week):
    before = contents(week)
    with pytest.raises(SystemExit, match="Name a new folder"):
        main(["assign", "4", "--out", str(week)])
    assert contents(week) == before


@pytest.mark.parametrize(
    ("what", "cause"),
    [("99", "no chapter 99"), ("4.99", r"exercises 4\.1 to"), ("smo", "neither a chapter")],
)
def test_what_does_not_exist_is_named(tmp_path, what, cause):
    with pytest.raises(SystemExit, match=cause):
        main(["assign", what, "--out", str(tmp_path / "week")])
    assert not (tmp_path / "week").exists()


def test_an_assignment_of_format_1_is_still_graded_whole(tmp_path):
    """stored/ is what a teacher and a student may be holding. Never change it."""
    stored = Path(__file__).with_name("stored")
    shutil.copytree(stored / "teacher", tmp_path / "in" / "teacher's copy")
    shutil.copy(stored / "Ada.ipynb", tmp_path / "in")
    rows = graded(tmp_path / "in", stored, tmp_path / "grades.csv")
    assert list(rows["teacher's copy"].values())[1:] == ["1", "1", "2", "by hand", "4", "4", ""]
    assert list(rows["Ada"].values())[1:7] == ["0.67", "1", "2", "by hand", "3.67", "4"]
