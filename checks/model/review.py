"""What the language models said: tiers 2 and 3."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from checks.model.citations import Citation
from checks.model.evidence import Recommendation


class Evaluation(NamedTuple):
    evaluator: str
    verdict: Literal["PLAUSIBLE", "SUSPICIOUS"]
    confidence: float
    reasoning: str = ""


class Analysis(NamedTuple):
    text: str
    severity: Literal["LOW", "MEDIUM", "HIGH"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Review:
    """The panel's answer on one citation."""

    citation: Citation
    evaluations: tuple[Evaluation, ...] = ()  # only votes that were really cast
    consensus: Literal["VALID", "FLAG_FOR_REVIEW"] | None = None  # None while the panel is incomplete
    confidence: float = 0.0
    analysis: Analysis | None = None
    recommendations: tuple[Recommendation, ...] = ()  # the look-up's own, ranked and explained
    incomplete: str | None = None  # the cause


class Usage(NamedTuple):
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0


class Reviewed(NamedTuple):
    """A run's review: for each path, the `Review`s and other records that the review rules judge."""

    subjects: dict[str, list[object]]
    usage: Usage
