"""The checks of chapter 5."""

from . import smo_code  # noqa: F401
