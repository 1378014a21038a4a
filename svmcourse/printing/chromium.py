"""Find a browser that is already on this computer, so that none has to be downloaded."""

import shutil
from contextlib import suppress

from playwright.sync_api import Browser, Error, Playwright

PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge")
CHANNELS = ("chrome", "msedge")  # Playwright knows where macOS and Windows install these.


def launch(playwright: Playwright, *flags: str) -> Browser | None:
    """Start the Chromium, Chrome or Edge on this computer, if there is one that starts."""
    for path in filter(None, map(shutil.which, PROGRAMS)):
        # On Ubuntu, chromium-browser may be a script that only says how to install the browser.
        with suppress(Error):
            return playwright.chromium.launch(executable_path=path, args=flags)
    for channel in CHANNELS:
        with suppress(Error):
            return playwright.chromium.launch(channel=channel, args=flags)
    return None
