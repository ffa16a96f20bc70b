"""The standard spelling of abbreviations."""

import re
from collections import defaultdict
from collections.abc import Iterator

from checks.model.citations import Convention
from checks.model.documents import Document
from checks.model.findings import Problem, Severity
from checks.model.legal import CaseCitation, Form, LegalCitation, Medium, ProvisionCitation, Reference
from checks.model.spans import Field, Fix
from checks.rules.registry import Context, rule
from checks.text.abbreviations import key_of
from checks.text.wording import counted, squeeze

# The courts of these states prescribe their own spelling: AD2d, Cal.App.4th, Wn.2d, Mich App, Or App.
_HOUSE_STYLES = re.compile(
    r"(?:NYS?|AD|Misc|NY Slip Op|App Div|Mich|Or|NW|NE|P)(?: App)? ?(?:\dd)?|Cal\.\S*|Wn\..*|Ohio .*\.\dd"
)


@rule("nonstandard-abbreviation", Severity.NOTICE)
def nonstandard_abbreviation(document: Document, context: Context) -> Iterator[Problem]:
    """A reporter or a federal code that is not abbreviated in the standard way.

    Why: Readers and citators search for the standard form. Each spelling is reported once a document,
    with one fix for all its uses. The official styles of California, New York and other states pass.

    Bad (brief.md):
        A stop needs reasonable suspicion. *Terry v. Ohio*, 392 US 1 (1968).

    Good (brief.md):
        A stop needs reasonable suspicion. *Terry v. Ohio*, 392 U.S. 1 (1968).
    """
    if Convention.LEGAL not in document.conventions:
        return
    uses: dict[str, list[Field]] = defaultdict(list)
    has_house_style = False
    for field in _abbreviations(document):
        written = field.span.of(document.text)
        if written != field.value and "\n" not in written and not set(written) & set("*_<;\\"):
            is_house_style = _HOUSE_STYLES.fullmatch(written) is not None
            has_house_style |= is_house_style and "." not in written
            if not is_house_style and squeeze(written).replace("’", "'") != field.value:
                uses[squeeze(written)].append(field)
    for written, fields in uses.items():
        if has_house_style and "." not in written:
            continue  # those styles drop the full stops from federal reporters too
        standard = fields[0].value
        message = f'The standard abbreviation is "{standard}", not "{written}".'
        if len(fields) > 1:
            message += f" It is written this way {counted(len(fields), 'time')}."
        fix = Fix(f"Write {standard}", tuple(field.rewritten(standard) for field in fields))
        yield Problem(fields[0].span, message, fix, key=written)


def _abbreviations(document: Document) -> Iterator[Field]:
    """Those whose standard form is certain."""
    for citation in document.citations:
        if (
            not isinstance(citation, LegalCitation)
            or citation.faults
            or citation.form in (Form.ID, Form.SUPRA)
        ):
            continue
        if isinstance(citation, CaseCitation):
            yield from (r.reporter for r in citation.references if _is_certain(r, citation, document.text))
        elif isinstance(citation, ProvisionCitation) and citation.code.value in ("U.S.C.", "C.F.R."):
            if sum(map(str.isalpha, citation.code.span.of(document.text))) == 3:  # not U.S.C.A.
                yield citation.code


def _is_certain(reference: Reference, citation: CaseCitation, text: str) -> bool:
    reporter = reference.reporter
    written = reporter.span.of(text)
    if (
        written == reporter.value
        or reference.medium is not Medium.REPORTER
        or len(reference.volume.value) > 3
    ):
        return False  # "2024 NH 5" is numbered by the court, which spells it so
    if reporter.value.startswith(("U.S.", "F.", "S. Ct.", "L. Ed.")):
        return True
    # With no name, "28 Edw. 3" may be no case at all. With other letters, "Neb. App." is a local style.
    return bool(citation.full.parties) and key_of(written) == key_of(reporter.value)
