"""Papers: how they are identified, what registries record of them, and how a reference compares."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from checks.model.citations import Citation
from checks.model.documents import Document
from checks.model.evidence import Evidence
from checks.model.spans import Field, Span


class Scheme(StrEnum):
    DOI = "doi"
    ARXIV = "arxiv"


class Identifier(NamedTuple):
    scheme: Scheme
    value: str  # an arXiv id keeps its version
    # Other places where it may end, since neither prose nor a publisher's address marks the end of a DOI.
    readings: tuple[str, ...] = ()
    guessed: bool = False  # part of an address that may only look like a DOI

    def __str__(self) -> str:
        return f"DOI {self.value}" if self.scheme is Scheme.DOI else f"arXiv:{self.value}"

    @property
    def link(self) -> str:
        from urllib.parse import quote

        site = "https://doi.org/" if self.scheme is Scheme.DOI else "https://arxiv.org/abs/"
        return site + quote(self.value, safe="/:")


class Author(NamedTuple):
    family: str  # or the whole name of a group
    given: str = ""


class Work(NamedTuple):
    """A registry's record, as plain text."""

    identifier: Identifier
    titles: Sequence[str] = ()  # the main one first, then translations
    authors: Sequence[Author] = ()
    years: Sequence[int] = ()  # the main one first; print, online and revised editions may differ
    venues: Sequence[str] = ()
    bodies: Sequence[str] = ()  # the publisher, the event and the authors' institutions
    type: str = ""  # in Crossref's vocabulary
    abstract: str = ""
    standing: str = ""  # "retracted", "withdrawn" or "partly retracted"; empty for a work that stands
    notice: str = ""  # the DOI of the notice that says so

    @property
    def is_preprint(self) -> bool:
        return self.type == "posted-content"


class Part(StrEnum):
    TITLE = "title"
    AUTHORS = "authors"
    YEAR = "year"
    VENUE = "venue"


class Discrepancy(NamedTuple):
    part: Part
    written: str
    correction: str  # from the record, in the style of what was written


class Outcome(Enum):
    SAME_WORK = auto()  # or the citation names no work besides the identifier
    OTHER_WORK = auto()
    UNREGISTERED = auto()
    NOT_FOUND = auto()  # by its title
    UNCHECKED = auto()


class Match(NamedTuple):
    """What one identifier, or a search by title, led to."""

    outcome: Outcome
    summary: str
    identifier: Identifier | None = None  # as cited; None after a search
    work: Work | None = None
    discrepancies: tuple[Discrepancy, ...] = ()
    sure: bool = False  # the reference leaves no doubt about which work it means
    unconfirmed: bool = False  # the reference's words neither fit the record nor clearly name another work
    hides_retraction: bool = False
    outage: Exception | None = None

    @property
    def is_surely_retracted(self) -> bool:
        """arXiv notes a withdrawal only in free text, and a search may have found a namesake."""
        if not (self.hides_retraction and self.work and (self.identifier or self.sure)):
            return False
        return self.work.identifier.scheme is Scheme.DOI and self.work.standing != "partly retracted"


@dataclass(frozen=True, eq=False, kw_only=True)
class WorkEvidence(Evidence):
    matches: tuple[Match, ...]
    unsettled: tuple[Field, ...] = ()  # quotations that the abstract lacks, where nothing else is read


@dataclass(frozen=True, eq=False, kw_only=True)
class BibEntry(Citation):
    entry_type: str  # in lower case
    venue: Field | None = None
    doi: Field | None = None
    eprint: Field | None = None  # only if it is arXiv's


class BibFault(NamedTuple):
    span: Span
    cause: str
    lost: bool = False  # nothing that could be checked was recovered


@dataclass(frozen=True, eq=False, kw_only=True)
class Bibliography(Document):
    faults: Sequence[BibFault] = ()
