"""The labs and checks of chapter 6, “Kernels”."""
