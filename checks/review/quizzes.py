"""What is particular to a quiz's citations."""

from checks.model.citations import Citation
from checks.model.quiz import QuizCitation, Slot
from checks.model.review import Concern
from checks.text.wording import shorten

_MOST_OPTIONS = 20
_LONGEST_OPTION = 300
_PURPOSES = {
    Slot.QUESTION: "the facts that the question takes for granted",
    Slot.CORRECT_ANSWER: "that the marked answer is correct",
    Slot.INCORRECT_OPTION: "that the option after 'Not the answer' is wrong",
}


def claim_concerns(citation: Citation) -> tuple[Concern, ...]:
    if _wrong_options(citation):
        return Concern.UNSUPPORTED, Concern.WRONG_OPTION
    return (Concern.UNSUPPORTED,)


def quiz_material(citation: Citation) -> dict[str, object] | None:
    if not isinstance(citation, QuizCitation):
        return None
    return {
        "cited_for": _PURPOSES[citation.slot],
        "marked_answer": shorten(citation.question.answer, 2 * _LONGEST_OPTION),
        "options_marked_wrong": _wrong_options(citation),
    }


def _wrong_options(citation: Citation) -> list[str]:
    return [
        shorten(rival, _LONGEST_OPTION) for claim in citation.claims for rival in claim.rivals[:_MOST_OPTIONS]
    ]
