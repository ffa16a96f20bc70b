import json
import re
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import pytest
from referencing import Registry

from tests import review_samples as samples

SCHEMA = (
    Path(__file__).parents[3] / ".tools/node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
)

NOTE = """\
😀 Logs are kept [1].【5†L1-L2】

## Sources

1. **[T1/S1]** Example Docs. "Logs 😀". Retrieved January 20, 2026. https://a.example/logs?utm_source=chatgpt.com
"""


def sarif(project):
    return json.loads(project.run("check", "--offline", "--format", "sarif").stdout)


@pytest.mark.skipif(not SCHEMA.exists(), reason="the SARIF schema is not installed: run `make peers`")
@pytest.mark.parametrize(
    "files", [{}, {**samples.ALL, "a b#é.md": NOTE, "cut.json": '{"isQuiz": true', "a.docx": b"PK"}]
)
def test_it_satisfies_the_published_schema(project, files):
    log = sarif(project.write(files))
    jsonschema.Draft7Validator(json.loads(SCHEMA.read_text()), registry=Registry()).validate(log)
    assert bool(log["runs"][0]["results"]) == bool(files)


def test_results_match_the_findings_and_name_their_rules(project):
    (run,) = sarif(project.write({**samples.ALL, "a b#é.md": NOTE}))["runs"]
    rules = run["tool"]["driver"]["rules"]
    found = []
    for result in run["results"]:
        rule, place = rules[result["ruleIndex"]], result["locations"][0]["physicalLocation"]
        assert rule["id"] == result["ruleId"]
        assert rule["fullDescription"]["text"].startswith(rule["shortDescription"]["text"] + " Why:")
        assert re.fullmatch(r"[\w/.%-]+", place["artifactLocation"]["uri"], re.ASCII)
        found.append((rule["id"], unquote(place["artifactLocation"]["uri"]), *place["region"].values()))
    keys = ("rule", "path", "line", "column", "end_line", "end_column")
    assert found == [tuple(finding[key] for key in keys) for finding in project.check().findings]


def test_applying_its_fixes_gives_what_fix_writes(project):
    results = sarif(project.write({"notes.md": NOTE}))["runs"][0]["results"]
    starts = [0, *(end.end() for end in re.finditer("\n", NOTE))]
    edits = [
        (
            *(
                starts[edit["deletedRegion"][f"{end}Line"] - 1] + edit["deletedRegion"][f"{end}Column"] - 1
                for end in ("start", "end")
            ),
            edit,
        )
        for result in results
        for fix in result.get("fixes", ())
        for edit in fix["artifactChanges"][0]["replacements"]
    ]
    text = NOTE
    for start, end, edit in sorted(edits, key=lambda edit: -edit[0]):
        text = text[:start] + edit["insertedContent"]["text"] + text[end:]
    project.check("--unsafe-fixes")
    assert len(edits) >= 2
    assert text == project.read("notes.md") != NOTE


def test_fingerprints_are_distinct_and_survive_a_move(project):
    def fingerprints(text):
        results = sarif(project.write({"notes.md": text}))["runs"][0]["results"]
        return [result["partialFingerprints"]["citewarden/v1"] for result in results]

    twice = "One [2]. Two [2].\n\n" + NOTE
    assert len(set(fingerprints(twice))) == len(fingerprints(twice))
    assert fingerprints("A new first line.\n\n" + twice) == fingerprints(twice)


def test_a_sources_words_cannot_become_a_link_or_a_placeholder(project):
    words = "Write [here](page) or {0} in the template to show the first link of every message"
    citation = samples.quiz_citation("page", "Templates", words.replace("first", "last"))
    question = samples.quiz_question(1, "Why?", ["a", "b"], 0, {"correctAnswer": [citation]})
    project.write({**samples.SOURCES, "site/page.html": words, "quiz.json": {"questions": [question]}})
    messages = {one["ruleId"]: one["message"]["text"] for one in sarif(project)["runs"][0]["results"]}
    assert "Write [here\\](page) or {{0}} in" in messages["quote-altered"]
