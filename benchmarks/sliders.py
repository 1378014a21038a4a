"""From a slider's input to the next frame, beside the usual way: python -m benchmarks.sliders"""

import math
import random
import statistics
import sys
import tempfile
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import Browser, Page, sync_playwright

from svmcourse.building import build_site
from svmcourse.notebooks.export import KERNEL
from svmlib.labs import LABS
from svmlib.labs.controls import Slider

from .harness import jupyterlab, launch, run_notebook, static_host

SLIDERS = {c.name: c for c in LABS["kernels"].controls if isinstance(c, Slider)}
Move = tuple[str, float]  # a slider's name and its new value

OURS = 'from svmlib import lab\nlab("kernels")'
USUAL = """
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import FloatLogSlider, IntSlider, interact
from sklearn.svm import SVC
from svmlib.data import moons

X, y = moons()
xx, yy = np.meshgrid(np.linspace(-2.2, 2.2, NODES), np.linspace(-2.2, 2.2, NODES))

@interact(
    kernel=["Gaussian", "Polynomial"],
    C=FloatLogSlider(1, min=-2, max=4, step=0.05),
    sigma=FloatLogSlider(0.5, min=-1.3, max=1, step=0.05, description="σ"),
    degree=IntSlider(3, min=1, max=8, description="degree d"),
)
def draw(kernel, C, sigma, degree):
    if kernel == "Gaussian":
        svc = SVC(C=C, gamma=0.5 / sigma**2).fit(X, y)
    else:
        svc = SVC(C=C, kernel="poly", degree=degree, gamma=1, coef0=1).fit(X, y)
    f = svc.decision_function(np.c_[xx.ravel(), yy.ravel()]).reshape(xx.shape)
    plt.contourf(xx, yy, f, cmap="RdBu_r", alpha=0.4)
    plt.contour(xx, yy, f, [-1, 0, 1], colors="k")
    plt.scatter(*X.T, c=y)
    plt.title(f"{kernel} {C} {sigma} {degree}")
    plt.show()
"""

# Moves one slider. The clock stops at the first animation frame after the new picture is in place.
TIME_MOVE = """([name, label, index, position]) => new Promise((done) => {
    const lab = document.querySelector("[data-lab=kernels], [data-lab=playground]");
    const picture = () => lab?.dataset.frame
        ?? document.querySelector(".widget-interact img")?.src;
    const before = picture(), start = performance.now();
    const watch = new MutationObserver(() => {
        if (!picture() || picture() === before) return;
        watch.disconnect();
        requestAnimationFrame(() => done(performance.now() - start));
    });
    watch.observe(document.body, {subtree: true, childList: true, attributes: true});
    const input = lab?.querySelector(`input[name=${name}]`);
    if (name === "drag") {
        const key = {key: position > 0 ? "ArrowRight" : "ArrowLeft", bubbles: true};
        lab.querySelector(".svm-handles button").dispatchEvent(new KeyboardEvent("keydown", key));
    } else if (input) {
        input.value = index;
        input.dispatchEvent(new Event("input"));
    } else {
        [...document.querySelectorAll(".widget-slider")]
            .find((slider) => slider.querySelector("label").textContent === label)
            .querySelector(".noUi-target").noUiSlider.set(position);
    }
})"""


# Moves C by one stop at every animation frame, without waiting, as a quick hand does. Returns the
# numbers of moves and of pictures, and how long after the last move the last one came.
TIME_STREAM = """async () => {
    const lab = document.querySelector("[data-lab=kernels]");
    const input = lab.querySelector("input[name=C]"), painted = [];
    new MutationObserver(() => painted.push(performance.now()))
        .observe(lab, {attributeFilter: ["data-frame"]});
    for (input.value = 0; +input.value < +input.max; ) {
        await new Promise(requestAnimationFrame);
        input.stepUp();
        input.dispatchEvent(new Event("input"));
    }
    const end = performance.now();
    await new Promise((done) => setTimeout(done, 1000));
    return [+input.max, painted.length, painted.at(-1) - end];
}"""


def sweep(name: str, every: int) -> list[Move]:
    """Jump from end to end, cross the whole range, and go home."""
    stops = SLIDERS[name].stops()
    values = [stops[0], stops[-1], *stops[::every], SLIDERS[name].value]
    return [(name, value) for value in values]


