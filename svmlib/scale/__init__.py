"""What lets the one solver take large problems quickly. It holds no step of SMO of its own.

Start with solver.py, which joins the other files to the one path in maths/fit.py.
"""
