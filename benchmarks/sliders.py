"""Time a slider's input to the next frame: python -m benchmarks.sliders

The baseline is the usual way to make such a figure, with ipywidgets, scikit-learn and Matplotlib.
"""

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

from .harness import jupyterlab, launch, run_all_cells, static_host

SLIDERS = {c.name: c for c in LABS["kernels"].controls if isinstance(c, Slider)}
Move = tuple[str, float]  # A move is a slider's name and its new value.

LAB_CELL = 'from svmlib import lab\nlab("kernels")'
BASELINE_CELL = """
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

# This moves one slider, and measures until the first animation frame after the picture changes.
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


# This moves C by one position at every animation frame, as a fast drag does. It returns the number
# of moves, the number of pictures, and the delay from the last move to the last picture.
TIME_FAST_DRAG = """async () => {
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
    """Jump from end to end, cross the whole range, and return to the default value."""
    stops = SLIDERS[name].stops()
    values = [stops[0], stops[-1], *stops[::every], SLIDERS[name].value]
    return [(name, value) for value in values]


# The baseline takes minutes for a high degree at large C, so the degree is swept at C = 1.
PLAN = {"Gaussian": sweep("C", 3) + sweep("sigma", 2), "Polynomial": sweep("degree", 1)}
CORNERS = {
    "Gaussian": [("C", 1e4), *2 * [("sigma", 0.05), ("sigma", 10)], ("C", 0.01), ("C", 1e4)],
    "Polynomial": [*2 * [("degree", 1), ("degree", 8)], ("offset", 2), ("C", 0.01), ("C", 1e4)],
}
# These jumps are too long for the page to have prefetched their frames.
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
            # A random pause makes the next move fall anywhere within the display's refresh period.
            page.wait_for_timeout(pauses.uniform(30, 47))
    return times


def time_in_jupyterlab(browser: Browser, code: str) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        notebook = new_notebook(cells=[new_code_cell(code)], metadata={"kernelspec": KERNEL})
        nbformat.write(notebook, Path(folder) / "bench.ipynb")
        with jupyterlab(Path(folder)) as address, browser.new_context() as context:
            page = context.new_page()
            page.set_viewport_size({"width": 1300, "height": 1500})
            page.goto(address.format("bench.ipynb"))
            run_all_cells(page)
            page.wait_for_selector("[data-frame], .widget-interact img")
            return time_moves(page, PLAN)


def time_in_book(browser: Browser, address: str, plan: dict[str, list[Move]]) -> list[float]:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        lab = page.locator("[data-state=live]:is([data-lab=kernels], [data-lab=playground])")
        lab.scroll_into_view_if_needed(timeout=60_000)
        if (size := lab.locator("input[name=size]")).count():
            size.fill(size.get_attribute("max") or "")
        return time_moves(page, plan)


def time_fast_drag(browser: Browser, address: str) -> str:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        page.locator("[data-state=live][data-lab=kernels]").scroll_into_view_if_needed()
        page.wait_for_timeout(1500)
        moves, pictures, lag = page.evaluate(TIME_FAST_DRAG)
    return f"{moves} moves at 60 Hz gave {pictures} pictures, the last {lag:.0f} ms after its move."


def main() -> None:
    site = build_site()
    with sync_playwright() as playwright, static_host(site) as host:
        browser = launch(playwright) or sys.exit("This needs Chromium or Chrome.")
        chapter, front = "chapters/06-kernels.html", f"{host}chapters/index.html"
        coarse_cell, fine_cell = (BASELINE_CELL.replace("NODES", n) for n in ("100", "220"))
        results = {
            "The usual way, 100 × 100 grid": time_in_jupyterlab(browser, coarse_cell),
            "The usual way, 220 × 220 grid": time_in_jupyterlab(browser, fine_cell),
            "Lab in JupyterLab": time_in_jupyterlab(browser, LAB_CELL),
            "Lab in the book, served": time_in_book(browser, host + chapter, PLAN),
            "… from disk": time_in_book(browser, f"{site.as_uri()}/{chapter}", PLAN),
            "… long jumps only": time_in_book(browser, host + chapter, JUMPS),
            "… jumps between corners": time_in_book(browser, host + chapter, CORNERS),
            "Playground, 300 points": time_in_book(browser, front, PLAN),
            "… moving a point": time_in_book(browser, front, DRAG),
        }
        print(time_fast_drag(browser, host + chapter))
    coarse, fine = (statistics.median(times) for times in list(results.values())[:2])
    print("| | Median, ms | Slowest, ms | Speed over 100 × 100 | Over 220 × 220 |")
    print("|---" * 5 + "|")
    for name, times in results.items():
        median = statistics.median(times)
        ratios = f"{coarse / median:.1f} | {fine / median:.1f}"
        print(f"| {name} | {median:.0f} | {max(times):.0f} | {ratios} |")


if __name__ == "__main__":
    main()
