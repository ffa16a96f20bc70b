"""Turns one document's hearings into the records that rules and reports read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal

from checks.model.citations import Citation
from checks.model.review import Concern, Objection, Review, Unreviewed
from checks.model.spans import Span
from checks.review.grounding import quoted_among
from checks.review.panel import NO_REASON, Hearing, Vote
from checks.review.prompts import BRIEFS
from checks.review.questions import Question, recommendations_of
from checks.text.wording import squeeze


def outcomes(hearings: Sequence[Hearing]) -> list[object]:
    by_citation: dict[Citation, list[Hearing]] = defaultdict(list)
    for hearing in hearings:
        if hearing.question.result:
            by_citation[hearing.question.result.citation].append(hearing)
    # Several hearings of a citation may object to the citation itself: the strongest speaks for them.
    objections = sorted((o for hearing in hearings for o in _objections(hearing)), key=lambda o: o.objectors)
    distinct = {
        (objection.concern, objection.citation, objection.span): objection for objection in objections
    }
    return [*map(_review, by_citation.values()), *distinct.values(), *_unreviewed(hearings)]


def _review(hearings: Sequence[Hearing]) -> Review:
    worst = max(hearings, key=lambda hearing: (_standing(hearing), len(hearing.dissent), -len(hearing.votes)))
    result = worst.question.result
    assert result
    consensus: Literal["VALID", "FLAG_FOR_REVIEW"] | None = None
    if worst.dissent:  # one objection decides it, whatever a missing vote would have been
        consensus = "FLAG_FOR_REVIEW"
    elif len(worst.votes) == len(BRIEFS):
        consensus = "VALID"
    return Review(
        citation=result.citation,
        evaluations=tuple(vote.evaluation for vote in worst.votes),
        consensus=consensus,
        confidence=round(fmean(_agreement(vote, worst) for vote in worst.votes), 2) if consensus else 0.0,
        analysis=worst.analysis,
        recommendations=(*worst.ranked, *recommendations_of(result)[len(worst.ranked) :]),
        incomplete=next(filter(None, (hearing.incomplete for hearing in hearings)), None),
    )


def _standing(hearing: Hearing) -> int:
    return sum(vote.concern in hearing.question.concerns for vote in hearing.dissent)


def _agreement(vote: Vote, hearing: Hearing) -> float:
    """How sure this evaluator is of the consensus."""
    confidence = vote.evaluation.confidence
    return confidence if bool(vote.concern) == bool(hearing.dissent) else 1 - confidence


def _objections(hearing: Hearing) -> Iterator[Objection]:
    question = hearing.question
    raised = {c: votes for c in question.concerns if (votes := [v for v in hearing.votes if v.concern is c])}
    for concern, votes in raised.items():
        surest = sorted(votes, key=lambda vote: -vote.evaluation.confidence)
        reasons = [hearing.analysis.text] if hearing.analysis else [v.evaluation.reasoning for v in surest]
        objection = Objection(
            concern,
            question.result.citation if question.result else None,
            _span(question),
            about="",
            objectors=len(votes),
            explanation=next((reason for reason in reasons if reason not in ("", NO_REASON)), ""),
            severity=hearing.analysis.severity if hearing.analysis else None,
        )
        yield _placed(objection, question, [vote.quote for vote in surest])


def _placed(objection: Objection, question: Question, quotes: Sequence[str]) -> Objection:
    """A model's quotation only ever chooses among our own sentences."""
    if not question.result:
        texts = [sentence.value for sentence in question.sentences]
        index = quoted_among(texts, quotes)
        span = objection.span if index is None else question.sentences[index].span
        return objection._replace(span=span, about=" ".join(texts))
    link = next(filter(None, (evidence.link for evidence in question.result.evidence)), None)
    if objection.concern in (Concern.UNSUPPORTED, Concern.WRONG_OPTION) and question.claim:
        passage = question.passages[quoted_among(question.passages, quotes) or 0]
        about = squeeze(question.claim.text)
        return objection._replace(span=question.claim.span, about=about, passage=passage, link=link)
    return objection._replace(link=link)


def _unreviewed(hearings: Sequence[Hearing]) -> Iterator[Unreviewed]:
    by_cause: dict[str, list[Question]] = defaultdict(list)
    for hearing in hearings:
        if hearing.incomplete:
            by_cause[hearing.incomplete].append(hearing.question)
    for cause, questions in by_cause.items():
        citations = {question.result.citation for question in questions if question.result}
        paragraphs = sum(question.result is None for question in questions)
        yield Unreviewed(cause, min(map(_span, questions)), len(citations), paragraphs)


def _span(question: Question) -> Span:
    if question.result:
        return question.result.citation.span
    return Span(question.sentences[0].span.start, question.sentences[-1].span.end)
