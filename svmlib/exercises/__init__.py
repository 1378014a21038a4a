"""The checks behind the book's exercises. The page, the notebooks and the grader all call these."""

from .answers import my_answers
from .checking import check, check_form, mark

__all__ = ["check", "check_form", "mark", "my_answers"]
