"""Read the exercises from the chapters, and expand them for the pages and the notebooks."""
