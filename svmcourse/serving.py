"""Serve the built site to this computer only."""

import os
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from .project import CourseError

DEFAULT_PORT = 8000


class Handler(SimpleHTTPRequestHandler):
    # Windows takes MIME types from its registry, where .js is sometimes text/plain.
    extensions_map = {".js": "text/javascript", ".css": "text/css"}  # noqa: RUF012
    protocol_version = "HTTP/1.1"  # This lets one connection serve many files.
    disable_nagle_algorithm = True

    def copyfile(self, source: Any, outputfile: Any) -> None:
        self.connection.sendfile(source)  # The operating system does the copying, where it can.

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # A rebuilt page must show at once.
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, since a line for each request would hide the book's address."""


class Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # On Windows, this option would accept a busy port.
    request_queue_size = 64  # A page asks for dozens of files at once.

    def handle_error(self, request: Any, client_address: Any) -> None:
        """Report nothing, since browsers often close a connection during a download."""


def make_server(folder: Path, port: int | None = None) -> Server:
    """Listen on loopback. If no port is given, use the default, or else any that is free."""
    handler = partial(Handler, directory=str(folder))
    try:
        return Server(("127.0.0.1", DEFAULT_PORT if port is None else port), handler)
    except (OSError, OverflowError) as error:
        if port is not None:
            raise CourseError(
                f"Port {port} is busy or not allowed ({error}). Choose another with --port, or "
                "leave that out and a free one will be found."
            ) from None
    print(f"Port {DEFAULT_PORT} is busy, so the book will use another. To choose one, add --port.")
    return Server(("127.0.0.1", 0), handler)
