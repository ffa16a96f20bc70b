"""Web addresses, as text."""

import re
from collections.abc import Iterable

_PARTS = re.compile(r"\s*https?://(?:[^/?#\\]*@)?(\[[^\]/]*\]|[^/?#:\\\s]+)(:\d*)?([^?#]*)(\?[^#]*)?", re.I)


def is_web_address(url: str) -> bool:
    return _PARTS.match(url) is not None


def host_of(url: str) -> str:
    """In lower case; empty for anything but an http(s) address."""
    parts = _PARTS.match(url)
    return parts[1].lower().rstrip(".") if parts else ""


def path_of(url: str) -> str:
    parts = _PARTS.match(url)
    return parts[3] if parts else ""


def on_domain(host: str, domains: Iterable[str]) -> bool:
    """Whether the host is one of the domains, or lies under one."""
    return f".{host}".endswith(tuple(f".{domain}" for domain in domains))


def page_key(url: str) -> str:
    """Equal for addresses that differ only in scheme, `www.`, a final slash or the fragment."""
    parts = _PARTS.match(url)
    if not parts:
        return url.partition("#")[0]
    return parts[1].lower().removeprefix("www.") + (parts[2] or "") + parts[3].rstrip("/") + (parts[4] or "")
