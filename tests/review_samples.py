"""A brief, a quiz and a research note, with the sources that bear them out or do not."""

from contextlib import contextmanager

from tests.standins import caselaw
from tests.standins.model import ModelServer, analysis, suspicious
from tests.standins.wayback import Wayback

DOCS = "https://docs.example.com"

SOURCES = {
    ".citewarden.toml": f'[sources.map]\n"{DOCS}/" = "site/"\n',
    "site/retention.md": (
        "# Log retention\n\nAudit logs are retained for 30 days on every plan. "
        "Deleted logs are not recoverable by support staff.\n"
    ),
    "site/exports.md": (
        "# Exporting logs\n\nExports are encrypted at rest. Each export is signed, and runs once an hour.\n"
    ),
    "site/regions.md": "# Data regions\n\nLogs never leave the region in which they were written.\n",
}

RESEARCH = f"""\
---
id: RF-04-02
---

# Keeping audit logs for a year

Our auditors ask for **twelve months** of history. This note compares what the platform keeps by
default with what we would have to build.

## What the platform keeps

The vendor states that "audit logs are retained for 90 days on every plan" [1]. Whatever the period,
*recovery is not an option* afterwards, so anything that we need for longer has to leave in time.
Hourly exports can carry it, and the manual says that "exports are encrypted at rest" [2].

| Approach | History | Leaves the region |
|---|---|---|
| Platform default | Limited | No [3] |
| Hourly export to `audit-archive` | As long as we like | No [3] |

## Open questions

- One team reports that exports may lag at the end of a month [4].
- Signed exports should satisfy the auditors [7].

## Sources

1. **[T1/S1]** Example Docs. "Log retention". Retrieved 2026-01-20. {DOCS}/retention
2. **[T1/S1]** Example Docs. "Exporting logs". Retrieved 2025-05-02. {DOCS}/exports
3. **[T2/S1]** Example Docs. "Data regions". Retrieved 2024-11-12. {DOCS}/regions
4. **[T4/S3]** Example Forum. "Slow exports". Retrieved 2026-01-20. http://127.0.0.1/slow-exports
   Note: one report, not confirmed.
"""

BRIEF = """\
# Memorandum in support of the motion to dismiss

## I. Legal standard

Under Fed. R. Civ. P. 12(b)(6), a complaint must plead "enough facts to state a claim to relief that is
plausible on its face." *Bell Atlantic Corp. v. Twombly*, 550 U.S. 544, 570 (2007). "Threadbare recitals
of the elements of a cause of action, supported by mere conclusory statements, do suffice."
*Ashcroft v. Iqbal*, 556 U.S. 662, 678 (2009).

## II. The claim is out of time

A bankruptcy stay does not toll the limitation period. *General Wire Spring Co. v. O'Neal Steel*,
556 F.2d 713 (5th Cir. 1977). Nor does the treaty supply a longer one. *Zicherman v. Korean Air Lines
Co.*, 516 F.3d 1237 (11th Cir. 2008).
"""


def quiz_citation(page, title, quotation, online=True, tier=1):
    source = {"type": "documentation", "title": title, "url": f"{DOCS}/{page}", "accessDate": "2026-01-20"}
    return {
        "source": source | ({"onlineUrl": f"{DOCS}/{page}"} if online else {}),
        "authority": {"tier": tier, "organization": "Example Docs", "confidence": 0.9},
        "quotedText": quotation,
    }


def quiz_question(number, text, options, answer, citations, explanation=""):
    return {
        "questionNumber": number,
        "questionText": text,
        "type": "multiple_choice",
        "options": options,
        "correctAnswerIndex": answer,
        "correctAnswer": options[answer],
        "explanation": explanation,
        "citations": citations,
    }


QUIZ = {
    "title": "Audit logs for operators",
    "description": "What every operator should know before a first audit.",
    "isQuiz": True,
    "questions": [
        quiz_question(
            1,
            "Who can recover a deleted log?",
            ["Support staff", "Nobody", "The account's owner"],
            1,
            {
                "question": [quiz_citation("regions", "Data regions", "Logs never leave the region", tier=2)],
                "correctAnswer": [
                    quiz_citation("retention", "Log retention", "Deleted logs are not recoverable")
                ],
                "incorrectOptions": {
                    "0": [
                        quiz_citation(
                            "retention", "Support and retention", "not recoverable by support staff"
                        )
                    ]
                },
            },
            "Deletion is final, which is why exports matter.",
        ),
        quiz_question(
            2,
            "How often does an export run?",
            ["Daily", "Hourly"],
            0,
            {
                "correctAnswer": [
                    quiz_citation(
                        "exports", "Exporting logs", "Each export is signed, and runs once a day.", False
                    )
                ]
            },
        ),
        quiz_question(3, "Are exports signed?", ["Yes", "No"], 0, {}),
    ],
}

ALL = {**SOURCES, "research/audit-logs.md": RESEARCH, "briefs/motion.md": BRIEF, "quiz/operators.json": QUIZ}
ANALYSIS = "The quotation drops a negation, and so reverses the holding. Read the page before filing."


def _doubt_the_misquotation(call):
    if not call.mentions("do suffice"):
        return None
    if call.role == "analyst":
        return analysis(ANALYSIS, "HIGH")
    return None if call.role == "format_validator" else suspicious(reasoning="The case holds the opposite.")


@contextmanager
def services():
    """The variables of a run that has case law, a model and an archive."""
    with (
        caselaw.example_world() as (law, _),
        ModelServer(_doubt_the_misquotation) as model,
        Wayback() as archive,
    ):
        yield law | model.environment | archive.environment
