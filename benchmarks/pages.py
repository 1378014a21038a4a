"""Measure each page's size and loading time, and each lab's frames: python -m benchmarks.pages"""

import statistics
import sys
import time
from typing import Any

import numpy as np
from playwright.sync_api import Browser, Locator, sync_playwright
from threadpoolctl import threadpool_limits

from svmcourse.building import build_site
from svmlib import data
from svmlib.labs import LABS
from svmlib.labs.controls import Slider
from svmlib.labs.plane_lab import PlaneLab

from .harness import launch, static_host

SIZE_AND_FIRST_PAINT = """() => {
    const files = [...performance.getEntriesByType("navigation"),
        ...performance.getEntriesByType("resource")];
    return [files.reduce((sum, file) => sum + file.encodedBodySize, 0) / 1e6,
        performance.getEntriesByName("first-contentful-paint")[0].startTime];
}"""

# This moves a slider in long jumps with no pause between them, so that no frame is prefetched.
TIME_JUMPS = """async (input) => {
    const lab = input.closest("[data-lab]"), times = [];
    for (let k = 1; k <= 30; k++) {
        const to = Math.round(((k * 0.382) % 1) * input.max);
        if (to === +input.value) continue;
        const start = performance.now();
        await new Promise((done) => {
            new MutationObserver((_, watch) => (watch.disconnect(), requestAnimationFrame(done)))
                .observe(lab, {attributeFilter: ["data-frame"]});
            input.value = to;
            input.dispatchEvent(new Event("input"));
        });
        times.push(performance.now() - start);
    }
    return times;
}"""


def time_slider(lab: Locator) -> list[float]:
    """Time C or σ if the lab has one, and otherwise its first slider."""
    sliders = lab.locator("input[type=range]:visible")
    chosen = sliders.and_(lab.locator("[name=C], [name=sigma]"))
    chosen = chosen if chosen.count() else sliders
    lab.scroll_into_view_if_needed()
    return chosen.first.evaluate(TIME_JUMPS) if chosen.count() else []


def visit(browser: Browser, address: str, frames: dict[str, list[float]]) -> str:
    with browser.new_context() as context:
        page, start = context.new_page(), time.perf_counter()
        page.goto(address)
        page.wait_for_function("!document.querySelector('[data-lab]:not([data-state=live])')")
        labs, live = page.locator("[data-lab]").all(), time.perf_counter() - start
        page.evaluate("async () => { await window.MathJax?.startup.promise }")
        page.wait_for_function("performance.getEntriesByName('first-contentful-paint').length")
        megabytes, painted = page.evaluate(SIZE_AND_FIRST_PAINT)
        for lab in labs:
            frames[lab.get_attribute("data-lab") or ""] = time_slider(lab)
    return f"{megabytes:.1f} | {painted / 1000:.1f} | {f'{live:.1f}' if labs else ''}"


def sample_points(name: str, n: int) -> tuple[Any, ...]:
    X, y = data.separable(n) if name in ("margins", "support-vectors") else data.moons(n)
    shapes = {
        "regression": (X[:, 0], X[:, 1]),
        "novelty": (X,),
        "multiclass": (X, np.arange(n) % 3),
    }
    return shapes.get(name, (X, y))


def time_in_python(lab: PlaneLab, n: int) -> float:
    """Return the median milliseconds of a frame on n points of a reader's own."""
    state, times = lab.update(lab.begin(*sample_points(lab.name, n)))[0], []
    sliders = [c for c in lab.controls_for(state) if isinstance(c, Slider)]
    for k in range(15):
        event = {"set": {s.name: s.stops()[k * 47 % len(s.stops())] for s in sliders[:1]}}
        start = time.perf_counter()
        state, _ = lab.update(state, event)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def main() -> None:
    site, frames = build_site(), dict[str, list[float]]()
    print("| Page | MB | Text shows, s | Labs live, s |\n|---|---|---|---|")
    with sync_playwright() as playwright, static_host(site) as host:
        browser = launch(playwright) or sys.exit("This needs Chromium or Chrome.")
        for path in sorted(site.glob("chapters/*.html")):
            print(f"| {path.stem} | {visit(browser, f'{host}chapters/{path.name}', frames)} |")

    print("\n| Lab | In the page, median ms | Slowest | 12 points, ms | Most points | ms |")
    print("|---" * 6 + "|")
    with threadpool_limits(1):
        for name, lab in LABS.items():
            times, own = frames[name], " | | "
            page = f"{statistics.median(times):.0f} | {max(times):.0f}" if times else " | "
            if isinstance(lab, PlaneLab) and name not in ("best-line", "lift"):
                most = lab.max_points
                own = f"{time_in_python(lab, 12):.1f} | {most:,} | {time_in_python(lab, most):.0f}"
            print(f"| {name} | {page} | {own} |", flush=True)


if __name__ == "__main__":
    main()
