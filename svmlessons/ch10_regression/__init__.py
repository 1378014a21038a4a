"""The labs and checks of chapter 10, “Regression and novelty”."""
