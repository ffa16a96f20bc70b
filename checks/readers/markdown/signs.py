"""Quick looks at a file's raw text, so that one which cites nothing is never parsed.

Each pattern starts with a literal character, which the regex engine finds many times faster than a choice.
"""

import re

SOURCES_HEADING = (
    r"(?:(?:appendix|annex|part|section|chapter)\s+\w{1,4}\W{1,4}|[\d.]{1,8}\W{1,3}|[a-z]{1,4}[.)]\s+)?"
    r"(?:(?:key|cited|selected|primary|external|normative|informative|list\sof|notes\s(?:and|&))\s+)?"
    r"(?:(?:sources|references|citations|bibliography|footnotes|endnotes)"
    r"(?:\s+(?:cited|consulted|used)"
    r"|\s*(?:and|&|/)\s*(?:sources|references|citations|notes|further\sreading))?"
    r"|(?:works|literature)\s+cited|(?:source|reference)\s+list"
    r"|quellen|literaturverzeichnis|références|bibliographie|referencias|referências|fuentes"
    r"|[参參]考(?:文献|文獻|资料|資料))"
)
IDENTIFIER = r"(?i:\b10\.\d{4,9}/\S|arxiv(?::\s?|\.org/(?:abs|pdf|html)/)(?:\d{4}\.\d{4}|[a-z.-]+/\d{7}))"
REPORTING_VERB = (
    r"(?:says?|said|stat(?:es?|ed|ing)|writes?|wrote|not(?:es|ed|ing)|reads|reports?|reported|puts? it"
    r"|explain(?:s|ed)?|warn(?:s|ed)?|argue[sd]?|observe[sd]|conclude[sd]?|confirm(?:s|ed)?|adds|claim(?:s|ed)"
    r"|recommend(?:s|ed)?|specifie[sd]|promise[sd]|declare[sd]|announce[sd]|found)"
)

_BRACKET = re.compile(r"\[(?:\^\w|(?<![\w\]]\[)[1-9]\d{0,5}\\?\]| ?[TtSs] ?\d ?[-/,|] ?[SsTt] ?\d)")
_HEADING = re.compile(
    rf"\n[^\w\n]{{0,16}}+(?:h\d>|summary>|_++)?(?i:{SOURCES_HEADING})[^\w\n]{{0,16}}+(?:_|\n|[\w-]+[>)}}])"
)
_DOI_OR_ARXIV = re.compile(r"\.(?:(?<=\b10\.)\d{4,9}/|(?<=[:/ ]\d{4}\.)\d{4}|(?<=arxiv\.)org/)")
_QUOTE_LINE = re.compile(r"\n {0,8}>.*(?:\n {0,8}>.*)*+")
_LINK_AFTER_QUOTE = re.compile(r"""["”»][.,*_]{0,3}\s{0,4}(?:[(—–―]|--? )[^\n"]{0,80}?(?:\[|://)""")
_QUOTE_AFTER_LINK = re.compile(r"\](?:\([^\s]{1,2000}+|\[[^\]]{0,80}+\]\S?)\s(?:[\w,:]+\s){0,4}?[\"“«]")


def may_cite(text: str) -> bool:
    """False only for a text that has no source list, footnote, identifier, attribution or ignore."""
    return bool(
        _BRACKET.search(text)
        or _HEADING.search(f"\n{text}\n")
        or _DOI_OR_ARXIV.search(text)
        or "citewarden-" in text
        or may_attribute(text)
    )


def may_attribute(text: str) -> bool:
    """Whether a link stands where it could name the source of a quotation."""
    if _QUOTE_AFTER_LINK.search(text) or _LINK_AFTER_QUOTE.search(text):
        return True
    text = f"\n{text}"
    for quote in _QUOTE_LINE.finditer(text):
        start, end = quote.span()
        before = text[max(0, start - 400) : start].rstrip().rpartition("\n\n")[2]
        if before.endswith(":") and "]" in before:
            return True
        if re.search(r"(?:[—–―]|--|[>\n] ?[-~] |Source\b|\(\[).{0,100}(?:\]|://)", text[start : end + 300]):
            return True
    return False
