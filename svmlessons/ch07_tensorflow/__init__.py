"""The labs and checks of chapter 7, “An SVM in TensorFlow”."""
