"""The labs and checks of chapter 8, “SVMs in practice”."""
