"""The evidence standard: each of its right and wrong forms, in our own words."""

import pytest

URL = "https://docs.example.com/exports"
READ = "Retrieved 2026-01-25."
ENTRY = f'**[T1/S1]** Example Docs. "Exports". {READ} {URL}'
ANSWER = "https://stackoverflow.com/questions/41/retrying"
BLOG = f'**[T4/S3]** Example Blog. "Stuck exports". {READ} https://blog.example.com/stuck'
REACT = f'**[T1/S1]** React. "Suspense". {{}}{READ} https://react.dev/reference/react/Suspense'


def document(entry, body="Exports are kept for a month [1]."):
    return f"# Exports\n\n{body}\n\n## Sources\n\n1. {entry}\n"


def check(project, text, *arguments):
    return project.write({".citewarden.toml": 'evidence = ["*.md"]\n', "notes.md": text}).check(*arguments)


@pytest.mark.parametrize(
    "text",
    [
        document(ENTRY),
        document(f'**[T1/S1]** Example Inc. "Export API" v4.1. \n   Updated 2025-11-03. {READ} {URL}'),
        document(f'**[T1/S1]** Example Docs. "Exports." Published January 2026. {READ} <{URL}>'),
        document(f'**[T1/S1]** A. B. Example. "What is an "export"? Note: a primer" {READ} {URL}'),
        document(f"**[T1/S1]** Example Docs. [Exports]({URL}). {READ}"),
        document(
            f'**[T2/S2]** writer. "Retrying" (Score: 61, Accepted). \n   Posted 2024-02-09. {READ} {ANSWER}\n'
            "   Note: Compared with the manual, and still right."
        ),
        document(
            f'**[T3/S3]** Example Engineering. "Our export queue". Queue Summit 2025.'
            f"\n   Published 2025-09-30. {READ}"
            " https://engineering.example.com/blog/queue\n\n   One company's design."
        ),
        document(
            f'**[T5/S4]** Anonymous. "A way round". Posted 2022-12-01. {READ} https://forum.example.com/t/41\n'
            "   ⚠️ Warning: Unsigned and old; listed only to show \n   that the idea circulates.",
            "A forum post suggests restarting [1].",
        ),
        document(
            f"{BLOG}\n\nNote: One person's view.", "Restarting may help [1], though nobody confirms it."
        ),
        document(REACT.format("React 19 Documentation. "), "React 19 can wait for data [1]."),
        document(REACT.format("React 19 Documentation. "), "React 18+ can wait for data [1]."),
        document(ENTRY) + "\n### Related\n\n- DD-20-01\n",
        document(ENTRY) + "\nStill to do:\n\n1. Ask the vendor\n2. Measure it\n",
        document(ENTRY).replace("## Sources", "## Research sources and method"),
        document(ENTRY).replace("## Sources", "## Sources that we read\n\nAll are public.\n\n### Tier 1"),
        document(ENTRY) + "\n### Quality\n\n1. Most are T1/S1.\n2. None is from before 2025.\n",
        document(ENTRY) + "\n### Related\n\n- [These notes](notes.md)\n- DD-20-01 (2026)\n",
        document(ENTRY.replace("2026-01-25", "(2026-01-25)")),
        document(f'**[T1/S1]** Example Docs. "Exports". Retrieved from {URL} on 2026-01-25.'),
        document(f'**[T1/S1]** Example Docs. "Exports". {READ}\n   Note: Paid plans only. {URL}'),
        document(ENTRY.replace("**[T1/S1]**", "[**T1/S1**]")),
        document(ENTRY.replace('"Exports"', "「輸出」")),
        document(ENTRY.replace("Exports", "Replacing deprecated calls") + "/deprecated"),
        document(ENTRY.replace("Exports", "Exports (deprecated)"), "Das ist nicht mehr aktuell [1]."),
        document(f"{BLOG} Not verified.", "Ein Neustart hilft vielleicht [1]."),
        document(f"{BLOG} (unverified)", "重启也许有用 [1]。"),
        document(REACT.format("React 19 Documentation. "), "Das ist seit React 18 möglich [1]."),
    ],
)
def test_correct_forms_are_clean(project, text):
    assert check(project, text).findings == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (document(ENTRY, "Kept [1]. Details are at https://docs.example.com today."), "bare-link-citation"),
        (document(ENTRY.replace("**[T1/S1]** ", "")), "missing-grade"),
        (document(ENTRY.replace("T1/S1", "T1")), "missing-grade"),
        (document(ENTRY.replace("T1/S1", "T6/S1")), "invalid-grade"),
        (document(ENTRY.replace("T1/S1", "T#/S#")), "invalid-grade"),
        (document(ENTRY.replace(READ, "")), "missing-retrieved-date"),
        (document(ENTRY.replace(READ, "Retrieved from")), "missing-retrieved-date"),
        (document(ENTRY.replace("2026-01-25", "last week")), "invalid-date"),
        (document(ENTRY.replace("2026-01-25", "2026-01-255")), "invalid-date"),
        (document(ENTRY.replace("2026-01-25", "03/04/2025")), "invalid-date"),
        (document(ENTRY.replace('"Exports". ', "")), "missing-title"),
        (document(ENTRY.replace('"Exports"', '""')), "missing-title"),
        (document(ENTRY.replace("https://", "")), "missing-url"),
        (document(ENTRY.replace(URL, f"\n   Note: Compare {URL}/old")), "missing-url"),
        (document(ENTRY.replace('"Exports". ', "") + '\n   The "paid" plan.'), "missing-title"),
        (document(ENTRY.replace("**[T1/S1]** ", "") + "\n   Note: Once T2/S2."), "missing-grade"),
        (
            f"Kept [1][2].\n\n## Our sources\n\n1. {ENTRY.replace('**[T1/S1]** ', '')}\n2. {ENTRY}/2\n",
            "missing-grade",
        ),
        (
            document(f'**[T1/S1]** writer. "Retry" (Score: 9). Posted 2025-08-01. {READ} {ANSWER}'),
            "overrated-source",
        ),
        (
            document(f'**[T2/S2]** writer. "Retry". Posted 2025-08-01. {READ} {ANSWER}'),
            "missing-answer-metadata",
        ),
        (document(REACT.format(""), "React can wait for data [1]."), "missing-version"),
        (document(REACT.format("v17.0. "), "React 19 can wait for data [1]."), "version-mismatch"),
        (
            document(f"{BLOG}\n   Note: One view.", "The recommended way is to restart [1]."),
            "unhedged-weak-claim",
        ),
        (document(f"{BLOG}\n   Note: One view.", "Restarting fixes exports [1]."), "unhedged-weak-claim"),
        (document(f"{BLOG}\n   Note: One view.", "Señor Café was fixed in May [1]."), "unhedged-weak-claim"),
        (document(f'{BLOG}\n   Excerpt: "just restart"', "It may help [1]."), "unwarned-weak-source"),
        (document(ENTRY.replace("Exports", "Deprecated exports")), "unacknowledged-deprecation"),
        (document(ENTRY.replace('Example Docs. "Exports"', "Dr. Example")), "missing-title"),
        (document(ENTRY.replace('. "Exports"', ", *Exports*")), "entry-format"),
        (document(BLOG, "Restarting may help [1]."), "unwarned-weak-source"),
        (document(f"{BLOG}\n   Note:", "Restarting may help [1]."), "unwarned-weak-source"),
        (
            document(ENTRY.replace("S1", "S3"), "**Overall confidence**: High\n\nKept [1]."),
            "overstated-confidence",
        ),
        (document(ENTRY, "Exports are kept."), "no-inline-citations"),
        ("# Exports\n\nThey are kept.\n", "missing-sources-section"),
    ],
)
def test_each_wrong_form_trips_its_own_rule(project, text, rule):
    assert check(project, text).rules == [rule]


