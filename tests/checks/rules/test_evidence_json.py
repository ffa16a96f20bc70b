import json

import pytest
from jsonschema import Draft7Validator

from checks.schemas import SCHEMA_NAMES
from tests.samples import citation_object, quiz


def artifact(**members):
    return {"schema_version": "1.0", "citation": citation_object(), **members}


@pytest.mark.parametrize(
    "document",
    [
        citation_object(),
        citation_object(
            id="cite-SPEC-auth-001-002", tier="T1", reliability="S1", date_published="2025-03-01"
        ),
        citation_object(retrieved_at="2026-01-20T09:00:00.250+01:00"),
        citation_object(source_type="announcement", retrieved_at="2019-01-20T09:00:00Z"),
        citation_object(id="cite-RF-3-1-1", source_url="s3://reports/retention.pdf"),
        citation_object(citation="Example Docs (2025)"),
        [citation_object()],
        {"sources": [citation_object()]},
        artifact(quality={"tier": "T2", "freshness_score": 80}, metadata={"anything": 1}),
        [artifact()],
    ],
)
def test_valid_records_get_no_finding(project, document):
    checked = project.write({"evidence.json": document}).check()
    assert (checked.findings, len(checked.citations)) == ([], 1)


@pytest.mark.parametrize(
    ("document", "key", "words"),
    [
        (citation_object(id="source-1"), "id", "cite-RF-03-01-001"),
        (citation_object(source_url="docs.example.com"), "source_url", "with its protocol"),
        (citation_object(source_url="htps://docs.example.com"), "source_url", "with its protocol"),
        (citation_object(retrieved_at="2026-01-20"), "retrieved_at", "time zone"),
        (citation_object(retrieved_at="2026-01-20T09:00:00"), "retrieved_at", "time zone"),
        (citation_object(retrieved_at="2026-13-20T09:00:00Z"), "retrieved_at", "time zone"),
        (citation_object(date_published="2025"), "date_published", "a date such as"),
        (citation_object(title=""), "title", "filled in"),
        (citation_object(title=" "), "title", "filled in"),
        (citation_object(reliability=2), "reliability", 'Write "S2"'),
        (citation_object(tier="T6"), "tier", '"T4" or "T5"'),
        (artifact(schema_version="2.0"), "schema_version", '"1.0"'),
        (artifact(quality={"freshness_score": 101}), "freshness_score", "at most 100"),
        (artifact(citation=citation_object(title=None)), "citation", 'has no "title"'),
    ],
)
def test_each_error_is_on_its_own_line_in_plain_words(project, document, key, words):
    (finding,) = project.write({"evidence.json": document}).check().findings
    assert finding["rule"] == "invalid-citation-object"
    assert f'"{key}":' in project.read("evidence.json").split("\n")[finding["line"] - 1]
    assert words in finding["message"]


@pytest.mark.parametrize(
    "document",
    [
        {"id": "cite-RF-01-01-001", "title": "Retention"},
        {"schema_version": "1.0", "quality": {"information_quality": "I1"}},
    ],
)
def test_a_record_that_lacks_nearly_everything_is_still_ours(project, document):
    assert set(project.write({"evidence.json": document}).check().rules) == {"invalid-citation-object"}


def test_an_artifact_that_grades_its_source_twice_must_agree_with_itself(project):
    cited = citation_object(tier="T1", reliability="S1")
    record = artifact(citation=cited, quality={"tier": "T3", "source_reliability": "S1"})
    assert project.write({"evidence.json": record}).check().rules == ["inconsistent-grade"]


def test_api_documentation_goes_stale_sooner(project):
    old = {"retrieved_at": "2025-09-01T00:00:00Z"}
    records = [citation_object(**old), citation_object(id="cite-RF-01-01-002", source_type="api_docs", **old)]
    assert project.write({"evidence.json": records}).check().rules == ["stale-source"]


def test_slips_are_fixed_without_inventing_a_time(project):
    spoilt = citation_object(tier="t2", date_published="March 1, 2025", retrieved_at="2026-01-20")
    project.write({"evidence.json": spoilt}).check("--fix")
    assert json.loads(project.read("evidence.json")) == {
        **spoilt,
        "tier": "T2",
        "date_published": "2025-03-01",
    }


@pytest.mark.parametrize("name", SCHEMA_NAMES)
def test_printed_schemas_stand_alone(project, name):
    schema = json.loads(project.run("schema", name).stdout)
    Draft7Validator.check_schema(schema)
    valid = {
        "quiz": quiz(),
        "citation": citation_object(),
        "evidence": artifact(),
        "config": {"links": "all"},
    }
    assert not Draft7Validator(schema).is_valid({"citation": {}, "document": 1})
    assert name not in valid or Draft7Validator(schema).is_valid(valid[name])
