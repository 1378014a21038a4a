"""Run the chapters in parallel. Sphinx supports this, but Jupyter Book does not turn it on."""

import os

from jupyter_cache import get_cache
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.parallel import make_chunks


def read_in_parallel(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """Turn on parallel reading, and reorder the pages so that the processes get similar work."""
    app.parallel = min(4, os.cpu_count() or 1)
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # The kernels already use every core.
    # This extension does not declare that it is safe, but it acts only after all pages are read.
    app.extensions["sphinx_multitoc_numbering"].parallel_read_safe = True
    # Create the cache's database now, or every process would try to create it at the same time.
    get_cache(app.config.nb_execution_cache_path).db.dispose()

    # Sphinx gives each process a chunk of neighbouring pages. The numbered chapters are the slow
    # pages and sort first, so assign the sorted pages to the chunks in round-robin order.
    chunks = make_chunks(pages, app.parallel)
    position_in_chunk = [position for chunk in chunks for position in range(len(chunk))]
    round_robin = sorted(range(len(pages)), key=position_in_chunk.__getitem__)
    for index, page in zip(round_robin, sorted(pages), strict=True):
        pages[index] = page


def setup(app: Sphinx) -> None:
    app.connect("env-before-read-docs", read_in_parallel)
    # Writing the pages in parallel saves little time.
    app.connect("env-updated", lambda app, env: setattr(app, "parallel", 1))