def test_a_strong_source_beside_a_weak_one_carries_the_claim(project):
    text = "---\nconfidence: high\n---\n" + document(
        f"{ENTRY}\n2. {BLOG}\n   Note: One view.", "Kept [1][2]."
    )
    assert check(project, text).findings == []


@pytest.mark.parametrize("grade", ["T1-T2/S1", "T1/S1/I2"])
def test_no_grade_is_guessed(project, grade):
    (finding,) = check(project, document(ENTRY.replace("T1/S1", grade))).findings
    assert (finding["rule"], finding["fix"]) == ("invalid-grade", None)


def test_half_a_grade_counts_only_in_a_dated_entry(project):
    assert project.write({"notes.md": document(ENTRY.replace("/S1", ""))}).check().rules == ["missing-grade"]
    assert project.write({"notes.md": document(f"[T12] Slow exports, {URL}")}).check().findings == []


def test_a_two_digit_entry_continues_after_three_spaces(project):
    entries = "".join(f"{number}. {ENTRY}/{number}\n" for number in range(1, 10))
    text = f"Kept [1-10].\n\n## Sources\n\n{entries}10. {BLOG}\n\n   Only one person's view.\n"
    assert check(project, text).findings == []


def test_related_documents_are_not_held_to_the_standard(project):
    text = document(
        ENTRY, "Kept [1].\n\n## References\n\n1. DD-20-01\n2. [Plans](https://example.com/plans) [1]"
    )
    assert check(project, text).findings == []


