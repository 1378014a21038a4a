"""The labs and checks of chapter 1, “Which line is best?”."""
