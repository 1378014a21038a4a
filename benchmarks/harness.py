"""A real browser, a static host and a JupyterLab, for the benchmarks and the browser tests."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

from svmcourse.cli import JUPYTERLAB_OPTIONS, jupyterlab_environment
from svmcourse.printing.chromium import launch as launch
from svmcourse.serving import make_server


@contextmanager
def static_host(folder: Path) -> Iterator[str]:
    """Serve a folder on loopback, and yield its address."""
    with make_server(folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def jupyterlab(folder: Path) -> Iterator[str]:
    """Run JupyterLab with no user's settings. Yield its address, with {} for a file's name."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        private = {f"JUPYTER_{kind}_DIR": scratch for kind in ("CONFIG", "DATA", "RUNTIME")}
        options = [
            "--no-browser",
            "--allow-root",
            *JUPYTERLAB_OPTIONS,
            "--expose-app-in-browser",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
            "--log-level=ERROR",
        ]
        command = [sys.executable, "-m", "jupyterlab", *options]
        with subprocess.Popen(
            command, cwd=folder, env=jupyterlab_environment() | private
        ) as process:
            try:
                while not (found := list(Path(scratch).glob("jpserver-*-open.html"))):
                    if process.poll() is not None:
                        raise RuntimeError("JupyterLab did not start.")
                    time.sleep(0.2)
                details = found[0].with_name(found[0].name.replace("-open.html", ".json"))
                server = json.loads(details.read_bytes())
                yield f"{server['url']}lab/tree/{{}}?reset&token={server['token']}"
            finally:
                process.terminate()


def run_all_cells(page: Page) -> None:
    """Wait for the kernel of the notebook that is open, and then run all its cells."""
    page.wait_for_function(
        """() => {
            const context = window.jupyterapp?.shell.currentWidget?.sessionContext;
            return context?.isReady && context.session?.kernel?.status === "idle";
        }""",
        timeout=90_000,
    )
    page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }")
