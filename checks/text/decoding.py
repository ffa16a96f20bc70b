"""Bytes to text, and the limit on how many."""

from typing import NamedTuple

from checks.model.documents import Unreadable

MAX_TEXT_BYTES = 25_000_000
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252"]


class Decoded(NamedTuple):
    saved: str  # with the file's own line ends
    encoding: str

    @property
    def line_end(self) -> str:
        # Git ends lines at "\n" alone, so a stray "\r" counts only in a file that has no other.
        if "\n" not in self.saved:
            return "\r" if "\r" in self.saved else "\n"
        return "\r\n" if "\r\n" in self.saved else "\n"

    @property
    def text(self) -> str:
        return self.saved.replace(self.line_end, "\n")


def decode(data: bytes) -> Decoded:
    import chardet

    if len(data) > MAX_TEXT_BYTES:
        raise Unreadable(f"This file is over the limit of {MAX_TEXT_BYTES // 10**6} MB. Split it.")
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=MAX_TEXT_BYTES)["encoding"]
    if encoding is None:
        raise Unreadable("This file is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return Decoded(data.decode(encoding, errors="replace"), encoding)
