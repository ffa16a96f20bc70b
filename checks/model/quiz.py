"""Quizzes. A malformed part is left out here, and reported by the schema rule."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from checks.model.citations import Citation
from checks.model.json_tree import JsonDocument, Node
from checks.model.spans import Field, Span


class Slot(StrEnum):
    QUESTION = "question"
    CORRECT_ANSWER = "correctAnswer"
    INCORRECT_OPTION = "incorrectOptions"


@dataclass(frozen=True, eq=False, kw_only=True)
class Question:
    node: Node
    number: int | None
    text: str
    type: str | None
    options: Sequence[str]
    answer_indexes: Sequence[int]  # of the marked options
    answer: str  # the marked answer in words
    explanation: str

    @property
    def span(self) -> Span:
        return (self.node.get("questionText") or self.node).head


@dataclass(frozen=True, eq=False, kw_only=True)
class QuizCitation(Citation):
    node: Node
    question: Question
    slot: Slot
    option: int | None = None  # the index of the incorrect option that it backs


@dataclass(frozen=True, eq=False, kw_only=True)
class QuizDocument(JsonDocument):
    title: str
    questions: Sequence[Question]
    citations: Sequence[QuizCitation] = ()
    minimum_tier: int | None = None
    requires_quotes: bool = True
    last_validated: Field | None = None


def answer_marks(question: Node) -> list[Node]:
    """Where a question names its correct options by index."""
    return [*filter(None, [question.get("correctAnswerIndex")]), *question.items_of("correctAnswerIndices")]
