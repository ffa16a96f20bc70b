"""Reads the tone of a statement. Only English can be read, so any other language is given the benefit."""

import re

from checks.text.words import STOP_WORDS

_HEDGE = (
    r"(?i)\b(?:(?-i:may|MAY)|^may|might|could|possibl[ey]|perhaps|likely|probably|apparently|allegedly"
    r"|anecdot\w+|rumou?r\w*|seem\w*|appear\w*|suggest\w*|claim\w*|reported\w*|reports?|argue\w*"
    r"|describe[sd]|propose[sd]|un(?:verified|confirmed|tested|official|clear|certain)|speculat\w+"
    r"|not (?:been |yet )*(?:verified|confirmed|tested)|should be (?:verified|confirmed|checked)"
    r"|according to|said|says|some|sometimes|opinion|anonymous|forums?|blogs?|bloggers?|reddit"
    r"|one (?:approach|option|way|user|source|workaround|account|view)"
    r"|community(?! (?:edition|version|plan)))\b"
)
_RETIREMENT = (
    r"(?i)deprecat|obsolete|supersed|replace|no longer|legacy|retired"
    r"|outdated|historical|sunset|removed|end.of.life"
)
_OVER_SEVERAL_VERSIONS = (
    r"(?i)\d\+|\b(?:since|before|after|until|later|earlier|newer|older|from|added|introduced|removed)\b"
)
# The commonest words of the other languages that are written in Latin letters, accents aside.
_FOREIGN_WORD = (
    r"der|die|das|dass|den|ist|sind|und|nicht|ein|eine|mit|von|zu|kann|wird|seit|het|een|van|niet|zijn|kan"
    r"|le|la|les|un|une|des|du|de|est|et|que|qui|pas|pour|peut|el|los|las|una|es|en|por|para|con|se|puede"
    r"|um|uma|da|em|pode|il|di|che|non|och|att|og|er|ikke|nie|jest|je|na|bir|ve|bu|yang|dan|ini|ja|ei"
)


def is_stated_as_fact(statement: str) -> bool:
    return _english_without(_HEDGE, statement)


def passes_over_retirement(statement: str) -> bool:
    return _english_without(_RETIREMENT, statement)


def is_about_one_version(statement: str) -> bool:
    return _english_without(_OVER_SEVERAL_VERSIONS, statement)


def _english_without(pattern: str, statement: str) -> bool:
    if re.search(pattern, statement):
        return False
    # A short English sentence may have none of its own small words, so the other languages must show theirs.
    words = re.findall(r"[^\W\d_]+", statement.lower())
    foreign = sum(not word.isascii() or bool(re.fullmatch(_FOREIGN_WORD, word)) for word in words)
    return foreign <= sum(len(word) > 1 and word in STOP_WORDS for word in words)
