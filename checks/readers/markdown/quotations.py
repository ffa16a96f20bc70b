"""Tells a quotation from a title, a term in scare quotes or an example.

A quotation that is wrongly pinned on a source blocks a merge, so each doubt is settled against it.
"""

import re
from collections.abc import Iterator

from checks.model.spans import Span
from checks.readers.markdown.fields import is_capitalised
from checks.readers.markdown.markup import Markup
from checks.readers.markdown.signs import REPORTING_VERB

_QUOTED = re.compile(
    r'(?<![\w"=])"(?=[^\s"])([^"]{1,4000}+)(?<=\S)"(?![^\W\d])|“([^“”]{1,4000}+)”|«([^«»]{1,4000}+)»'
)
_REPORTED = rf"(?i)\b(?:{REPORTING_VERB}|according to|in the words of|quot(?:e|es|ing))\b"
_NAMED_OR_IMAGINED = (
    r"(?i)\b(?:(?:en)?titled|called|named|dubbed|termed|labell?ed|known as|see|such as|like|e\.g\.|i\.e\."
    r"|for (?:example|instance)|ask(?:s|ed|ing)?|typ(?:e|es|ing)|search(?:ing)? for|if|imagine|suppose"
    r"|(?:might|may|could|would|can|not|never|n't) (?:say|write|state|claim)|instead of|rather than"
    r"|(?:article|paper|post|book|essay|talk|chapter|section|heading|page|guide|thread|issue)(?!s?[,:])"
    r"|prompt|query|question|error|message|phrase|term|slogan|button|option)s?[,:]?\s*\(?\Z"
)
ATTRIBUTION = re.compile(r"(?m)(?:^\s*+(?:[—–―~]|--?\s|\(?[Ss]ource:)|(?<=[\"”.!?])\s(?:[—–―]|--))\s*")
_ADMONITION = r"(?i)\W*(?:note|tip|important|warning|caution|todo|tl;dr|summary|example|update)\b"

# The fewest words that make a quotation, by how much else says that it is one.
_WITH_VERB_AND_CITATION = 3
_WITH_EITHER = 4
_WITH_NEITHER = 7


def quoted_stretches(markup: Markup, start: int, end: int) -> Iterator[Span]:
    """What stands in quotation marks, with the marks, as offsets in the shown text."""
    for found in _QUOTED.finditer(markup.shown, start, end):
        if not markup.is_literal(found.start()) and not markup.is_literal(found.end() - 1):
            yield Span(*found.span())


def is_quotation(markup: Markup, quoted: Span, sentence_start: int, *, cited_at_once: bool) -> bool:
    words = markup.shown[quoted.start + 1 : quoted.end - 1]
    lead_in = markup.shown[max(sentence_start, quoted.start - 120) : quoted.start]
    anchor = markup.anchor_at(quoted.start + 1)
    if re.search(_NAMED_OR_IMAGINED, lead_in[-30:]) or (anchor and anchor.end >= quoted.end - 2):
        return False
    reported = re.search(_REPORTED, lead_in) is not None
    if is_capitalised(words) or (words.endswith("?") and not reported):
        return False
    least = (_WITH_NEITHER, _WITH_EITHER, _WITH_VERB_AND_CITATION)[reported + cited_at_once]
    return word_count(words) >= least


def is_block_quotation(markup: Markup, start: int, typed_start: int) -> bool:
    """Authors also use block quotes for callouts, which open with a label, an emoji or bold type."""
    first = markup.shown[start]
    opens_oddly = markup.text.startswith(("**", "__"), typed_start) or (
        first > "\u2100" and not first.isalpha()
    )
    return not opens_oddly and not re.compile(_ADMONITION).match(markup.shown, start)


def introduces_quotation(lead_in: str) -> bool:
    """Whether a sentence says that the block quote after it is somebody's own words."""
    cued = re.search(_REPORTED, lead_in) or re.match(r"(?i)(?:from|per)\b", lead_in)
    return (
        lead_in.rstrip().endswith(":")
        and bool(cued)
        and not re.search(r"(?i)paraphras|summar|roughly|would|should", lead_in)
    )


def word_count(text: str) -> int:
    ideographs = 0 if text.isascii() else len(re.findall(r"[\u3040-\u9fff]", text))
    return len(text.split()) + ideographs // 3
