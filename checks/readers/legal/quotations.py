"""Finds quoted words, and judges whether a sentence gives them to the authority that it cites."""

import re

from checks.model.spans import Field, Span
from checks.readers.legal.prose import GAP, Prose
from checks.readers.printed_text import PAGE_BREAK

_MARK = re.compile(r"[\"“”]")
_LINE_END_HYPHEN = re.compile(r"(?<=[a-z])(?:-[ \t]*+\n|\xad)\s*+(?=[a-z])")
_PARTY = (
    r"(?:plaintiff|defendant|petitioner|respondent|appell(?:ant|ee)"
    r"|government|complaint|witness|counsel|he|she)s?"
)
# Or nobody does: "the Court never said".
_PARTY_SPEAKS = re.compile(
    rf"\b{_PARTY}\b(?:(?!\b(?:must|may|can|need|should)\b)[^“\"]){{0,60}}?"
    r"\b(?:allege[sd]|argue[sd]|assert(?:s|ed)|aver(?:s|red)|claim(?:s|ed)\s+that|contend(?:s|ed)|admit(?:s|ted)"
    r"|testifie[sd]|told|says|said|state[sd]\s+that|wrote|call(?:s|ed)|describe[sd]|insist(?:s|ed))\b"
    r"|\b(?:never|nowhere|not)\s++(?:once\s++)?(?:sa(?:y|ys|id)|use[sd]?|h[eo]ld|wr[oi]te)\b",
    re.IGNORECASE,
)
# Another text is under discussion, or the words are mentioned and not used.
_OTHER_VOICE = re.compile(
    rf"\b(?:{_PARTY}['’]s?|here|alleg\w+|assertions?|testi\w+|contracts?|agreements?|polic(?:y|ies)|statutes?|Act|Rules?"
    r"|[Ss]ection|regulations?|provi(?:des?|sions?)|defin\w+|terms?|phrases?|words?|language|such\s+as|so-called"
    r"|entitled|titled|letters?|e-?mails?|instruct\w+|Amendment|Clause|Constitution"
    r"|claims?\s+that|argu\w+|contend\w*|contentions?|statements?|told|shouted|yelled|asked|promised|admitted)\b|§"
    r"|(?-i:\b(?!Court|Circuit)[A-Z]\w++['’]s\s++(?:[“\"]|\Z))",
    re.IGNORECASE,
)
RECORD = re.compile(
    r"\b(?:(?:Exs?|Exh|Decl|Aff|Dep|Compl|Tr|Mot|Mem|Br|Opp|Dkt|Doc|J\.\s?A)\.|(?:Exhibit|ECF|Opp['’]n)\b"
    r"|(?:JA|ER|SER|ROA|AR|RT|CT|App\.|R\.)[\s.-]?\d)"
)


def quoted_stretches(text: str, start: int, end: int) -> list[Span] | None:
    """What the outermost quotation marks enclose. None if one is left open."""
    found: list[Span] = []
    opened: list[int] = []
    for mark in _MARK.finditer(text, start, end):
        position = mark.start()
        if _opens(text, position, is_inside=bool(opened)):
            opened.append(position + 1)
        elif not opened:
            found.clear()  # it closes a quotation that began earlier, and everything so far was inside it
        elif (first := opened.pop()) and not opened:
            found.append(Span(first, position))
    return None if opened else found


def _opens(text: str, position: int, *, is_inside: bool) -> bool:
    if text[position] != '"':
        return text[position] == "“"
    before = text[max(0, position - 4) : position].rstrip(GAP)[-1:]
    after = text[position + 1 : position + 5].lstrip(GAP)[:1]
    if before and not before.isspace() and before not in "([—–-'‘":
        return False
    return not is_inside or after.isalnum() or after == "["


def quotation_in(prose: Prose, span: Span, fewest_words: int) -> Field | None:
    """None for a few words, which may be a term of art, and across a page break, where footnotes intrude."""
    written = span.of(prose.text)
    value = " ".join(_LINE_END_HYPHEN.sub("\xad", written.replace(GAP, "")).split())
    if PAGE_BREAK in written or sum(any(map(str.isalnum, word)) for word in value.split()) < fewest_words:
        return None
    return prose.field(*span, value)


def party_speaks(words: str) -> bool:
    return _PARTY_SPEAKS.search(words) is not None


def has_other_voice(words: str) -> bool:
    return party_speaks(words) or bool(_OTHER_VOICE.search(words) or RECORD.search(words))
