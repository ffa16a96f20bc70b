"""A repository, its pull requests and their conversations. Every call goes to the base repository."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

from bot.github.client import Client
from bot.github.connection import Json
from bot.github.errors import NotFound, Refused, Rejected


class Pull(NamedTuple):
    number: int
    is_open: bool
    author: str
    head: str
    base: str
    base_branch: str
    changed_files: int | None
    has_comments: bool


class Repository:
    def __init__(self, client: Client, full_name: str) -> None:
        self.client = client
        self.full_name = full_name
        self.owner, self.name = full_name.split("/")
        self.path = f"/repos/{full_name}"
        self._writers: dict[str, bool] = {}
        self._comparisons: dict[str, Future[Json]] = {}

    def pull(self, number: int) -> Pull:
        found = self.client.get(f"{self.path}/pulls/{number}")
        return Pull(
            number=number,
            is_open=found["state"] == "open",
            author=(found.get("user") or {}).get("login", ""),
            head=found["head"]["sha"],
            base=found["base"]["sha"],
            base_branch=found["base"]["ref"],
            changed_files=found.get("changed_files"),
            has_comments=found.get("comments") != 0,
        )

    def comparison(self, base: str, head: str) -> Future[Json]:
        """Unlike a pull request's own list of files, this is pinned to its commits."""
        path = f"{self.path}/compare/{base}...{head}"
        if path not in self._comparisons:
            self._comparisons[path] = self.client.meanwhile(self._compare, path)
        return self._comparisons[path]

    def _compare(self, path: str) -> Json:
        with suppress(Rejected):
            return dict(self.client.get(path, per_page=1))
        # The diff took GitHub too long. A later page has none, but still names the merge base.
        return {**self.client.get(path, per_page=1, page=2), "files": []}

    def open_pulls_at(self, head: str) -> list[int]:
        """GitHub's own index from commits to pull requests misses forks."""
        listed = self.client.pages(f"{self.path}/pulls", state="open")
        return [pull["number"] for pull in listed if pull["head"]["sha"] == head]

    def is_writer(self, login: str) -> bool:
        if login not in self._writers:
            permission = None
            with suppress(NotFound):
                path = f"{self.path}/collaborators/{quote(login, safe='')}/permission"
                permission = login and self.client.get(path)["permission"]
            self._writers[login] = permission in ("admin", "maintain", "write")
        return self._writers[login]

    def own_comments(self, number: int) -> Iterator[str]:
        for comment in self.client.pages(f"{self.path}/issues/{number}/comments"):
            author: Json = comment.get("user") or {}
            if author.get("login", "").endswith("[bot]") and author["login"] == self.client.login():
                yield comment["body"]

    def comment(self, number: int, body: str) -> bool:
        return self._try_to_post(f"issues/{number}/comments", {"body": body})

    def react(self, comment: int, reaction: str) -> bool:
        return self._try_to_post(f"issues/comments/{comment}/reactions", {"content": reaction})

    def _try_to_post(self, path: str, body: Json) -> bool:
        """False where GitHub does not allow it, as in a locked conversation."""
        try:
            self.client.write("POST", f"{self.path}/{path}", body)
        except Refused:
            return False
        return True
