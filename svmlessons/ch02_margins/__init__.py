"""The labs and checks of chapter 2, “Margins”."""
