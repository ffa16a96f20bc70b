"""Checks the stand-in's traffic against the descriptions that GitHub publishes on npm."""

import json
from functools import cache
from pathlib import Path

import graphql
import jsonschema

PACKAGES = Path(__file__).parents[3] / ".tools/node_modules/@octokit"
_REST = PACKAGES / "openapi/generated/api.github.com.json"
_GRAPHQL = PACKAGES / "graphql-schema/schema.graphql"


def are_installed():
    return _REST.exists() and _GRAPHQL.exists()


def faults_in(exchange):
    template, request, response = exchange
    if template == "/graphql":
        errors = _query_errors(request.json()["query"])
        return errors or _result_errors(request.json(), response.body)
    operation = _description()["paths"].get(template, {}).get(request.method.lower())
    if not operation:
        return [f"GitHub has no {request.method} {template}"]
    names = {_resolved(parameter)["name"] for parameter in operation.get("parameters", ())}
    faults = [f"no such parameter: {name}" for name in request.query if name not in names]
    if request.body:
        schema = _resolved(operation["requestBody"]["content"]["application/json"]["schema"])
        faults += [f"no such field: {name}" for name in request.json() if name not in schema["properties"]]
        faults += _errors(schema, request.json())
    if not (described := operation["responses"].get(str(response.status))):
        faults.append(f"no such status: {response.status}")
    elif content := _resolved(described).get("content"):
        faults += _errors(content["application/json"]["schema"], json.loads(response.encoded()[1]))
    return [f"{request.method} {template}: {fault}" for fault in faults]


@cache
def _description():
    def with_null(node):
        """OpenAPI 3.0 says `nullable` where JSON Schema has a type."""
        return {"anyOf": [{"type": "null"}, node]} if node.get("nullable") is True else node

    return json.loads(_REST.read_bytes(), object_hook=with_null)


def _resolved(node):
    while "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        node = _description()["components"][kind][name]
    return node


def _errors(schema, value):
    validator = jsonschema.Draft4Validator({"allOf": [schema], "components": _description()["components"]})
    worst = jsonschema.exceptions.best_match(validator.iter_errors(value))
    return [f"{worst.json_path}: {worst.message[:300]}"] if worst else []


@cache
def _schema():
    return graphql.build_schema(_GRAPHQL.read_text(), assume_valid=True, no_location=True)


@cache
def _query_errors(text):
    return [error.message for error in graphql.validate(_schema(), graphql.parse(text))]


def _result_errors(sent, reply):
    """Serves the reply's data through GitHub's schema, which refuses a wrong type or a null."""
    if "errors" in reply:
        return []
    result = graphql.execute_sync(
        _schema(),
        graphql.parse(sent["query"]),
        reply["data"],
        variable_values=sent["variables"],
        field_resolver=lambda parent, info, **_: parent[info.path.key],
        type_resolver=lambda value, *_: "Blob" if value else "Tree",
    )
    changed = ["the reply does not fit the schema's types"] if result.data != reply["data"] else []
    return [error.message for error in result.errors or ()] or changed
