"""The exercises as the chapters write them, and as the pages and notebooks show them."""
