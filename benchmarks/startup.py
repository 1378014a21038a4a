"""From opening a page to a live lab, and memory over 1,000 moves: python -m benchmarks.startup"""

import gzip
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from svmcourse.building import build_site
from svmcourse.project import BUILD
from svmcourse.toolchain import toolchain

from .harness import launch, static_host
from .sliders import TIME_MOVE

RECORD_LIVE_TIME = """new MutationObserver(() => {
    if (document.querySelector("[data-state=live]")) window.liveAt ??= performance.now();
}).observe(document, {subtree: true, attributeFilter: ["data-state"]})"""


# This is Pyodide's documented way to start. It replaces the `start` of worker.js.
PLAIN_START = """
async function start(urls) {
    const { loadPyodide } = await import("./stock/pyodide.mjs");
    const pyodide = await loadPyodide();
    await pyodide.loadPackage(new URL("stock/WHEEL", location).href);
    pyodide.unpackArchive(await (await fetch("stock/sources.zip")).arrayBuffer(), "zip");
    return pyodide.pyimport("worker_api").handle_request;
}
"""


def stock_copy(site: Path, folder: Path, plain_start: bool) -> Path:
    """Copy the site, with Pyodide and NumPy as they are published."""
    copy, tools = shutil.copytree(site, folder), toolchain(BUILD)
    worker, wheel = next(copy.rglob("worker.js")), next(tools.glob("numpy-*.whl"))
    stock = shutil.copytree(tools / "node_modules/pyodide", worker.with_name("stock"))
    if plain_start:
        for source in (wheel, tools / "sources.zip"):
            shutil.copy(source, stock)
        ours = worker.read_text("utf-8").replace("function start(", "function unused(")
        worker.write_text(ours + PLAIN_START.replace("WHEEL", wheel.name), "utf-8")
    else:
        for name, source in {"stdlib.bin": stock / "python_stdlib.zip", "numpy.bin": wheel}.items():
            worker.with_name(name).write_bytes(gzip.compress(source.read_bytes(), 0))
    return copy


def time_until_live(page: Page, address: str) -> float:
    page.goto(address)
    return page.wait_for_function("window.liveAt", timeout=120_000).json_value()


def visit(browser: Browser, site: str, shared: bool) -> tuple[float, float]:
    """Return the milliseconds that a first page and then a later one take, with nothing cached."""
    with browser.new_context() as context:
        context.add_init_script(RECORD_LIVE_TIME)
        if not shared:
            context.add_init_script("delete window.SharedWorker")
        page = context.new_page()
        first = time_until_live(page, f"{site}chapters/02-margins.html")
        return first, time_until_live(page, f"{site}chapters/04-soft-margin.html")


def print_memory(browser: Browser, site: str) -> None:
    page = browser.new_page()
    page.add_init_script(RECORD_LIVE_TIME)
    time_until_live(page, f"{site}chapters/06-kernels.html")
    page.locator("[data-lab=kernels]").scroll_into_view_if_needed()
    for moves in range(1, 2001):
        page.evaluate(TIME_MOVE, ["C", "", moves % 120, 0])
        if moves % 500 == 0:
            processes = [p for p in psutil.Process().children(True) if "chrom" in p.name().lower()]
            used = sum(process.memory_full_info().uss for process in processes)
            print(f"The browser holds {used / 1e6:.0f} MB after {moves:,} moves.")


def main() -> None:
    site = build_site()
    with (
        tempfile.TemporaryDirectory() as scratch,
        static_host(stock_copy(site, Path(scratch, "stock"), plain_start=True)) as stock,
        static_host(stock_copy(site, Path(scratch, "loader"), plain_start=False)) as loader,
        static_host(site) as ours,
        sync_playwright() as playwright,
    ):
        browser = launch(playwright) or sys.exit("This needs Chromium or Chrome.")
        cases = {
            "Stock Pyodide and NumPy, served": (stock, False),
            "… started by the book's loader": (loader, False),
            "The book, served": (ours, True),
            "The book, from disk": (f"{site.as_uri()}/", True),
        }
        runs = [[visit(browser, *case) for case in cases.values()] for _ in range(9)]
        medians = [
            [statistics.median(times) for times in zip(*visits, strict=True)]
            for visits in zip(*runs, strict=True)
        ]
        print("| | First page, ms | Times faster | Later page, ms | Times faster |")
        print("|---" * 5 + "|")
        for name, times in zip(cases, medians, strict=True):
            cells = (
                f"{t:,.0f} | {base / t:.1f}" for t, base in zip(times, medians[0], strict=True)
            )
            print(f"| {name} | {' | '.join(cells)} |")
        print_memory(browser, ours)


if __name__ == "__main__":
    main()
