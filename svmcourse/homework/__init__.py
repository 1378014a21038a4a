"""Assignments in nbgrader's format: set them, collect the hand-ins, mark them and report."""
