import hashlib
import json
import re

import pytest

from tests import review_samples as samples


def export(project, *paths):
    result = project.run("report", "--offline", "--format", "evidence-json", "-o", "export.json", *paths)
    assert result.exit_code == 0, result.output
    return json.loads(project.read("export.json")), result.stderr


def test_a_source_becomes_an_artifact(project):
    (misquoted, verified, _, unread), _ = export(project.write(samples.ALL), "research")
    page_hash = hashlib.sha256(samples.SOURCES["site/exports.md"].encode()).hexdigest()
    assert verified["citation"] == {
        "id": "cite-RF-04-02-002",
        "source_url": f"{samples.DOCS}/exports",
        "title": "Exporting logs",
        "source_type": "webpage",
        "retrieved_at": "2025-05-02T00:00:00Z",
        "author": "Example Docs",
        "excerpt": "exports are encrypted at rest",
        "tier": "T1",
        "reliability": "S1",
    }
    assert verified["quality"] == {"tier": "T1", "source_reliability": "S1", "freshness_score": 53}
    assert verified["verification"]["content_hash"] == f"sha256:{page_hash}"
    assert verified["verification"]["verified_at"] == "2026-01-25T00:00:00Z"
    assert verified["metadata"]["retrieved_precision"] == "day"

    assert "excerpt" not in misquoted["citation"]
    assert list(misquoted["verification"]) == ["content_hash"]
    assert "verification" not in unread


def test_our_checker_accepts_the_export_and_exporting_it_keeps_its_citations(project):
    artifacts, _ = export(project.write(samples.ALL))
    assert len(artifacts) == 8
    assert all(re.fullmatch(r"cite-[A-Z]+-\d+-\d+-\d{3}", one["citation"]["id"]) for one in artifacts)
    checked = project.check("export.json")
    assert (len(checked.citations), checked.errors) == (8, [])

    project.write({"first.json": artifacts, "export.json": None})
    assert [one["citation"] for one in export(project, "first.json")[0]] == [
        one["citation"] for one in artifacts
    ]


def test_what_is_not_known_is_left_out_and_said(project):
    note = """Claims [1] [2] [3] [4] [5].

## Sources

1. **[T9/S1]** Example Docs. "Odd". Published 2025-10. Retrieved January 5, 2026. https://a.example/café
2. **[T1/S1]** Example Docs. "Never dated". https://a.example/2
3. **[T1/S1]** Example Docs. "From the future". Retrieved 2062-01-20. https://a.example/3
4. **[T1/S1]** Example Docs. "No address". Retrieved 2026-01-20.
5. **[T1/S1]** Example Docs. "Data regions". https://docs.example.com/regions
"""
    (odd, read_today), said = export(project.write({**samples.SOURCES, "a.md": note}))
    assert odd["citation"].keys().isdisjoint({"tier", "date_published"})
    assert odd["citation"]["source_url"] == "https://a.example/caf%C3%A9"
    assert read_today["citation"]["retrieved_at"] == "2026-01-25T00:00:00Z"
    assert "Left out 2 citations with no retrieval date." in said
    assert "Left out 1 citation with no full address." in said
    assert project.check("export.json").errors == []


def test_two_documents_with_one_id_get_distinct_citation_ids(project):
    artifacts, _ = export(project.write({"a.md": samples.RESEARCH, "b.md": samples.RESEARCH}))
    assert [one["citation"]["id"] for one in artifacts] == [f"cite-RF-04-02-00{n}" for n in range(1, 9)]


@pytest.mark.parametrize("folder", ["evidence-docs", "quizzes/current", "quizzes/file-urls", "other-styles"])
def test_exports_of_real_files_pass_our_checker(project, corpora, folder):
    project.environment["CITEWARDEN_TODAY"] = "2026-12-01"
    artifacts, _ = export(project, corpora / folder)
    checked = project.check("export.json")
    assert artifacts
    assert (len(checked.citations), checked.errors) == (len(artifacts), [])
