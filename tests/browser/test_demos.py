"""The links of the teacher's guide, clicked on a screen the size of a projector's."""

import pytest
from driving import press
from playwright.sync_api import expect

from svmlib.labs import LABS
from svmlib.labs.links import read_link

PROJECTOR = {"width": 1280, "height": 720}


@pytest.fixture(scope="module")
def guide(open_page, served):
    with open_page(viewport=PROJECTOR) as page:
        page.goto(served + "teaching.html")
        yield page


@pytest.mark.parametrize("name", [name for name in LABS if name != "playground"])
def test_a_demonstration_opens_in_a_new_tab_ready_to_show(guide, name):
    link = guide.locator(f"a.svm-demo[href*='#lab-{name}:']")
    with guide.context.expect_page() as opened:
        link.click()
    with opened.value as tab:
        lab = tab.locator(f"[data-lab={name}]")
        expect(lab).to_have_attribute("data-state", "live")
        tab.wait_for_load_state()
        tab.evaluate("window.MathJax.startup.promise")  # Typesetting the formulas moves the lab.
        expect(lab.locator(".svm-plot canvas").first).to_be_in_viewport(ratio=0.9)
        expect(lab.locator(".svm-message")).not_to_contain_text("The link")

        press(lab, "Copy link")
        copied, written = lab.locator("textarea").input_value(), link.get_attribute("href")
    assert read_link(name, copied.split(":")[-1]) == read_link(name, written.split(":")[-1])
