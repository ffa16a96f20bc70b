"""GraphQL, executed for real over the part of GitHub's schema that the App may use."""

from functools import cache

import graphql

from tests.standins.github.routing import demand, route

_MAX_TEXT_BYTES = 512_000
_SCHEMA = """
scalar BigInt
type Query { repository(owner: String!, name: String!): Repository }
type Repository { object(expression: String): GitObject, pullRequest(number: Int!): PullRequest }
interface GitObject { oid: String! }
type Tree implements GitObject { oid: String! }
type Commit implements GitObject { oid: String! }
type Blob implements GitObject {
  oid: String!, byteSize: Int!, isBinary: Boolean, isTruncated: Boolean!, text: String
}
type PullRequest { reviewThreads(first: Int, after: String): Threads! }
type Threads { pageInfo: PageInfo!, nodes: [Thread] }
type PageInfo { hasNextPage: Boolean!, endCursor: String }
type Thread {
  id: ID!, isResolved: Boolean!, isOutdated: Boolean!, path: String!, line: Int
  comments(first: Int): Comments!
}
type Comments { totalCount: Int!, nodes: [Comment] }
type Comment { id: ID!, fullDatabaseId: BigInt, body: String!, viewerDidAuthor: Boolean! }
"""


class _Denied(Exception):
    def __init__(self, kind):
        self.kind = kind


@cache
def _schema():
    return graphql.build_schema(_SCHEMA)


@cache
def _parsed(text):
    document = graphql.parse(text)
    errors = graphql.validate(_schema(), document)
    demand(not errors, f"the query is not valid: {errors}")
    return document


@route("POST", "/graphql", "metadata:read")
def execute(call):
    body = call.request.json()
    variables = body.get("variables") or {}

    def repository(_, owner, name):
        repo = call.github.repositories.get(f"{owner}/{name}")
        if not repo or repo.installation is not call.installation:
            raise _Denied("NOT_FOUND")
        # One call to git serves all of a query's files.
        names = [value for value in variables.values() if isinstance(value, str) and ":" in value]
        objects = dict(zip(names, repo.git.objects(names), strict=True)) if names else {}

        def find(_, expression):
            _needs(call, "contents")
            return _object(
                objects[expression] if expression in objects else repo.git.objects([expression])[0]
            )

        return {"object": find, "pullRequest": lambda _, number: _pull(call, repo.pulls.get(number))}

    root = {"repository": repository}
    result = graphql.execute_sync(_schema(), _parsed(body["query"]), root, variable_values=variables)
    for error in result.errors or ():
        demand(isinstance(error.original_error, _Denied), f"the query failed: {error!r}")
    errors = [{"type": error.original_error.kind, "message": "Refused"} for error in result.errors or ()]
    return {"data": result.data, **({"errors": errors} if errors else {})}


def _needs(call, permission):
    if permission not in call.permissions:
        raise _Denied("FORBIDDEN")


def _object(found):
    if not found:
        return None
    sha, kind, data = found
    is_binary = b"\0" in data[:8000]
    return {
        "__typename": kind.title(),
        "oid": sha,
        "byteSize": len(data),
        "isBinary": is_binary,
        "isTruncated": len(data) > _MAX_TEXT_BYTES,
        # JSON cannot carry other encodings, so this text is not always the file.
        "text": None if is_binary else data[:_MAX_TEXT_BYTES].decode("utf-8-sig", errors="replace"),
    }


def _pull(call, pull):
    _needs(call, "pull_requests")
    if not pull:
        raise _Denied("NOT_FOUND")

    def threads(_, first, after=None):
        assert 1 <= first <= 100
        start = int(after or 0)
        more = start + first < len(pull.review_comments)
        nodes = [_thread(call, pull, comment) for comment in pull.review_comments[start : start + first]]
        return {"pageInfo": {"hasNextPage": more, "endCursor": str(start + first)}, "nodes": nodes}

    return {"reviewThreads": threads}


def _thread(call, pull, comment):
    line = pull.line_now(comment)
    is_ours = comment.login == call.github.login
    first = {
        "id": comment.id,
        "fullDatabaseId": str(comment.id),
        "body": comment.body,
        "viewerDidAuthor": is_ours,
    }
    return {
        "id": f"T_{comment.id}",
        "isResolved": comment.resolved,
        "isOutdated": line is None,
        "path": comment.path,
        "line": line,
        "comments": {"totalCount": 1 + len(comment.replies), "nodes": [first]},
    }
