"""Gathers what the registries say of one citation."""

import asyncio
import re

from checks.lookup.http import NoNetwork
from checks.lookup.pages import is_in_repository, is_on_the_web
from checks.lookup.requests import Place
from checks.lookup.session import Session
from checks.lookup.works.identifiers import identifiers_in, identifiers_of
from checks.lookup.works.matching import Matcher
from checks.lookup.works.names import names_people
from checks.lookup.works.references import Reference, reference_of
from checks.model.citations import Citation
from checks.model.evidence import QuoteMatch, QuoteVerdict, Status, Support
from checks.model.works import BibEntry, Identifier, Match, Outcome, Part, Work, WorkEvidence

_MOST_IDENTIFIERS = 20
_RETRACTION = re.compile(r"(?<!not )(?<!never )\b(?:retract(?:ed|ion)|withdrawn)\b", re.IGNORECASE)


async def look_up(citation: Citation, place: Place, session: Session) -> WorkEvidence | None:
    reference = reference_of(citation)
    identifiers = identifiers_of(citation)[:_MOST_IDENTIFIERS]
    is_read = is_on_the_web(citation, session.config) or is_in_repository(citation, session.config)
    found = await asyncio.gather(
        *(
            Matcher(citation, reference if _is_own(one, citation, reference) else Reference(), session).match(
                one
            )
            for one in identifiers or [None]
        )
    )
    matches = _reconciled([match for match in found if _is_telling(match, is_read)], citation)
    if not matches:
        return None
    matches = [_with_retraction(match, citation) for match in matches]
    status = min(map(_status, matches), key=[Status.REFUTED, Status.UNVERIFIED, Status.VERIFIED].index)
    main = next(match for match in matches if _status(match) is status)
    works = [match.work for match in matches if match.work and match.outcome is Outcome.SAME_WORK]
    quotes, support = _examined(citation, works)
    settled = {quote.quotation for quote in quotes}
    return WorkEvidence(
        citation=citation,
        status=status,
        summary=main.summary,
        link=main.work.identifier.link if main.work else None,
        quotes=quotes,
        support=support,
        matches=tuple(match for match in matches if not isinstance(match.outage, NoNetwork)),
        unsettled=() if is_read or not works else tuple(q for q in citation.quotations if q not in settled),
    )


def _is_own(identifier: Identifier | None, citation: Citation, reference: Reference) -> bool:
    """As opposed to one that the entry for a web page, or a note, mentions in passing."""
    if identifier is None or isinstance(citation, BibEntry):
        return True
    urls = " ".join(url.value for url in (citation.url, citation.online_url) if url)
    if identifier in identifiers_in(urls):
        return True
    if citation.note and identifier in identifiers_in(citation.note.value):
        return False
    return not urls or any(identifiers_in(urls)) or names_people(reference.authors)


def _is_telling(match: Match, is_read: bool) -> bool:
    """A guess that leads nowhere says nothing, and nor does an index's gap when the page itself is read."""
    if match.identifier:
        return not (match.identifier.guessed and match.outcome in (Outcome.UNREGISTERED, Outcome.OTHER_WORK))
    return not is_read or match.outcome is Outcome.SAME_WORK


def _reconciled(matches: list[Match], citation: Citation) -> list[Match]:
    """Beside the work's own identifier there may be its preprint's, its data's, or a second work's."""
    same = [match for match in matches if match.outcome is Outcome.SAME_WORK]
    if len(matches) < 2 or not same:
        return matches
    best = min(same, key=lambda match: len(match.discrepancies))
    return [
        match
        if match is best
        or match.outcome in (Outcome.UNREGISTERED, Outcome.UNCHECKED)
        # An entry's fields all describe one work, though its title may have changed on the way into print.
        or (match.outcome is Outcome.OTHER_WORK and isinstance(citation, BibEntry))
        else match._replace(outcome=Outcome.SAME_WORK, discrepancies=())
        for match in matches
    ]


def _with_retraction(match: Match, citation: Citation) -> Match:
    """Marks a retraction that the citation, or every sentence that leans on it, does not own up to."""
    if not (match.work and match.work.standing and match.outcome is Outcome.SAME_WORK):
        return match
    in_title = len(_RETRACTION.findall(" ".join(match.work.titles[:1] if citation.text else ())))
    says_so = (
        len(_RETRACTION.findall(citation.text)) > in_title
        or (citation.note and _RETRACTION.search(citation.note.value))
        or (citation.claims and all(_RETRACTION.search(claim.text) for claim in citation.claims))
    )
    return match._replace(hides_retraction=not says_so)


def _status(match: Match) -> Status:
    if match.outcome in (Outcome.UNREGISTERED, Outcome.OTHER_WORK) or match.is_surely_retracted:
        return Status.REFUTED
    in_doubt = match.hides_retraction or any(
        d.part in (Part.TITLE, Part.AUTHORS) for d in match.discrepancies
    )
    return Status.VERIFIED if match.outcome is Outcome.SAME_WORK and not in_doubt else Status.UNVERIFIED


def _examined(citation: Citation, works: list[Work]) -> tuple[tuple[QuoteMatch, ...], tuple[Support, ...]]:
    """The body may repeat the abstract in other words, so only an exact match settles a quotation."""
    work = next((work for work in works if work.abstract), None)
    if not work or not citation.claims:
        return (), ()
    from checks.lookup.examine import examine
    from checks.text.quotations import Source

    quotes, support = examine(citation, Source("\n\n".join([*work.titles[:1], work.abstract])))
    exact = (QuoteVerdict.VERIFIED, QuoteVerdict.HIDES_NEGATION)
    return tuple(quote for quote in quotes if quote.verdict in exact), support
