"""Reading what people type, and what the notebooks' cells print."""

from fractions import Fraction
from pathlib import Path

import nbformat
import numpy as np
import pytest
from answering import exercise
from hypothesis import given
from hypothesis import strategies as st

from svmlib.exercises import answers, check, my_answers
from svmlib.exercises.arithmetic import read_numbers
from svmlib.exercises.finding import find


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("−2/13", [-2 / 13]),
        ("2√2", [8**0.5]),
        ("1½", [1.5]),
        ("3²", [9]),
        ("10⁻²", [0.01]),
        ("2^-1", [0.5]),
        ("EXP(-1)", [np.exp(-1)]),
        ("1 - 2", [-1]),
        ("[ 1. -2.  3.]", [1, -2, 3]),
        ("（１，２）", [1, 2]),
        ("(1, 0, 1)/4", [0.25, 0, 0.25]),
        ([Fraction(1, 4), "1/2", 0], [0.25, 0.5, 0]),
        (np.array([[1], [2]]), [1, 2]),
    ],
)
def test_numbers_as_people_write_them(typed, numbers):
    assert read_numbers(typed) == pytest.approx(numbers)


@pytest.mark.parametrize(
    "typed", ["x", "__import__('os')", "0/0", "(" * 500, "1j", 1j, {}, [1, [2]]]
)
def test_anything_else_is_refused_with_advice(typed):
    with pytest.raises(ValueError, match="Write them as in"):
        read_numbers(typed)


@given(st.text("0123456789.,+-*/^()[]e √²½%", max_size=14) | st.text(max_size=6))
def test_no_text_upsets_a_check(text):
    for name in ("smo-limits", "smo-twins", "duality-many", "best-line-eye"):
        found = find(name)
        assert 0 <= found.judge(dict.fromkeys(found.asks, text), found.book).share <= 1


@given(st.lists(st.fractions(-99, 99, max_denominator=99), min_size=1, max_size=4))
def test_fractions_are_read_exactly(values):
    assert read_numbers(", ".join(map(str, values))).tolist() == [float(v) for v in values]


def test_an_unknown_exercise_is_named():
    with pytest.raises(ValueError, match="No exercise called 'smo-nothing'"):
        check("smo-nothing", x=1)


def test_a_notebooks_cell_checks_itself_and_the_project_finds_it(
    notebooks, tmp_path, monkeypatch, capsys
):
    book = nbformat.read(notebooks / "05-smo.ipynb", 4)
    (cell,) = [cell for cell in book.cells if cell.metadata.get("svm_answer") == "smo-step"]
    exec(cell.source, {})
    assert capsys.readouterr().out == "Not answered yet.\n"
    cell.source = cell.source.replace(exercise("smo-step").blank(), exercise("smo-step").code)
    exec(cell.source, {})
    assert capsys.readouterr().out.startswith("✓ Right")

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(answers, "passed", {})
    nbformat.write(book, "05-smo.ipynb")
    Path("broken.ipynb").write_bytes(b"[")
    my_answers()
    assert capsys.readouterr().out.startswith("Yours: pair_step\n")


def test_no_check_that_readers_may_have_answered_has_changed_its_names():
    """Add lines to stored_checks.txt, and never change one."""
    for line in Path(__file__).with_name("stored_checks.txt").read_text("utf-8").splitlines():
        name, *rest = line.split(" | ")
        found = find(name)
        right = found.key(found.book).get("choice", "-")
        assert [" ".join(found.asks), " ".join(found.book) or "-", right] == rest, name
