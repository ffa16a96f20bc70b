import json
import re

import jsonschema

from checks.schemas import load_schema
from tests.filings import paragraph, pdf, word

RULE = "Federal Rule of Civil Procedure 12(b)(6)"
PARAGRAPHS = [
    f"We move under {RULE}. See Bell Atlantic Corp. v. Twombly, 550 U.S. 544 (2007). Id. at 555.",
    f"{RULE} applies to 42 U.S.C. § 2000 and 29 C.F.R. § 1601.20 [CITATION:cit_002].",
    "Smith v. Jones, 999 F.3d 456 (2d Cir. 2045); Doe v. Roe, 1 F.9th 2 (2d Cir. 2020); "
    "Doe v. Poe, 1 Xyz. 2 (2020).",
]


def export(project, *paths):
    result = project.run("report", *paths, "--offline", "--format", "citation-json", "-o", "-")
    exported = json.loads(result.stdout)
    jsonschema.validate(exported, load_schema("citation-json"))
    return exported


def stripped(document):
    ids = "|".join(citation["id"] for citation in document["citations"])
    return [re.sub(rf"\[/?CITATION:(?:{ids})\]", "", block["text"]) for block in document["content"]]


def test_the_specifications_document(project):
    project.write({"motion_to_dismiss.docx": word("".join(map(paragraph, PARAGRAPHS)))})
    document = export(project, "motion_to_dismiss.docx")["document"]
    assert document["metadata"] == {
        "filename": "motion_to_dismiss.docx",
        "uploadDate": "2026-01-25T00:00:00Z",
        "documentType": "motion",
        "totalCitations": 8,
    }
    assert stripped(document) == PARAGRAPHS
    assert all(f"[CITATION:cit_001]{RULE}[/CITATION:cit_001]" in b["text"] for b in document["content"][:2])
    rule, case, short, statute, regulation, *doubtful = document["citations"]
    assert [list(cited["extractedComponents"].values()) for cited in (rule, case, statute, regulation)] == [
        ["Federal Rules of Civil Procedure", "12", "b(6)"],
        [["Bell Atlantic Corp.", "Twombly"], "U.S.", "544", "U.S.", 2007],
        ["42", "U.S.C.", "2000", None],
        ["29", "C.F.R.", "1601.20"],
    ]
    assert short["lookup"]["authority"] == case["id"]
    assert [c["tier_1"]["status"] for c in doubtful] == ["VALID_FORMAT", "INVALID_FORMAT", "AMBIGUOUS_FORMAT"]
    assert doubtful[0]["lookup"]["findings"][0]["rule"] == "future-date"
    assert (case["tier_2"], case["tier_3"], case["lookup"]["status"]) == (None, None, "unverified")


def test_headings_and_sources_that_are_not_legal(project):
    entry = 'Example Docs. "On 42 U.S.C. § 1983". https://docs.example.com/a'
    project.write({"notes.md": f"## Findings\n\nIt is so [1].\n\n## Sources\n\n1. {entry}\n"})
    document = export(project, "notes.md")["document"]
    assert document["content"][0] == {"type": "heading", "id": "heading_001", "level": 2, "text": "Findings"}
    assert stripped(document)[-1].endswith(entry)
    assert [citation["lookup"]["kind"] for citation in document["citations"]] == ["source", "statute"]
    assert re.findall(r"\[(/?)CITATION:cit_00(\d)", document["content"][-1]["text"]) == [
        ("", "1"),
        ("", "2"),
        ("/", "2"),
        ("/", "1"),
    ]


def test_several_documents_give_an_array(project):
    project.write({"a.pdf": pdf("So held in Terry v. Ohio, 392", "U.S. 1 (1968)."), "b.docx": b"broken"})
    across_pages, broken = (item["document"] for item in export(project, "."))
    assert across_pages["content"][0]["text"].count("CITATION:cit_001") == 2
    assert "damaged" in broken["metadata"]["unreadable"]
