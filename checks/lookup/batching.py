"""Gathers the single questions of concurrent look-ups into one request."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Mapping, Sequence
from typing import Generic, TypeVar

from checks.lookup.session import Session

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_GATHERING_SECONDS = 0.02


class _Batch(Generic[K]):
    def __init__(self) -> None:
        self.keys: dict[K, None] = {}
        self.sent = False


async def batched(
    session: Session,
    name: str,
    key: K,
    fetch: Callable[[Sequence[K]], Awaitable[Mapping[K, V]]],
    size: int,
) -> V | None:
    """The answer for one key; None if `fetch` left it out. What `fetch` raises reaches every asker."""

    async def no_batches() -> list[_Batch[K]]:
        return []

    batches = await session.once(("batches", name), no_batches)
    if not batches or batches[-1].sent or len(batches[-1].keys) >= size:
        batches.append(_Batch())
    batch = batches[-1]
    batch.keys[key] = None

    async def send() -> Mapping[K, V]:
        await asyncio.sleep(_GATHERING_SECONDS)
        batch.sent = True
        return await fetch(list(batch.keys))

    return (await session.once(batch, send)).get(key)
