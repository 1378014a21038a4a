"""The checks behind the book's exercises. The page, the notebooks and the grader all call these."""

from .checking import check, check_form, mark
from .own import my_answers

__all__ = ["check", "check_form", "mark", "my_answers"]
