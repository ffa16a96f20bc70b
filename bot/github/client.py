"""Requests to GitHub. Nothing here sleeps, and no write is ever sent twice."""

import json
import re
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from contextvars import copy_context
from functools import cache
from typing import Any, ParamSpec, Self, TypeVar

import httpx
from githubkit import GitHub
from githubkit.exception import RequestError, RequestFailed, RequestTimeout

from bot.github.credentials import Credentials
from bot.github.errors import (
    Forbidden,
    GitHubError,
    NotFound,
    RateLimited,
    Rejected,
    Unavailable,
    Uninstalled,
)
from bot.metrics import Metrics
from bot.settings import Settings
from checks import __version__

P = ParamSpec("P")
T = TypeVar("T")
Json = dict[str, Any]

_TIMEOUT_SECONDS = 12  # GitHub gives up after 10; a lease must outlast a request
_PERMISSIONS = {
    "check-runs": "Checks (write)",
    "pulls": "Pull requests (write)",
    "issues": "Pull requests (write)",
    "collaborators": "Metadata (read)",
}


@cache
def tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class Client:
    """Acts as one installation, or as the App itself on the paths under `/app`."""

    def __init__(
        self,
        settings: Settings,
        credentials: Credentials,
        metrics: Metrics,
        before_write: Callable[[], None] = lambda: None,
    ) -> None:
        self.app_id = settings.app_id
        self.web_url = settings.web_url
        self._settings = settings
        self._credentials = credentials
        self._metrics = metrics
        self._before_write = before_write
        self._graphql_url = re.sub("/api/v3$", "/api", settings.api_url) + "/graphql"
        self._threads = ThreadPoolExecutor(4)
        self._exits = ExitStack()
        self._limited: RateLimited | None = None
        self._github = GitHub(
            base_url=settings.api_url,
            user_agent=f"citewarden/{__version__}",
            timeout=_TIMEOUT_SECONDS,
            ssl_verify=tls_context(),
            http_cache=False,
            auto_retry=False,
        )

    def __enter__(self) -> Self:
        self._exits.enter_context(self._github)
        self._context = copy_context()  # githubkit keeps its connections in a context variable
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._exits.close()

    def meanwhile(self, call: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> Future[T]:
        """Starts requests whose answer is needed only later."""
        return self._threads.submit(call, *arguments, **named)

    def get(self, path: str, **query: str | int) -> Any:
        return _json(self._read("GET", path, query))

    def pages(self, path: str, key: str | None = None, **query: str | int) -> Iterator[Json]:
        """Every item of a list, which is the reply itself or its member `key`."""
        following: Mapping[str, str | int] | None = {"per_page": 100, **query}
        while following:
            response = self._read("GET", path, following)
            yield from _json(response)[key] if key else _json(response)
            link = response.links.get("next")
            following = {**following, **httpx.URL(link["url"]).params} if link else None

    def write(self, method: str, path: str, body: Json | None = None) -> Any:
        self._before_write()
        return _json(self._authorized(method, path, {}, body))

    def query(self, text: str, **variables: object) -> Any:
        response = self._read("POST", self._graphql_url, {}, {"query": text, "variables": variables})
        reply = _json(response)
        errors = reply.get("errors") or ()
        kinds = {error.get("type") for error in errors}
        if any(re.search("RATE_LIMIT|rate limit", str(error)) for error in errors):
            raise RateLimited(_wait(response))
        if "FORBIDDEN" in kinds:
            raise Forbidden(_lacking("pulls" if "pullRequest" in text else "contents"))
        if "NOT_FOUND" in kinds:
            raise NotFound("GitHub no longer has the repository or the pull request")
        if kinds or not reply.get("data"):
            raise Unavailable("GitHub answered a query only in part")
        return reply["data"]

    def drop_token(self) -> None:
        """A token keeps the permissions that it was made with."""
        self._credentials.drop_token()

    def login(self) -> str:
        """The name under which our comments appear."""
        return self._credentials.login(lambda: f"{self.get('/app')['slug']}[bot]")

    def _read(
        self, method: str, path: str, query: Mapping[str, str | int], body: Json | None = None
    ) -> httpx.Response:
        try:
            return self._authorized(method, path, query, body)
        except _Hiccup:
            # Starting the job again would repeat all its other reads.
            return self._authorized(method, path, query, body)

    def _authorized(
        self, method: str, path: str, query: Mapping[str, str | int], body: Json | None
    ) -> httpx.Response:
        if path.startswith("/app"):
            return self._send(method, path, query, body, self._credentials.app_token())
        with suppress(_Expired):
            return self._send(method, path, query, body, self._credentials.token(self._new_token))
        self._credentials.drop_token()
        return self._send(method, path, query, body, self._credentials.token(self._new_token))

    def _new_token(self, installation: int) -> Json:
        try:
            granted: Json = _json(self._read("POST", f"/app/installations/{installation}/access_tokens", {}))
        except Forbidden:
            raise Forbidden("the App's installation is suspended") from None
        except NotFound:
            raise Uninstalled("the App is no longer installed") from None
        return granted

    def _send(
        self, method: str, path: str, query: Mapping[str, str | int], body: Json | None, token: str
    ) -> httpx.Response:
        if self._limited:  # GitHub may ban a client that carries on
            raise self._limited
        headers = {"Authorization": f"Bearer {token}", "X-GitHub-Api-Version": self._settings.api_version}
        content = None
        if body is not None:
            headers["Content-Type"] = "application/json"
            content = json.dumps(body, ensure_ascii=False).encode(errors="replace")
        status: int | str = "none"
        try:
            reply = self._context.copy().run(
                lambda: self._github.request(
                    method, path, params=query or None, content=content, headers=headers
                )
            )
            status = reply.status_code
            # A response and its stream refer to each other, which would keep every body in memory.
            reply.raw_response.stream = httpx.ByteStream(b"")
            return reply.raw_response
        except RequestFailed as failure:
            status = failure.response.status_code
            if isinstance(refusal := _refusal(failure.response.raw_response, path), RateLimited):
                self._limited = refusal
            raise refusal from None
        except RequestTimeout:
            raise Unavailable("GitHub did not answer in time") from None
        except RequestError:
            raise _Hiccup("the connection to GitHub failed") from None
        finally:
            self._metrics.count("github_requests_total", status=status)


class _Hiccup(Unavailable):
    """A quick failure, after which a read is worth sending once more."""


class _Expired(Unavailable):
    pass


def _json(response: httpx.Response) -> Any:
    try:
        return json.loads(response.content.decode(errors="replace")) if response.content else None
    except ValueError:
        raise Unavailable("GitHub's answer was not JSON") from None


def _refusal(response: httpx.Response, path: str) -> GitHubError:
    status, text = response.status_code, response.text.lower()
    limited = "retry-after" in response.headers or response.headers.get("x-ratelimit-remaining") == "0"
    if status == 429 or (status == 403 and (limited or "rate limit" in text or "abuse" in text)):
        return RateLimited(_wait(response))
    if status == 422 and "submitted too quickly" in text:
        return RateLimited(_wait(response))
    if status >= 500:
        return _Hiccup(f"GitHub answered {status}")
    if status == 401:
        return _Expired("GitHub refused the App's credentials")
    if status == 403 and "suspended" in text:
        return Forbidden("the App's installation is suspended")
    if status == 403 and "archived" in text:
        return Rejected("the repository is archived")
    if status == 403:
        return Forbidden(_lacking(path))
    if status in (404, 410):
        return NotFound("GitHub no longer has the pull request or one of its commits")
    return Rejected(f"GitHub rejected a request with {status}")


def _lacking(path: str) -> str:
    resource = path.split("/")[4:] if path.startswith("/repos/") else [path]
    name = next((name for part, name in _PERMISSIONS.items() if part in resource), "Contents (read)")
    return f"the App lacks the permission {name}, which an owner can grant in the installation's settings"


def _wait(response: httpx.Response) -> float | None:
    headers = response.headers
    with suppress(KeyError, ValueError):
        if "retry-after" in headers:
            return float(headers["retry-after"])
        if headers["x-ratelimit-remaining"] == "0":
            return min(float(headers["x-ratelimit-reset"]) - time.time() + 1, 3601)
    return None
