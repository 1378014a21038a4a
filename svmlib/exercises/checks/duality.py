"""The checks of chapter 3: the Lagrangian, KKT and the dual."""

from . import duality_code as duality_code  # defining a check registers it