# The usual way takes minutes over a high degree at large C, so the degree is swept at C = 1.
PLAN = {"Gaussian": sweep("C", 3) + sweep("sigma", 2), "Polynomial": sweep("degree", 1)}
CORNERS = {
    "Gaussian": [("C", 1e4), *2 * [("sigma", 0.05), ("sigma", 10)], ("C", 0.01), ("C", 1e4)],
    "Polynomial": [*2 * [("degree", 1), ("degree", 8)], ("offset", 2), ("C", 0.01), ("C", 1e4)],
}
# Strides too long for the page to have fitted ahead.
JUMPS = {"Gaussian": [("C", SLIDERS["C"].stops()[k * 47 % 121]) for k in range(60)]}
DRAG = {"Gaussian": 30 * [("drag", 1.0)] + 30 * [("drag", -1.0)]}


def time_moves(page: Page, plan: dict[str, list[Move]]) -> list[float]:
    """Return the milliseconds that each move of a plan takes."""
    times, pauses = [], random.Random(0)
    for kernel, moves in plan.items():
        page.get_by_label("kernel", exact=True).select_option(kernel)
        page.wait_for_timeout(1500)
        for name, value in moves:
            move = [name, "", 0, value]
            if slider := SLIDERS.get(name):
                position = math.log10(value) if slider.log else value
                move = [name, slider.label, slider.stops().index(value), position]
            times.append(page.evaluate(TIME_MOVE, move))
            page.wait_for_timeout(pauses.uniform(30, 47))  # anywhere within the display's frame
    return times


def in_jupyterlab(browser: Browser, code: str) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        notebook = new_notebook(cells=[new_code_cell(code)], metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, Path(folder) / "bench.ipynb")
        with jupyterlab(Path(folder)) as address, browser.new_context() as context:
            page = context.new_page()
            page.set_viewport_size({"width": 1300, "height": 1500})
            run_notebook(page, address.format("bench.ipynb"))
            page.wait_for_selector("[data-frame], .widget-interact img")
            return time_moves(page, PLAN)


def in_the_book(browser: Browser, address: str, plan: dict[str, list[Move]]) -> list[float]:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        lab = page.locator("[data-state=live]:is([data-lab=kernels], [data-lab=playground])")
        lab.scroll_into_view_if_needed(timeout=60_000)
        if (size := lab.locator("input[name=size]")).count():
            size.fill(size.get_attribute("max") or "")
        return time_moves(page, plan)


def in_one_stroke(browser: Browser, address: str) -> str:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        page.locator("[data-state=live][data-lab=kernels]").scroll_into_view_if_needed()
        page.wait_for_timeout(1500)
        moves, pictures, lag = page.evaluate(TIME_STREAM)
    return f"{moves} moves at 60 Hz gave {pictures} pictures, the last {lag:.0f} ms after its move."


def main() -> None:
    site = build_site()
    with sync_playwright() as playwright, static_host(site) as host:
        browser = launch(playwright) or sys.exit("This needs Chromium or Chrome.")
        chapter, front = "chapters/06-kernels.html", f"{host}chapters/index.html"
        results = {
            "The usual way, 100 × 100 grid": in_jupyterlab(browser, USUAL.replace("NODES", "100")),
            "The usual way, 220 × 220 grid": in_jupyterlab(browser, USUAL.replace("NODES", "220")),
            "Lab in JupyterLab": in_jupyterlab(browser, OURS),
            "Lab in the book, served": in_the_book(browser, host + chapter, PLAN),
            "… from disk": in_the_book(browser, f"{site.as_uri()}/{chapter}", PLAN),
            "… long jumps only": in_the_book(browser, host + chapter, JUMPS),
            "… jumps between corners": in_the_book(browser, host + chapter, CORNERS),
            "Playground, 300 points": in_the_book(browser, front, PLAN),
            "… moving a point": in_the_book(browser, front, DRAG),
        }
        print(in_one_stroke(browser, host + chapter))
    coarse, fine = (statistics.median(times) for times in list(results.values())[:2])
    print("| | Median, ms | Slowest, ms | Speed over 100 × 100 | Over 220 × 220 |")
    print("|---" * 5 + "|")
    for name, times in results.items():
        median = statistics.median(times)
        ratios = f"{coarse / median:.1f} | {fine / median:.1f}"
        print(f"| {name} | {median:.0f} | {max(times):.0f} | {ratios} |")


if __name__ == "__main__":
    main()
