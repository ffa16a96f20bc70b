"""pyromark's events, at character offsets, for Markdown as GitHub reads it and for MDX."""

import re
from array import array
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import pyromark

from checks.model.spans import Span

ESCAPE = r"\\([!-/:-@\[-`{-~])|&#?\w{1,32};"

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_MATH
)
_BEGINS_A_CHARACTER = bytes(byte & 0xC0 != 0x80 for byte in range(256))
# pyromark's own option for front matter also swallows `---` blocks in the middle of a document.
_FRONT_MATTER = (
    r"(?m)(---|\+\+\+)[ \t]*\n(?=\s*+(?:#.*\n\s*)*+[\"\w$-][^\n:=]*[:=])(?s:.*?)\n(?:\1|\.\.\.)[ \t]*$"
)


def front_matter(text: str) -> Span | None:
    found = re.match(_FRONT_MATTER, text) if text.startswith(("---", "+++")) else None
    return Span(*found.span()) if found else None


def as_markdown(text: str, *, mdx: bool = False) -> str:
    """Plain Markdown of the same length: no front matter, and MDX's JavaScript as HTML instructions."""
    if front := front_matter(text):
        text = "\n" * front.end + text[front.end :]
    if mdx:
        text = re.sub(r"(?s)\{/\*((?:(?!\{/\*|\*/\}).)*+)\*/\}", r"<? \1 ?>", text)
        text = re.sub(r"(?m)(?<![^\n]\n)^(?:im|ex)(port .*(?:\n(?!```|~~~).+)*)..$", r"<?\1?>", text)
    return text


def events(markdown: str) -> Iterator[tuple[Any, int, int]]:
    """Each event of a text that `as_markdown` returned, with where it starts and ends."""
    found = pyromark.events_with_range(markdown, options=_OPTIONS, merge_text=True)
    if markdown.isascii():
        return ((event, where["start"], where["end"]) for event, where in found)
    at = _character_offsets(markdown)
    return ((event, at[where["start"]], at[where["end"]]) for event, where in found)


def link_definitions(markdown: str) -> dict[str, Span]:
    """Where each `[label]: target` stands, by its label in lower case."""
    at = _character_offsets(markdown)
    return {
        label.lower(): Span(at[link["span"]["start"]], at[link["span"]["end"]])
        for label, link in pyromark.reference_definitions(markdown, options=_OPTIONS).items()
    }


def _character_offsets(text: str) -> Sequence[int]:
    """Indexed by offsets in UTF-8 bytes, which are what pyromark counts."""
    if text.isascii():
        return range(len(text) + 1)
    return array("I", accumulate(text.encode().translate(_BEGINS_A_CHARACTER), initial=0))
