"""Finds legal citations in any prose document. Only this file is loaded for documents that have none."""

import re
from dataclasses import replace

from checks.model.citations import Convention
from checks.model.documents import Document, SourceFile

# Each pattern starts with a fixed character or a digit, which lets `re` skip ahead at full speed.
_AFTER_A_VOLUME = re.compile(
    r"[0-9][\s*_>,-]{0,40}+(?:&nbsp;)?"
    r"(?:[A-Z][A-Za-z']{0,8}+\.[\sA-Za-z.&'’()>;]{0,60}+[0-9§_]"  # 347 U.S. 483
    r"|[A-Z][A-Za-z]{0,9}+\s?(?:[A-Z][a-z]++\s){0,2}[2-9](?:d|th)\s++[0-9]"  # 146 AD2d 439
    r"|(?:WL|USCA?|CFR|ILCS|United\sStates\sCode)\b)"
)
_CASE_NAME = re.compile(r"v(?<=[\s*_]v)s?\.?[\s*_]++[A-Z][^\d;]{1,150}+(?<=[,(\[\s])\d")
_PHRASES = ("§", "&sect;", "Const.", "CONST.", "Restatement", "In re ", "Ex parte ", "Matter of ", "Pub. L")
_RULES_AND_CODES = re.compile(
    r"R(?:\.\s*+(?:Civ|Crim|App|Bankr|Evid|C\.)|ules?\s++of\s++(?:Civil|Crim|App|Bankr|Evid|Court)"
    r"|(?<=FR)(?:CP|AP)\s|(?<=CPLR)\s|CW\s++\d)"
)
_SPELLED_SECTION = re.compile(r"Code,?\s++[Ss]ec")


def with_legal_citations(document: Document, file: SourceFile) -> Document:
    expected = Convention.LEGAL in file.held_to
    if not (expected or _may_cite_law(document.text)):
        return document
    from checks.readers.legal.extraction import extract

    found = extract(document, expected)
    if not found:
        return document
    layout = document.layout
    return replace(
        document,
        citations=sorted([*document.citations, *found], key=lambda citation: citation.span.start),
        conventions=document.conventions | {Convention.LEGAL},
        lay_out=lambda: layout,
    )


def _may_cite_law(text: str) -> bool:
    patterns = (_AFTER_A_VOLUME, _CASE_NAME, _RULES_AND_CODES, _SPELLED_SECTION)
    return any(pattern.search(text) for pattern in patterns) or any(phrase in text for phrase in _PHRASES)
