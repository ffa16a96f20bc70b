"""Keeps our review comments in step with the findings: each is posted once, and removed when solved."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

from bot.github.changes import Comparison, ensure_current
from bot.github.connection import Json
from bot.github.errors import NotFound, Rejected
from bot.github.repository import Pull, Repository
from bot.github.suggestions import Suggestion, suggestions
from checks.model.findings import Finding
from checks.model.report import Report
from checks.reports.markdown import escape, explanation, fenced
from checks.text.wording import counted, shorten

MAX_COMMENTS = 30  # standing at once: more trip GitHub's abuse limits, and bury the conversation

# Read only at the very start of our own comments, where no document's text can stand.
_MARKER = re.compile(r"<!-- citewarden:1 ([0-9a-f. ]+) -->")
_THREADS = """
query OpeningComments($owner: String!, $name: String!, $number: Int!, $cursor: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $cursor) {
        nodes {
          line
          isResolved
          isOutdated
          comments(first: 1) { totalCount nodes { fullDatabaseId viewerDidAuthor body } }
        }
        pageInfo { endCursor hasNextPage }
      }
    }
  }
}
"""


class Thread(NamedTuple):
    comment: int
    keys: Sequence[str]
    line: int | None  # None once its lines have changed
    has_replies: bool
    is_resolved: bool


def path_key(path: str) -> str:
    return blake2b(path.encode(errors="replace"), digest_size=4).hexdigest()


def finding_key(finding: Finding) -> str:
    """Names a finding whatever moves around it. Equal findings in one file share a key."""
    return f"{path_key(finding.path)}.{finding.fingerprint[:12]}"


class Review:
    def __init__(self, repository: Repository, pull: Pull) -> None:
        self._repository = repository
        self._client = repository.client
        self._pull = pull
        self._threads = self._client.meanwhile(lambda: list(self._own_threads()))

    def update(self, report: Report, comparison: Comparison) -> None:
        threads = self._threads.result()
        # A date that we have just confirmed is worth offering, though it was stale before this change.
        refreshed = [finding for finding in report.older if finding.rule == "stale-source" and finding.fix]
        standing, uncommented = _pair(threads, [*report.findings, *refreshed])
        # An unfinished run cannot tell a solved finding from one that it never reached.
        solved = [] if report.unattempted else [t for t in threads if t.comment not in standing]
        room = MAX_COMMENTS - sum(t.comment in standing and not t.is_resolved for t in threads)
        wanted = sorted(_suggest(report, uncommented, comparison), key=_mildness)
        if comments := [_comment(suggestion) for suggestion in wanted[: max(room, 0)]]:
            self._post(comments, left_out=len(wanted) - len(comments))
        for thread in solved:
            if not thread.has_replies:
                with suppress(NotFound):
                    self._client.write("DELETE", f"{self._repository.path}/pulls/comments/{thread.comment}")

    def _post(self, comments: Sequence[Json], left_out: int) -> None:
        path = f"{self._repository.path}/pulls/{self._pull.number}"
        body = f"Citewarden has {counted(len(comments), 'suggestion')}. Its check lists every finding."
        if left_out:
            body += (
                f" It will offer {left_out:,} more as these are applied; `citewarden check --fix` is quicker."
            )
        commit = {"commit_id": self._pull.head}
        with suppress(Rejected):
            review = {**commit, "event": "COMMENT", "body": body, "comments": comments}
            self._client.write("POST", f"{path}/reviews", review)
            return
        # One bad comment fails a whole review, and GitHub does not say which.
        ensure_current(self._repository, self._pull)
        posted = {thread.comment: thread for thread in self._own_threads()}
        earlier = {thread.comment for thread in self._threads.result()}
        landed = [list(thread.keys) for number, thread in posted.items() if number not in earlier]
        for comment in comments:
            if _keys_in(comment["body"]) not in landed:
                with suppress(Rejected):
                    self._client.write("POST", f"{path}/comments", {**commit, **comment})

    def _own_threads(self) -> Iterator[Thread]:
        repository, cursor = self._repository, None
        while True:
            found = self._client.query(
                _THREADS,
                owner=repository.owner,
                name=repository.name,
                number=self._pull.number,
                cursor=cursor,
            )
            page = found["repository"]["pullRequest"]["reviewThreads"]
            for node in filter(None, page["nodes"] or ()):  # the schema allows null at every level
                for first in filter(None, node["comments"]["nodes"] or ()):
                    if first["viewerDidAuthor"] and (keys := _keys_in(first["body"])):
                        line = None if node["isOutdated"] else node["line"]
                        replied = node["comments"]["totalCount"] > 1
                        yield Thread(
                            int(first["fullDatabaseId"] or 0), keys, line, replied, node["isResolved"]
                        )
            if not page["pageInfo"]["hasNextPage"]:
                return
            cursor = page["pageInfo"]["endCursor"]


def _pair(
    threads: Sequence[Thread], findings: Sequence[Finding]
) -> tuple[set[int], Mapping[str, list[Finding]]]:
    """The comments whose findings remain, and by path the findings that have no comment."""
    waiting: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        waiting[finding_key(finding)].append(finding)
    standing = set()
    # Of equal findings, a comment that still has its line takes the nearest.
    for thread in sorted(threads, key=lambda thread: (thread.line is None, thread.comment)):
        for key in thread.keys:
            if equal := waiting.get(key):
                distances = [abs(finding.location.end_line - (thread.line or 0)) for finding in equal]
                del equal[distances.index(min(distances))]
                standing.add(thread.comment)
    uncommented: dict[str, list[Finding]] = defaultdict(list)
    for equal in waiting.values():
        for finding in equal:
            uncommented[finding.path].append(finding)
    return standing, uncommented


def _suggest(
    report: Report, findings: Mapping[str, list[Finding]], comparison: Comparison
) -> Iterator[Suggestion]:
    for document, *_ in report.documents:
        fixable = [finding for finding in findings.get(document.path, ()) if finding.fix]
        if fixable and (patch := comparison.patch_of(document.path)):
            yield from suggestions(document, fixable, patch, document.path not in comparison.head.not_utf8)


def _mildness(suggestion: Suggestion) -> int:
    return -max(finding.severity.weight for finding in suggestion.findings)


def _comment(suggestion: Suggestion) -> Json:
    findings, first, last, text = suggestion
    titles = dict.fromkeys(escape(shorten(finding.fix.title)) for finding in findings if finding.fix)
    is_safe = all(finding.fix and finding.fix.safe for finding in findings)
    caution = "" if is_safe else " This changes what the document says, so read it first."
    parts = [
        f"<!-- citewarden:1 {' '.join(map(finding_key, findings))} -->",
        *dict.fromkeys(map(explanation, findings)),
        f"**{'. '.join(title.rstrip('.') for title in titles)}.**{caution}",
        fenced(text, "suggestion"),
    ]
    comment = {"path": findings[0].path, "body": "\n\n".join(parts), "line": last, "side": "RIGHT"}
    return comment | ({"start_line": first, "start_side": "RIGHT"} if first < last else {})


def _keys_in(body: str) -> list[str]:
    marker = _MARKER.match(body)
    return marker[1].split() if marker else []
