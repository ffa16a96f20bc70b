"""The JSON Schemas that we validate with and publish."""

import json
from functools import cache
from pathlib import Path
from typing import Any

SCHEMA_NAMES = ("quiz", "citation", "evidence", "citation-json", "config")


@cache
def load_schema(name: str) -> dict[str, Any]:
    """A schema that stands alone: one that it names by file is written into it."""

    def inlined(part: dict[str, Any]) -> dict[str, Any]:
        other = part.get("$ref")
        if isinstance(other, str) and other.endswith(".json"):
            return {key: value for key, value in load_schema(other[:-5]).items() if key != "$schema"}
        return part

    text = Path(__file__).with_name(f"{name}.json").read_text(encoding="utf-8")
    schema: dict[str, Any] = json.loads(text, object_hook=inlined)
    return schema
