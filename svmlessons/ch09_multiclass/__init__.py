"""The labs and checks of chapter 9, “More than two classes”."""
