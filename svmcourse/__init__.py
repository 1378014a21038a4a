"""Build the site, the notebooks, the homework and the PDF. Students do not need to read this."""
