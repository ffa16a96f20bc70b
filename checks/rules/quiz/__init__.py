"""The quiz specification."""

from checks.rules.quiz import citations, questions

__all__ = ["citations", "questions"]
