"""LaTeX, as far as titles and names use it."""

import re
import unicodedata
from contextlib import suppress

from checks.text.wording import squeeze

_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
_LETTERS = "ss=ß o=ø O=Ø l=ł L=Ł ae=æ AE=Æ oe=œ OE=Œ aa=å AA=Å i=i j=j dh=ð DH=Ð dj=đ DJ=Đ th=þ TH=Þ"
_SIGNS = (
    "textendash=– textemdash=— textquotesingle=' textquoteright=’ textquoteleft=‘ textquotedblleft=“ "
    "textquotedblright=” ldots=… dots=… textunderscore=_ textless=< textgreater=> times=× pm=± infty=∞ "
    "ell=ℓ textregistered=® texttrademark=™ textdegree=° to=→ rightarrow=→ leq=≤ geq=≥ sim=~ "
    "log=log TeX=TeX LaTeX=LaTeX BibTeX=BibTeX"
)
_SYMBOLS = dict(pair.split("=") for pair in f"{_LETTERS} {_SIGNS}".split())
_ACCENTED = r"\\([`'^~=.\"]|[urHvdckb](?![A-Za-z]))\s?\{?\s?(?:\\([ij])(?![A-Za-z]) ?|([^\W\d_]))"


def plain_text(latex: str) -> str:
    """What a reader would see, on one line. A command that we don't know leaves its argument."""
    text = re.sub(r"(?<!\\)\$", "", latex) if "$" in latex else latex
    if "\\" in text:
        text = re.sub(_ACCENTED, lambda match: (match[2] or match[3]) + _ACCENTS[match[1]], text)
        text = unicodedata.normalize("NFC", re.sub(r"\\([A-Za-z]+) ?|\\(.)", _command, text, flags=re.DOTALL))
    for typed, shown in (
        ("{", ""),
        ("}", ""),
        ("~", " "),
        ("---", "—"),
        ("--", "–"),
        ("``", "“"),
        ("''", "”"),
    ):
        text = text.replace(typed, shown)
    return squeeze(text)


def _command(match: re.Match[str]) -> str:
    name, character = match.groups()
    if character:
        return character if character in "&%$#_" else " " if character in " \n\\,;" else ""
    if name in _SYMBOLS:
        return _SYMBOLS[name]
    letter = name.removeprefix("text").removeprefix("var").upper().replace("LAMBDA", "LAMDA")
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[0].isupper() else 'SMALL'} LETTER {letter}")
    # A document's own command with no argument is a logo, such as \XeTeX, or else a dash or a space.
    if match.string.startswith("{", match.end()) and not match.string.startswith("{}", match.end()):
        return ""
    is_logo = name[0].isupper() and name.lower() not in ("large", "huge")
    return name if is_logo else " " * match.string.startswith("{}", match.end())