def test_stripping_the_grades_dodges_nothing(project):
    project.commit({"notes.md": document(ENTRY)})
    project.commit({"notes.md": document(ENTRY.replace("**[T1/S1]** ", ""))})
    assert project.check("--base", "HEAD~").rules == ["missing-grade"]


@pytest.mark.parametrize(
    "entry",
    [
        *(
            ENTRY.replace("[T1/S1]", grade)
            for grade in ("[t1/s1]", "[T1 / S1]", "(T1, S1)", "[S1/T1]", "[Tier 1/S1]")
        ),
        ENTRY.replace("**", ""),
        ENTRY.replace("Retrieved", "Accessed"),
        *(
            ENTRY.replace("2026-01-25", day)
            for day in ("January 25, 2026", "Sunday, 25 Jan 2026", "2026年1月25日")
        ),
        f'Example Docs. "Exports". {READ} {URL} **[T1/S1]**',
        f'**[T1/S1]** Example Docs. "Exports". {URL} {READ}',
        f"{ENTRY}?utm_source=newsletter&utm_medium=email",
    ],
)
def test_fixes_arrive_at_the_standard_form(project, entry):
    assert project.write({"notes.md": document(entry)}).check().findings
    project.check("--fix")
    assert project.read("notes.md") == document(ENTRY)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace('"Exports"', "“Exports”").encode("cp1252"),
        lambda text: text.rstrip(),
        lambda text: text.replace("1. ", "1.\t"),
        lambda text: text.replace("Retrieved ", "RETRIEVED\xa0").replace("Sources", "sources"),
    ],
)
def test_files_as_people_save_them(project, saved):
    text = document(f"{ENTRY}\n2. {ENTRY.replace(URL, '')}", "Café exports [1][2] and backups [3].")
    findings = project.write({"é notes.md": saved(text)}).check().findings
    assert [(f["rule"], f["line"], f["column"]) for f in findings] == [
        ("undefined-citation", 3, 33),
        ("missing-url", 8, 1),
    ]


def test_real_documents(project, corpora):
    errors = project.check("--today", "2026-02-01", corpora / "evidence-docs").errors
    assert [(f["rule"], f["line"]) for f in errors] == [("missing-url", line) for line in (918, 921, 924)]


@pytest.mark.parametrize(
    ("other", "rules"),
    [
        (ENTRY.replace("xports", "ncryption"), []),
        ("A month here means thirty days.", []),
        (f'**[T1/S1]** Example Docs. "Backups". {URL}/backups', ["missing-retrieved-date"]),
        (f'**[T1/S1]** Example Docs. "Backups". {READ}', ["missing-url"]),
        (f'Example Docs. "Backups". {READ} {URL}/backups', ["missing-grade"]),
    ],
)
def test_graded_footnotes_are_held_to_the_standard(project, other, rules):
    text = f"Exports are kept for a month.[^1] So are backups.[^2]\n\n[^1]: {ENTRY}\n[^2]: {other}\n"
    assert project.write({"notes.md": text}).check().rules == rules
