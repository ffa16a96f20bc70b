"""Walks pyromark's events once, and keeps what citations need."""

import re
from functools import cached_property
from typing import Any

from checks.model.documents import BlockKind
from checks.model.spans import Field, Span
from checks.readers.markdown.events import ESCAPE, as_markdown, events, link_definitions
from checks.readers.markdown.markup import CELL_BREAK, Anchor, Item, Markup, Passage, address_at
from checks.text.front_matter import front_matter

_EMPHASIS = ("Strong", "Emphasis", "Strikethrough")
_ITEM_NUMBER = re.compile(r"\s*(\d+)")
_ADMONITION = re.compile(r"\n( *)(?:!!!|===|\?\?\?(\+?)) (?=[\w\"])")
_HTML = (
    r"(?is)(?P<comment><!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z))"
    r"|(?P<code><(?P<name>pre|code|script|style)\b[^<>]*>.*?(?:</(?P=name)>|\Z))"
    r"|<(?P<tag>/?[a-z][\w.:-]*+)[^<>]*>"
)
_HTML_BREAKS = {"p", "li", "div", "tr", "summary", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"}


def parse(text: str, *, mdx: bool = False) -> Markup:
    return _Walk(text, mdx).run()


def _as_list_item(admonition: re.Match[str]) -> str:
    """What MkDocs indents under `!!! note` is prose and not code, as it is under a list item."""
    return f"\n{admonition[1]}-   {admonition[2] or ''}"


def _address_in(tag: re.Match[str], attribute: str) -> Field | None:
    found = re.compile(rf"""\s{attribute}=["']([^"'<>]+)""").search(tag.string, *tag.span())
    return found and Field(found[1].replace("&amp;", "&"), Span(*found.span(1)))


class _Walk:
    def __init__(self, text: str, mdx: bool) -> None:
        self.markup = Markup(text)
        self.mdx = mdx
        self.source = _ADMONITION.sub(_as_list_item, as_markdown(text, mdx=mdx))
        if front := front_matter(text):
            self.markup.front_matter = front
            self.markup.hidden.append(front)
        self.pieces: list[str] = []
        self.length = 0
        self.passage_start = 0
        self.first: int | None = None  # where the open passage was typed
        self.last = 0
        self.level = 0
        self.item: Item | None = None
        self.quotes: list[Span] = []  # an HTML one is empty, since its end is not known
        self.table: Span | None = None
        self.cells: list[int] = []
        self.depth = 0
        self.skipped: tuple[dict[str, str], int] | None = None  # the event, and offset, to resume at
        self.opened: dict[str, tuple[int, int, Field | None]] = {}

    def run(self) -> Markup:
        for event, start, end in events(self.source):
            if self.skipped:
                if event != self.skipped[0] or end != self.skipped[1]:
                    continue
                self.skipped = None
            if event.__class__ is str:
                if event != "Rule":
                    self.show("\n", end - 1)
                continue
            ((kind, value),) = event.items()
            if kind == "Text":
                self.text(value, start, end)
            elif kind == "Start":
                self.open(value, start, end)
            elif kind == "End":
                self.close(value, end)
            else:
                self.inline(kind, value, start, end)
        self.markup.shown = "".join(self.pieces)
        self.add_bare_links()
        if re.search(r"\]:(?<=\d\]:)", self.source):
            self.markup.numbered_links = {
                label: self.target(link.value, "", *link.span)
                for label, link in self.definitions.items()
                if re.fullmatch(r"[1-9][0-9]{0,2}", label)
            }
        return self.markup

    def show(self, piece: str, start: int) -> None:
        self.markup.shown_starts.append(self.length)
        self.markup.typed_starts.append(start)
        self.pieces.append(piece)
        self.length += len(piece)

    def text(self, value: str, start: int, end: int) -> None:
        if self.first is None:
            self.first = start
        self.last = end
        if len(value) == end - start:
            self.show(value, start)
        else:
            self.unescape(start, end)

    def unescape(self, start: int, end: int) -> None:
        for escape in re.compile(ESCAPE).finditer(self.source, start, end):
            self.show(self.source[start : escape.start()], start)
            if escape[1]:
                start = escape.start(1)
            else:
                from html import unescape

                self.show(unescape(escape[0]), escape.start())
                start = escape.end()
        self.show(self.source[start:end], start)

    def open(self, value: Any, start: int, end: int) -> None:
        details: Any
        tag, details = (value, None) if value.__class__ is str else next(iter(value.items()))
        if tag in _EMPHASIS:
            self.reach(start, end)
        elif tag == "Link":
            self.open_link(details, start, end)
        elif tag == "Image":
            self.reach(start, end)
            self.skipped = {"End": tag}, end
        elif tag == "TableCell":
            if self.first is not None:
                self.show(CELL_BREAK, max(self.last, start - len(CELL_BREAK)))
            self.cells.append(self.length)
        else:
            self.end_passage()
            if tag != "Paragraph":
                self.open_block(tag, details, start, end)

    def open_block(self, tag: str, details: Any, start: int, end: int) -> None:
        if tag == "Item":
            number = _ITEM_NUMBER.match(self.source, start)
            label_span = Span(*number.span(1)) if number else Span(start, start + 1)
            self.item = Item(Span(start, end), number[1] if number else None, label_span, self.item)
        elif tag == "FootnoteDefinition":
            label_span = Span(start, self.source.index("]:", start) + 1)
            self.item = Item(Span(start, end), f"^{details}", label_span, self.item)
        elif tag == "BlockQuote":
            self.quotes.append(Span(start, end))
        else:
            self.open_leaf(tag, details, start, end)
            return
        self.depth += 1
        self.markup.depth = max(self.markup.depth, self.depth)

    def open_leaf(self, tag: str, details: Any, start: int, end: int) -> None:
        if tag == "Heading":
            self.level = int(details["level"][1])
        elif tag == "Table":
            self.table = Span(start, end)
        elif tag in ("TableHead", "TableRow"):
            self.cells = []
        elif tag == "HtmlBlock":
            self.html(start, end)
        elif tag == "CodeBlock" and not (self.mdx and details == "Indented"):  # MDX only indents
            span = Span(start, end)
            self.markup.hidden.append(span)
            self.markup.passages.append(
                Passage(self.length, self.length, BlockKind.CODE, span, 0, self.item, None)
            )
            self.skipped = {"End": tag}, end

    def close(self, value: Any, end: int) -> None:
        tag = value if value.__class__ is str else next(iter(value))
        if tag in _EMPHASIS or tag in ("Image", "TableCell"):
            return
        if tag == "Link":
            self.close_link("link", end)
            return
        self.end_passage()
        if tag in ("Item", "FootnoteDefinition"):
            if tag != "Item":
                self.keep_empty_footnote()
            self.item = self.item and self.item.parent
            self.depth -= 1
        elif tag == "BlockQuote":
            while (quote := self.quotes.pop()).start == quote.end:
                pass  # an unclosed `<blockquote>` ends with the quote around it
            self.depth -= 1
        elif tag == "Table":
            self.table = None
        self.level = 0

    def keep_empty_footnote(self) -> None:
        passages, item = self.markup.passages, self.item
        if item and not (passages and passages[-1].span.start > item.span.start):
            passages.append(
                Passage(self.length, self.length, BlockKind.FOOTNOTE, item.label_span, 0, item, None)
            )

    def reach(self, start: int, end: int) -> None:
        if self.first is None:
            self.first = start
        self.last = end

    def end_passage(self) -> None:
        if self.first is None:
            return
        if self.level:
            kind = BlockKind.HEADING
        elif self.table:
            kind = BlockKind.TABLE
        elif self.item and (self.item.label or " ")[0] == "^":
            kind = BlockKind.FOOTNOTE
        elif self.item and not (self.quotes and self.quotes[-1] > self.item.span):
            kind = BlockKind.LIST_ITEM
        else:
            kind = BlockKind.QUOTE if self.quotes else BlockKind.PARAGRAPH
        holder = self.table or (self.quotes[0] if self.quotes else None)
        span = Span(self.first, self.last)
        cells = self.cells if self.table else ()
        passage = Passage(self.passage_start, self.length, kind, span, self.level, self.item, holder, cells)
        self.markup.passages.append(passage)
        if cells:
            self.markup.table_heads.setdefault(holder, passage)
        self.pieces.append("\n\n")
        self.passage_start = self.length = self.length + 2
        self.first = None
        self.opened.clear()

    def inline(self, kind: str, value: str, start: int, end: int) -> None:
        if kind == "InlineHtml" and self.is_placeholder(value):
            self.text(self.source[start:end], start, end)
        elif kind == "InlineHtml":
            self.html(start, end)
        elif kind == "FootnoteReference" or (kind == "InlineMath" and self.source[end : end + 1].isdigit()):
            self.text(self.source[start:end], start, end)  # two prices, as in "$5-$9", are no formula
        elif kind != "Html":
            self.reach(start, end)
            self.markup.literals.append(Span(self.length, self.length + len(value)))
            self.show(value, start + (end - start - len(value)) // 2)
            if kind == "Code":
                self.markup.hidden.append(Span(start, end))

    def is_placeholder(self, tag: str) -> bool:
        """Such as `<path>`, pasted from a manual. Markdown takes it for HTML, but it is never closed."""
        bare = re.fullmatch(r"<([A-Za-z][\w-]*)[\w -]*>", tag)
        return bool(bare and bare[1].lower() not in self.elements)

    @cached_property
    def elements(self) -> set[str]:
        closed = {name.lower() for name in re.findall(r"</([A-Za-z][\w-]*)", self.source)}
        return {*closed, *_HTML_BREAKS, "br", "hr", "wbr", "td", "th", "sup", "cite"}

    def html(self, start: int, end: int) -> None:
        for token in re.compile(_HTML).finditer(self.source, start, end):
            self.html_text(start, token.start())
            start = token.end()
            if token["tag"]:
                self.html_tag(token["tag"].lower(), token)
            elif token["code"] and token.end() == end and "</" not in token[0]:
                self.html_tag("code", token)  # inline, where each tag is an event of its own
            else:
                self.markup.hidden.append(Span(*token.span()))
                if token["comment"]:
                    self.markup.comments.append(Span(*token.span()))
        self.html_text(start, end)

    def html_text(self, start: int, end: int) -> None:
        typed = self.source[start:end]
        if typed.strip(" \t\n>"):
            first, opens_passage = end - len(typed.lstrip()), self.first is None
            self.reach(first, start + len(typed.rstrip()))
            self.unescape(first if opens_passage else start, end)
        elif typed and self.first is not None:
            self.show(" ", start)

    def html_tag(self, tag: str, token: re.Match[str]) -> None:
        start, end = token.span()
        if tag in ("sup", "code"):
            self.opened[tag] = (self.length, start, None)
        elif tag == "a" and (href := _address_in(token, "href")):
            self.reach(start, end)
            self.opened[tag] = (self.length, start, href)
        elif tag == "/a":
            self.close_link("a", end)
        elif tag == "/sup" and (opened := self.opened.pop("sup", None)):
            self.markup.superscripts.append(Span(opened[0], self.length))
        elif tag == "/code" and (opened := self.opened.pop("code", None)):
            self.markup.literals.append(Span(opened[0], self.length))
            self.markup.hidden.append(Span(opened[1], end))
        elif tag in ("q", "/q"):
            self.text("“" if tag == "q" else "”", *((end - 1, end) if tag == "q" else (start, start + 1)))
        elif tag in ("br", "/td") and self.first is not None:
            self.show("\n", start)
        elif tag.lstrip("/") in _HTML_BREAKS and not self.table:
            self.end_passage()
        if not self.table:
            self.html_quote(tag, token)

    def html_quote(self, tag: str, token: re.Match[str]) -> None:
        start = token.start()
        is_open = self.quotes and self.quotes[-1].start == self.quotes[-1].end
        if tag == "blockquote":
            self.quotes.append(Span(start, start))
            if url := _address_in(token, "cite"):
                self.markup.quote_sources[self.quotes[-1]] = url
        elif is_open and tag == "/blockquote":
            self.quotes.pop()
        elif self.quotes and tag in ("cite", "footer"):
            before = self.source[max(0, start - 8) : start].rstrip(" ")
            if before.endswith(("\n", "\n>")) or (is_open and not before.endswith(("—", "–", "-"))):
                self.text("\n— ", start, start + 3)  # what follows is the credit

    def open_link(self, link: dict[str, str], start: int, end: int) -> None:
        self.reach(start, end)
        url = self.target(link["dest_url"], link["id"], start, end)
        self.opened["link"] = (self.length, start, url)
        if link["id"].isdigit() and re.fullmatch(r"(\[\d{1,3}\]){1,2}", self.source[start:end]):
            # `[1]` and `[1][2]` are markers, even where `[1]: https://…` makes links of them.
            self.show(self.source[start:end], start)
            self.skipped = {"End": "Link"}, end

    def close_link(self, name: str, end: int) -> None:
        if (opened := self.opened.pop(name, None)) and opened[2]:
            self.last = end
            self.markup.anchors.append(Anchor(opened[0], self.length, Span(opened[1], end), opened[2]))

    def target(self, url: str, label: str, start: int, end: int) -> Field:
        if label and (definition := self.definitions.get(label.lower())):
            start, end = definition.span
        found = self.source.rfind(url, start, end)
        if url and found >= 0:
            return Field(url, Span(found, found + len(url)))
        escaped = re.compile(r"\][(:]\s*<?([^\s>]+?)>?\)?\Z").search(self.source, max(start, end - 4096), end)
        return Field(url, Span(*escaped.span(1)) if escaped else Span(start, end))

    @cached_property
    def definitions(self) -> dict[str, Field]:
        return link_definitions(self.source)

    def add_bare_links(self) -> None:
        """GitHub makes a link of any address in the text. It is read as typed: `__init__` is not bold."""
        markup = self.markup
        markup.anchors.sort()
        bare, reached = [], 0
        for scheme in re.finditer(r"https?://|HTTPS?://|Https?://|file://", markup.shown):
            start = scheme.start()
            if start < reached or markup.is_literal(start) or markup.anchor_at(start):
                continue
            if url := address_at(self.source, markup.typed_at(start)):
                reached = markup.shown_at(url.span.end - 1) + 1
                bare.append(Anchor(start, reached, url.span, url))
        markup.anchors = sorted(markup.anchors + bare)
