"""The settings at the top of a Markdown file, which no reader sees."""

import re

from checks.model.spans import Span

# pyromark's own option for front matter also swallows `---` blocks in the middle of a document.
_FRONT_MATTER = (
    r"(?m)(---|\+\+\+)[ \t]*\n(?=\s*+(?>(?:#.*\n\s*)*)[\"\w$-][^\n:=]*[:=])(?s:.*?)\n(?:\1|\.\.\.)[ \t]*$"
)


def front_matter(text: str) -> Span | None:
    found = re.match(_FRONT_MATTER, text) if text.startswith(("---", "+++")) else None
    return Span(*found.span()) if found else None
