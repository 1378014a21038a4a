"""The labs and checks of chapter 3, “The Lagrangian, KKT and the dual”."""
