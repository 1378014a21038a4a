"""Write every page again if a number or a lab that other pages may cite has changed.

Without this, Sphinx writes only the edited page, and the other pages keep the old numbers.
"""

import hashlib
import json
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from .demos import find_labs


def pages_to_write(app: Sphinx, env: BuildEnvironment) -> set[str]:
    """Return every page if the numbers or labs differ from the last successful build's."""
    cited = json.dumps([env.toc_fignumbers, env.toc_secnumbers, find_labs(app)], sort_keys=True)
    version = hashlib.sha256(cited.encode()).hexdigest()
    stamp = Path(app.doctreedir, f"cited-by-{app.builder.name}.txt")
    if stamp.exists() and stamp.read_text(encoding="ascii") == version:
        return set()

    def write_stamp(app: Sphinx, error: Exception | None) -> None:
        if error is None:
            stamp.write_text(version, encoding="ascii")

    stamp.unlink(missing_ok=True)
    app.connect("build-finished", write_stamp)
    return env.found_docs


def setup(app: Sphinx) -> None:
    # With this priority, it runs after Sphinx has numbered the sections, figures and equations.
    app.connect("env-get-updated", pages_to_write, priority=900)
