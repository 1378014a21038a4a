"""The labs and checks of chapter 5, “Sequential minimal optimisation”."""
