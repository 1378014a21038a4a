"""The labs, live cells and exercises of every chapter.

Each chapter is loaded once, and pytest runs all of its tests before it goes on to the next.
"""

import pytest
from answering import CHAPTERS, exercises_of
from driving import accessibility_violations, after_frame, answer, live_lab, open_lab, pixels, press
from matplotlib.image import imread
from playing import LABS_ON_PAGE, PAGE_OF
from playwright.sync_api import expect

from svmlib.labs.links import read_link

PROJECT = "06-kernels"
WITH_LIVE_CELLS = [*(name for name in CHAPTERS if name != "07-tensorflow"), "refresher"]


def in_each(names):
    """Run a test in each of these pages. The project's is first, before any answer is saved."""
    ordered = sorted(names, key=lambda name: name != PROJECT)
    return pytest.mark.parametrize("chapter", ordered, indirect=True)


@pytest.fixture(scope="module")
def page(open_page):
    with open_page(reduced_motion="reduce") as page:  # This turns smooth scrolling off.
        yield page


@pytest.fixture(scope="module")
def chapter(request, page, served):
    """The name of the chapter that the page now shows."""
    page.goto(f"{served}{request.param}.html")
    return request.param


@pytest.fixture(scope="module")
def solved():
    """The chapters whose answers the browser has saved."""
    return set()


def copy_link(lab):
    press(lab, "Copy link")
    link = lab.locator("textarea").input_value()
    press(lab, "Close")
    return link


def solve_exercises(page, chapter):
    live_lab(page)
    checked = [exercise for exercise in exercises_of(chapter) if exercise.check]
    for exercise in checked:
        answer(page, exercise.name, "✓ Right", exercise.code or None, **exercise.result)
    expect(page.locator(".svm-progress")).to_contain_text(f"{len(checked)} of {len(checked)}")


@in_each(LABS_ON_PAGE)
def test_axe_finds_nothing_serious_in_our_markup(page, chapter):
    live_lab(page)
    assert accessibility_violations(page) == []


@pytest.mark.parametrize(
    ("chapter", "name"),
    [(page, name) for name, page in PAGE_OF.items()],
    indirect=["chapter"],
    scope="module",  # Without this, pytest would not group these cases by chapter.
)
def test_keyboard_link_image_and_reset(page, chapter, name):
    lab = live_lab(page, name)
    first, home = pixels(lab), copy_link(lab)
    if lab.locator(".movable").count():
        lab.locator(".movable").first.press("Shift+ArrowUp")
    else:
        slider = lab.locator("input:visible").first
        slider.press("End" if slider.input_value() == "0" else "Home")
    link = copy_link(lab)  # The lab handles this only after the change.
    assert pixels(lab) != first
    assert link != home

    with page.expect_download() as download:
        press(lab, "Save image")
    assert download.value.suggested_filename == f"{name}.png"
    assert imread(download.value.path(), "png")[..., :3].std() > 0.03

    after_frame(lab, lambda: press(lab, "Reset"))
    assert copy_link(lab) == home

    def state(address):
        return read_link(name, address.split(":")[-1])

    after_frame(lab, lambda: page.goto(link))
    assert state(copy_link(lab)) == state(link)
    if name == "playground":  # test_demos.py opens a link to each of the others in a new tab.
        with page.context.new_page() as tab:
            assert state(copy_link(open_lab(tab, link, name))) == state(link)


@in_each(WITH_LIVE_CELLS)
def test_every_live_cell_runs_under_pyodide(page, chapter):
    cells = page.locator(".tag_live").all()
    assert cells
    for cell in cells:
        # A hidden cell's button cannot be clicked with the mouse.
        cell.locator(".svm-cell-bar button").first.dispatch_event("click")
        expect(cell).not_to_have_attribute("data-run", "running")
        result = cell.locator(".svm-result")
        assert cell.get_attribute("data-run") == "done", result.text_content()
        # It prints or draws if and only if it did so when the book was built.
        assert bool(result.locator("pre").text_content()) == bool(cell.locator(".stream").count())
        assert result.locator(".svm-plot").count() == cell.locator(".cell_output img").count()


@in_each(CHAPTERS)
def test_every_solution_passes_in_the_page(page, chapter, solved):
    solve_exercises(page, chapter)
    solved.add(chapter)


def test_the_saved_solutions_together_are_an_svm(page, served, solved):
    for name in sorted(CHAPTERS.keys() - solved):  # This is needed only if the test runs alone.
        page.goto(f"{served}{name}.html")
        solve_exercises(page, name)
    open_lab(page, f"{served}{PROJECT}.html")
    cell = page.locator(".tag_live").last
    press(cell, "Run")
    expect(cell).to_have_attribute("data-run", "done")
    printed = cell.locator(".svm-result pre").text_content()
    assert "Yours: margins" in printed and "fit" in printed and "Borrowed" not in printed
