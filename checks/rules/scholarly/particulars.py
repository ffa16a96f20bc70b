"""What a reference to the right paper gets wrong or leaves out."""

import re
from collections.abc import Iterator

from checks.model.citations import Citation
from checks.model.findings import Problem, Severity
from checks.model.spans import Edit, Field, Fix, Span, Syntax
from checks.model.works import BibEntry, Identifier, Part, Scheme, WorkEvidence
from checks.rules.registry import Context, rule
from checks.rules.scholarly.places import identifier_span, written_field
from checks.text.dates import DATE_PATTERN
from checks.text.wording import quoted


@rule("reference-mismatch", Severity.WARNING)
def reference_mismatch(evidence: WorkEvidence, context: Context) -> Iterator[Problem]:
    """A reference whose authors, year, venue or wording of the title differ from the paper's record.

    Why: It credits the wrong people or sends readers to the wrong place, and it suggests that nobody opened
    the paper.

    Initials, accents, name order, "et al.", abbreviated venues, a neighbouring year, and a journal's details
    for a preprint are all accepted. Registries make mistakes too, so `--fix` changes only a year, and
    only where the identifier, the title and the authors all agree. The other fixes are suggestions.

    Bad (references.bib):
        @article{tides,
          title = {Tidal mixing in shallow estuaries},
          year = {2012},
          doi = {10.5555/estuary.2019.014},
        }

    Good (references.bib):
        @article{tides,
          title = {Tidal mixing in shallow estuaries},
          year = {2019},
          doi = {10.5555/estuary.2019.014},
        }
    """
    citation, text = evidence.citation, context.document.text
    for match in evidence.matches:
        for discrepancy in match.discrepancies:
            assert match.work
            part, written, correction = discrepancy
            record = "The record of" if match.identifier else "The closest record,"
            message = (
                f"{record} {match.work.identifier}{'' if match.identifier else ','} gives the {part} as "
                f"{quoted(correction, 250)}, but this reference has {quoted(written, 250)}. Correct it."
            )
            field = written_field(discrepancy, citation, text)
            # The day and month of a wrong date are no more to be trusted than its year.
            safe = part is Part.YEAR and match.sure and not _is_fuller_date(field, text)
            edit = _rewritten(field, correction, text) if field else None
            yield Problem(
                field.span if field else identifier_span(match.identifier, citation, text),
                message,
                Fix(f"Use the record's {part}", (edit,), safe) if edit else None,
                match.work.identifier.link,
                key=f"{part} {written}",
            )


@rule("missing-identifier", Severity.NOTICE)
def missing_identifier(evidence: WorkEvidence, context: Context) -> Iterator[Problem]:
    """A paper cited without the DOI that it has.

    Why: A DOI takes readers straight to the paper, and lets it be checked without a search.

    It is suggested only when the title and the authors agree, nothing else differs, and no other record fits.

    Bad (references.bib):
        @article{tides,
          author = {{Example Coastal Survey}},
          title = {Tidal mixing in shallow estuaries},
        }

    Good (references.bib):
        @article{tides,
          author = {{Example Coastal Survey}},
          title = {Tidal mixing in shallow estuaries},
          doi = {10.5555/estuary.2019.014},
        }
    """
    citation, text = evidence.citation, context.document.text
    for match in evidence.matches:
        if match.sure and match.work and not match.identifier and not match.work.standing:
            identifier = match.work.identifier
            edit = _addition(identifier, citation, text)
            yield Problem(
                identifier_span(None, citation, text),
                f"{match.summary} Add the identifier to the reference.",
                Fix(f"Add {identifier}", (edit,)) if edit else None,
                identifier.link,
                key="",
            )


def _is_fuller_date(year: Field | None, text: str) -> bool:
    if not year:
        return False
    around = text[max(0, year.span.start - 20) : year.span.end + 20]
    return any(year.value in date and date != year.value for date in re.findall(DATE_PATTERN, around, re.I))


def _rewritten(field: Field, value: str, text: str) -> Edit | None:
    span, new = field.rewritten(value)
    if field.syntax is Syntax.BIBTEX and not value.isdecimal():
        new = new.replace('"', "''")  # it would end a value that stands in quotation marks
        return Edit(span, new if text[span.start - 1] in '{"' else f"{{{new}}}")
    if field.syntax is Syntax.MARKDOWN:
        old = span.of(text)
        if others := re.search(r"[*_]+et al\Z", old):
            return Edit(span, new.removesuffix("et al") + others[0]) if new.endswith("et al") else None
        if old.count("*") % 2 or old.count("_") % 2 or "](" in old:
            return None  # it would take half of some markup with it
    return Edit(span, new)


def _addition(identifier: Identifier, citation: Citation, text: str) -> Edit | None:
    start, end = citation.span
    if not isinstance(citation, BibEntry):
        end = start + len(text[start:end].rstrip())
        is_prose = text[end - 1] not in "`}|"  # as opposed to a block of JSON or a table's row
        return Edit(Span(end, end), f" {identifier.link}") if is_prose else None
    if citation.doi or not citation.title or (comma := text.find(",", start, citation.title.span.start)) < 0:
        return None
    doi = identifier.value if identifier.scheme is Scheme.DOI else f"10.48550/arXiv.{identifier.value}"
    following = text[comma + 1 : end]
    gap = following[: len(following) - len(following.lstrip())]
    return Edit(Span(comma + 1, comma + 1), f"{gap}doi = {{{doi}}},") if set("{}").isdisjoint(doi) else None
