"""Reads what a citation says of its work: from its fields, or from its text in any common style."""

import re
from typing import NamedTuple

from checks.lookup.works.identifiers import without_identifiers
from checks.lookup.works.names import PARTICLES, names_people
from checks.lookup.works.titles import is_label, undecorated, without_markup
from checks.model.citations import Citation, Convention, Link
from checks.model.works import BibEntry
from checks.text.dates import DATE_PATTERN
from checks.text.sentences import sentences

_LONGEST = 4000  # characters; a footnote may run on for pages
_YEAR = r"(?:1[5-9]|20)\d\d"
_ACCESS = re.compile(rf"\b(?:accessed|retrieved|visited|viewed|cited)(?: on)?:? {DATE_PATTERN}", re.I)
_AFTER_A_YEAR = re.compile(
    rf"\((?:{_YEAR}[a-z]?(?:[,/ ][^()]{{1,20}})?|n\.d\.|in press)\)(?:[.,:] | (?![a-z]))|[.,] {_YEAR}[a-z]?\. "
)
_QUOTED = re.compile(
    r"""(?:^|(?<=\s))(?:["“](.{2,500}?)(?:(?<=[,.?!])["”]|["”](?=[,.;:]|\s*[|(]|$))|['‘](.{2,500}?)['’][,.])"""
)
_FAMILY = rf"(?:(?:{PARTICLES}) ){{0,2}}[^\W\da-z_][\w'’‐-]+(?: (?:(?:{PARTICLES}) )?[^\W\da-z_][^\W\dA-Z][\w'’‐-]*){{0,2}}"
_DOTTED = r"[^\W\da-z_]\.(?:[ ‐-]?[^\W\da-z_]\.){0,3}"
_BETWEEN = r"(?:,? (?:and|&) |[,;] )"
_NAME_LISTS = [
    re.compile(rf"({name}(?:{_BETWEEN}{name})*+){end}")
    for name, end in (
        (rf"{_FAMILY}, {_DOTTED}", r"[:,]? "),  # Nature, Springer
        (rf"{_FAMILY} [A-Z]{{1,4}}\b", r"[.:] "),  # Vancouver
        (rf"{_DOTTED} ?{_FAMILY}", r"[.,:] "),  # physics, mathematics
    )
]
_ET_AL = re.compile(r"\bet al\b[.,:]{1,2} (?![a-z(])")
_EDGES = " .,;:|*_-–—([\"“”'‘"


class Reference(NamedTuple):
    text: str = ""  # without identifiers and access dates
    authors: str = ""
    title: str = ""
    rest: str = ""  # the text after the title
    # The title has a field, quotation marks or a fixed place, so it is neither prose nor a link's label.
    is_formal: bool = False


def reference_of(citation: Citation) -> Reference:
    if isinstance(citation, Link):
        return Reference()
    text = _clean(citation.text)
    title = undecorated(_clean(citation.title.value)).strip(" |") if citation.title else ""
    authors = _clean(citation.authors.value) if citation.authors else ""
    if isinstance(citation, BibEntry) or citation.standard in (Convention.QUIZ, Convention.EVIDENCE_JSON):
        formal = bool(title) and (not is_label(title) or (isinstance(citation, BibEntry) and bool(authors)))
        return Reference(title, authors, title if formal else "", "", formal)
    parsed = _parse(text)
    if title and not (parsed.is_formal and names_people(parsed.authors)):
        before, found, rest = text.partition(title)
        in_quotes = bool(found) and before.endswith(('"', "“"))
        parsed = Reference(text, authors, title, rest, in_quotes or names_people(authors))
    if is_label(parsed.title) and not (parsed.is_formal and len(parsed.title.split()) > 4):
        return parsed._replace(title="", is_formal=False)
    return parsed


def authors_in(lead: str) -> str:
    """The names in the text before a title, without the date that may follow them."""
    return re.split(rf"\(?\b(?:{_YEAR}|n\.d\.)|\((?:[Ee]ds?\.|in press)|\|", lead)[0].strip(_EDGES)


def _clean(text: str) -> str:
    return without_markup(_ACCESS.sub("|", without_identifiers(text[:_LONGEST])))


def _parse(text: str) -> Reference:
    quoted = _QUOTED.search(text)
    dated = _AFTER_A_YEAR.search(text)
    if dated and dated.start() and not (quoted and quoted.start() <= dated.end()):
        lead = text[: dated.start()]
        # In other styles the title comes before the year.
        if not _after_names(lead + " ").title:
            return _from(text, dated.end())
    if quoted and _is_only_names(text[: quoted.start()]):
        title = (quoted[1] or quoted[2]).rstrip(",.")
        return Reference(text, authors_in(text[: quoted.start()]), title, text[quoted.end() :], True)
    return _after_names(text)


def _after_names(text: str) -> Reference:
    first = next(sentences(text), None)
    ends = [names.end() for pattern in _NAME_LISTS if (names := pattern.match(text))]
    if others := _ET_AL.search(text):
        ends = [others.end()]
    elif first:
        ends.append(first.end)
    for end in ends:
        if names_people(text[:end]) and not re.match(r"\s*(?:[a-z]+ |&|\w\.)", text[end:]):
            return _from(text, end)
    return Reference(text)


def _from(text: str, start: int) -> Reference:
    """The title runs from here to the end of the sentence, or to a volume or an address."""
    authors, tail = authors_in(text[:start]), text[start:].lstrip(" *_")
    sentence = next(sentences(tail), None)
    title = (
        re.split(rf"\||\.\s\d|,\s(?:in\s|vol\b|pp\b|\d)|\s\({_YEAR}", sentence.of(tail))[0]
        if sentence
        else ""
    )
    return Reference(text, authors, title.strip(" .,;:*_"), tail[len(title) :], names_people(authors))


def _is_only_names(lead: str) -> bool:
    """Otherwise the quotation marks after it hold words from the source, not its title."""
    return not re.search(r"(?<![\w'’-])(?!and |et |al\b|" + rf"(?:{PARTICLES}) )[a-z]{{2,}}\W*$", lead)
