"""The playground, which opens the book and returns in chapter 8."""
