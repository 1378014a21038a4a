"""The labs and checks of chapter 4, “The soft margin”."""
