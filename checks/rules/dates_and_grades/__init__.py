"""What the evidence standard and the quiz specification both ask of a citation."""

from checks.rules.dates_and_grades import dates, grades
from checks.rules.dates_and_grades.dates import stale_problem

__all__ = ["dates", "grades", "stale_problem"]
