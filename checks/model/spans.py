"""Places in a text, and changes to them."""

import re
from bisect import bisect_right
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple


class Span(NamedTuple):
    """Character offsets into a document's text. The end is exclusive."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def contains(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


class Edit(NamedTuple):
    span: Span
    text: str


class Fix(NamedTuple):
    """Edits that are applied together or not at all."""

    title: str
    edits: tuple[Edit, ...]
    # An unsafe fix can change what the document asserts, so it is suggested but `--fix` leaves it.
    safe: bool = True


class Syntax(Enum):
    """What surrounds a value, which decides how new text must be escaped."""

    PLAIN = auto()
    JSON_STRING = auto()
    MARKDOWN = auto()
    BIBTEX = auto()

    def escape(self, value: str) -> str:
        match self:
            case Syntax.JSON_STRING:
                import json

                return json.dumps(value, ensure_ascii=False)[1:-1]
            case Syntax.MARKDOWN:
                return re.sub(r"[\\`*\[\]<]|(?<!\w)_|_(?!\w)", r"\\\g<0>", value)
            case Syntax.BIBTEX:
                return re.sub(r"[&%$#_]", r"\\\g<0>", re.sub(r"[\\{}]", "", value))
        return value


class Field(NamedTuple):
    """A value as its author meant it (unescaped, without markup), and where it is written."""

    value: str
    span: Span  # inside any quotation marks or braces
    syntax: Syntax = Syntax.PLAIN

    def rewritten(self, value: str) -> Edit:
        return Edit(self.span, self.syntax.escape(value))


class Location(NamedTuple):
    """Lines and columns count from 1, in characters. The end column is one past the last character."""

    line: int
    column: int
    end_line: int
    end_column: int


class Lines:
    """Converts between offsets and lines."""

    def __init__(self, text: str) -> None:
        self._lines = text.split("\n")
        self._starts = list(accumulate((len(line) + 1 for line in self._lines[:-1]), initial=0))

    def __len__(self) -> int:
        return len(self._lines)

    def number_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def text(self, number: int) -> str:
        return self._lines[number - 1]

    def span(self, number: int) -> Span:
        start = self._starts[number - 1]
        return Span(start, start + len(self._lines[number - 1]))

    def bounds(self, span: Span) -> Location:
        """Exact, as an edit needs it: a span that takes a line's end runs on to the next line."""
        first, last = self.number_at(span.start), self.number_at(span.end)
        return Location(
            first, span.start - self._starts[first - 1] + 1, last, span.end - self._starts[last - 1] + 1
        )

    def locate(self, span: Span) -> Location:
        """The characters to mark for a reader."""
        line = self.number_at(span.start)
        end_line = self.number_at(max(span.start, span.end - 1))
        last = self.span(end_line)
        column = span.start - self._starts[line - 1] + 1
        return Location(line, column, end_line, min(span.end, last.end) - last.start + 1)
