"""Bytes to text, and the limit on how many."""

from typing import NamedTuple

from checks.model.documents import Unreadable

MAX_TEXT_BYTES = 25_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]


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
    from charset_normalizer import from_bytes

    if len(data) > MAX_TEXT_BYTES:
        raise Unreadable(f"This file is over the limit of {MAX_TEXT_BYTES // 10**6} MB. Split it.")
    # With no sample to score, the first encoding that fits is chosen. Scores misread real UTF-8 files.
    match = from_bytes(data, cp_isolation=_ENCODINGS, steps=1, chunk_size=0, preemptive_behaviour=False)[0]
    saved = str(match)
    if saved.count("\0", 0, 8000) > 1:
        raise Unreadable("This file is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return Decoded(saved, match.encoding)
