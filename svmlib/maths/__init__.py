"""The mathematics of the book, in NumPy alone.

Read it in the order of the chapters: margins, dual, certificate, smo, pairs, newton, solver,
kernels and model. Then problems, fit and training put the parts together. The other files are
helpers, to be read where they are used.
"""
