"""svm-course build --without-solutions, on a copy of the project."""

import gzip
import json
import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from answering import exercises_of
from bs4 import BeautifulSoup

from svmcourse.exercises.reading import TO_BE_WRITTEN
from svmcourse.project import BUILD, ROOT

WITHHELD = ("04-soft-margin", "07-tensorflow")


def course(folder, *arguments):
    command = [sys.executable, "-m", "svmcourse", *arguments]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True)
    return done.stdout.decode()


@pytest.fixture(scope="module")
def copy(site, tmp_path_factory):
    """It starts with a full site and every chapter's outputs, as a teacher's does."""
    folder = tmp_path_factory.mktemp("course")
    for name in ("chapters", "svmlib", "svmcourse", "_build/html", "_build/.jupyter_cache"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copytree(BUILD / "toolchain", folder / "_build/toolchain", symlinks=True)
    for name in ("_config.yml", "_toc.yml", "requirements.txt"):
        shutil.copy(ROOT / name, folder)
    course(folder, "build", "--without-solutions", "4", "7")
    return folder


def everything_in(*folders):
    """All the text that a student could get at, less its markup and line breaks."""
    texts = []
    for path in (path for folder in folders for path in folder.rglob("*.*")):
        if path.suffix == ".html":
            texts.append(BeautifulSoup(path.read_bytes(), "html.parser").get_text())
        elif path.suffix == ".ipynb":
            texts += [cell.source for cell in nbformat.read(path, 4).cells]
        elif path.suffix in (".md", ".txt", ".json"):
            texts.append(path.read_text("utf-8"))
        elif path.name == "svmlib.bin":
            texts.append(gzip.decompress(path.read_bytes()).decode(errors="ignore"))
    return " ".join(" ".join(texts).split())


def telltales(chapter):
    """From each solution, its longest run of plain words, and the code that it asks for."""
    for exercise in exercises_of(chapter):
        prose = " ".join(re.sub(r"(?s)```.*?```|\$[^$]*\$", "|", exercise.solution).split())
        yield max(re.findall(r"[A-Za-z ,]+", prose), key=len).strip()
        yield from (" ".join(found[2].split()) for found in TO_BE_WRITTEN.finditer(exercise.code))


def test_no_file_holds_those_solutions_and_the_others_stay(site, copy):
    full, cut = everything_in(site), everything_in(copy / "_build/html", copy / "_build/notebooks")
    secrets = [words for chapter in WITHHELD for words in telltales(chapter)]
    assert [words for words in secrets if words not in full] == []
    assert [words for words in secrets if words in cut] == []
    assert all(words in cut for words in telltales("05-smo"))


def test_search_finds_no_word_that_only_a_solution_has(site, copy):
    def words_of(folder):
        index = json.loads((folder / "searchindex.js").read_text("utf-8").partition("(")[2][:-1])
        page = index["docnames"].index(f"chapters/{WITHHELD[0]}")
        return {w for w, at in index["terms"].items() if page in (at if type(at) is list else [at])}

    page = copy / "_build/html/chapters" / f"{WITHHELD[0]}.html"
    shown = BeautifulSoup(page.read_bytes(), "html.parser").article.get_text().lower()
    kept = words_of(copy / "_build/html")
    assert len(words_of(site) - kept) > 20
    # The index holds stems, so compare all but their last letters.
    assert [word for word in kept if word.isalpha() and word[:-2].lower() not in shown] == []


def test_no_picture_is_left_over(copy):
    pages = "".join(path.read_text("utf-8") for path in copy.glob("_build/html/chapters/*.html"))
    assert all(path.name in pages for path in copy.glob("_build/html/_images/*"))


def test_notebooks_keep_their_questions_and_their_stored_outputs(copy, notebooks):
    ours, full = (
        nbformat.read(folder / f"{WITHHELD[0]}.ipynb", 4)
        for folder in (copy / "_build/notebooks", notebooks)
    )
    code = [
        [cell.source for cell in book.cells if cell.cell_type == "code"] for book in (ours, full)
    ]
    assert code[0] == code[1]
    assert sum(bool(cell.get("outputs")) for cell in ours.cells) > 10
    assert "Solution to" not in nbformat.writes(ours) and "Hint" in nbformat.writes(ours)


def test_the_choice_outlasts_the_command_but_the_teacher_still_gets_answers(copy):
    assert "no solutions for chapters 4, 7" in course(copy, "build")
    course(copy, "assign", "4", "--out", "week")
    assert all(
        words in everything_in(copy / "week/teacher") for words in list(telltales(WITHHELD[0]))[-2:]
    )
