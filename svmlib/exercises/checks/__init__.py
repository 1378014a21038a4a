"""One file of checks for each chapter, named after the first word of its exercises' names."""
