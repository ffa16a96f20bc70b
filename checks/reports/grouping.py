"""What the review page and the Word copy both gather about a citation."""

from collections.abc import Iterable

from checks.model.citations import Citation
from checks.model.evidence import Recommendation
from checks.model.findings import Finding, Severity
from checks.model.report import CitationResult


def by_citation(findings: Iterable[Finding]) -> dict[Citation | None, list[Finding]]:
    """Each citation's findings, the gravest first. Those that concern no citation are under None."""
    groups: dict[Citation | None, list[Finding]] = {}
    for finding in sorted(findings, key=lambda finding: -finding.severity.weight):
        groups.setdefault(finding.citation, []).append(finding)
    return groups


def gravest(findings: Iterable[Finding]) -> Severity | None:
    return max((finding.severity for finding in findings), key=lambda level: level.weight, default=None)


def recommendations_for(result: CitationResult) -> tuple[Recommendation, ...]:
    """A review ranks and explains the look-up's own, so it takes their place."""
    if result.review and result.review.recommendations:
        return result.review.recommendations
    return tuple(dict.fromkeys(one for evidence in result.evidence for one in evidence.recommendations))
