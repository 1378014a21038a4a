import os
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

from svmcourse.building import build_notebooks, build_site

TESTS = Path(__file__).parent
# These folders hold the longest files. They run first, so that all processes finish together.
SLOW_FOLDERS = ("browser", "book", "homework")

matplotlib.use("Agg")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def site():
    """The built site. Building it executes every chapter."""
    return build_site()


@pytest.fixture(scope="session")
def notebooks(site):
    return build_notebooks()


@pytest.fixture
def reference_data():
    """The folder of public files that are not part of the project."""
    if "SVMLIB_REFERENCE_DATA" not in os.environ:
        pytest.skip("SVMLIB_REFERENCE_DATA is not set")
    return Path(os.environ["SVMLIB_REFERENCE_DATA"])


def pytest_addoption(parser):
    about = "leave out tests/book, tests/browser and any other test that needs the built book"
    parser.addoption("--quick", action="store_true", help=about)


def pytest_ignore_collect(collection_path, config):
    if config.getoption("quick") and collection_path in (TESTS / "book", TESTS / "browser"):
        return True
    return None  # Returning False would override pytest's own rules.


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[i for i in items if "site" in i.fixturenames])
        items[:] = [item for item in items if "site" not in item.fixturenames]
    rank = {TESTS / folder: k for k, folder in enumerate(SLOW_FOLDERS)}
    items.sort(key=lambda item: rank.get(item.path.parent, len(rank)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Fail a skipped test in CI, which installs all that tests need except the reference data."""
    report = yield
    needs_data = "reference_data" in item.fixturenames
    if report.skipped and os.environ.get("SVMLIB_NO_SKIPS") and not needs_data:
        report.outcome, report.longrepr = "failed", f"Skips are not allowed here: {report.longrepr}"
    return report
