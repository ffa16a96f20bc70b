"""What the eCFR said of a regulation."""

from collections.abc import Iterator

from checks.model.cases import ProvisionEvidence
from checks.model.findings import Problem, Severity
from checks.rules.registry import Context, also


@also("unknown-provision")
def unknown_regulation(evidence: ProvisionEvidence, context: Context) -> Iterator[Problem]:
    citation = evidence.citation
    if _repeats_its_authority(evidence):
        return
    title, _ = citation.codified
    # A citation to an older edition does not claim to be current law.
    year = citation.full.year
    historical = year and year.value < evidence.as_of[:4] and int(year.value) < context.today.year - 1
    for section in evidence.missing:
        sign = "§" if "." in section.value else "part"
        message = (
            f"The eCFR, as of {evidence.as_of}, has no {title} C.F.R. {sign} {section.value}. "
            "It may be mistyped, repealed or moved. Correct it, or cite the edition that had it."
        )
        span = section.span if len(evidence.missing) > 1 else citation.span
        at_most = Severity.NOTICE if historical else None
        yield Problem(span, message, link=evidence.link, at_most=at_most, key=section.value)


@also("unverified-source")
def unchecked_regulation(evidence: ProvisionEvidence, context: Context) -> Iterator[Problem]:
    if not evidence.answered and not _repeats_its_authority(evidence):
        yield Problem(evidence.citation.span, evidence.summary, link=evidence.link)


def _repeats_its_authority(evidence: ProvisionEvidence) -> bool:
    authority = evidence.citation.authority
    return authority is not None and authority.source_key == evidence.citation.source_key
