"""The checks of chapter 4: the soft margin."""

from . import soft_code as soft_code  # defining a check registers it
