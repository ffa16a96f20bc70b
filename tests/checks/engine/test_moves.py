"""`check --base`: what moves between files, or out from under an ignore."""

import pytest

from tests.samples import citation_object, entry, question, quiz, quiz_citation, research

SETTINGS = '[sources.map]\n"https://docs.example.com/" = "docs/"\n'
PAGE = {".citewarden.toml": SETTINGS, "docs/retention.md": "# Retention\n\nLogs are kept for 30 days.\n"}
INVENTED = "Every log is mirrored to three continents overnight."
MISQUOTED = question(quiz_citation(INVENTED), questionText="Where are logs mirrored?")
# Enough of their own that git takes no two of these files for one.
OLD, NEW = ("".join(f"{word} remark {n}.\n" for n in range(60)) for word in ("An old", "Fresh"))


def after(project, base, head):
    return project.commit(base).write(head).check("--base", "main")


def backups(number):
    return entry(number, "Backup schedule", url="")


@pytest.mark.parametrize("left", [OLD + research(), None], ids=["split", "deleted"])
def test_an_old_error_that_moves_to_another_file_stays_old(project, left):
    base = {"a.md": OLD + research(entry(), backups(2))}
    checked = after(project, base, {"a.md": left, "b.md": NEW + research(backups(1))})
    assert (checked.rules, checked.summary["older"]) == ([], 1)


def test_a_copy_in_another_file_is_new(project):
    base = {"a.md": OLD + research(backups(1))}
    head = {"a.md": base["a.md"] + "\n", "b.md": NEW + research(backups(1))}
    assert [(f["path"], f["rule"]) for f in after(project, base, head).findings] == [("b.md", "missing-url")]


def test_one_old_error_excuses_one_move(project):
    moved = NEW + research(backups(1))
    head = {"a.md": OLD, "b.md": moved, "c.md": moved}
    assert after(project, {"a.md": OLD + research(backups(1))}, head).rules.count("missing-url") == 1


def test_mending_one_file_excuses_no_like_error_in_another(project):
    base = {"a.md": research(text="Keys rotate [1], yearly [7]."), "b.md": research()}
    head = {"a.md": research(), "b.md": research(text="Logs expire [1] at night [7].")}
    assert after(project, base, head).rules == ["undefined-citation"]


@pytest.mark.parametrize(
    ("moved", "rules"),
    [
        ([MISQUOTED], []),
        ([MISQUOTED, MISQUOTED], ["quote-not-found"]),
        ([question(quiz_citation(INVENTED + " Twice."))], ["quote-not-found"]),
    ],
    ids=["moved", "doubled", "reworded"],
)
def test_splitting_a_quiz_brings_up_no_old_misquotation(project, moved, rules):
    base = {**PAGE, "a.json": quiz(question(), MISQUOTED)}
    assert after(project, base, {"a.json": quiz(), "b.json": quiz(*moved)}).rules == rules


def test_a_moved_quotation_is_checked_if_its_source_changes_too(project):
    base = {**PAGE, "a.json": quiz(question(), MISQUOTED)}
    head = {"a.json": quiz(MISQUOTED), "b.json": quiz(), "docs/retention.md": "Logs are kept for 90 days.\n"}
    assert [error["rule"] for error in after(project, base, head).errors] == ["quote-altered"]


@pytest.mark.parametrize("left", [None, OLD + research()], ids=["renamed", "split"])
def test_what_leaves_an_ignored_folder_is_new(project, left):
    settings = SETTINGS + '[[ignore]]\npath = "drafts/**"\nreason = "unfinished"\n'
    text = research(entry(), backups(2), text=f'The guide says "{INVENTED}" [1]. Backups run [2].')
    base = {**PAGE, ".citewarden.toml": settings, "drafts/a.md": text}
    checked = after(project, base, {"drafts/a.md": left, "a.md": text})
    assert checked.rules == ["quote-not-found", "missing-url"]


def test_a_quotation_that_loses_its_ignore_comment_is_looked_up(project):
    claim = f'The guide says "{INVENTED}" [1].'
    ignored = research(text=f"<!-- citewarden-ignore quote-not-found: from the printed guide -->\n{claim}")
    checked = after(project, {**PAGE, "a.md": ignored}, {"a.md": research(text=claim)})
    assert checked.rules == ["quote-not-found"]


@pytest.mark.parametrize(
    ("fault", "rule"),
    [
        ({"type": "mcq"}, "quiz-schema"),
        ({"citations": {"correctAnswer": [quiz_citation(None)]}}, "missing-quote"),
    ],
)
def test_a_fault_moves_only_with_its_question(project, fault, rule):
    base = {**PAGE, "a.json": quiz(question(**fault))}
    assert after(project, base, {"a.json": quiz(), "b.json": base["a.json"]}).rules == []
    other = quiz(question(**fault, questionText="For how long are exports kept?"))
    assert project.write({"b.json": other}).check("--base", "main").rules == [rule]


def test_a_fault_moves_only_with_its_record(project):
    faulty = citation_object(tier="T9")
    assert after(project, {"a.json": faulty}, {"a.json": citation_object(), "b.json": faulty}).rules == []
    other = faulty | {"title": "Backups", "source_url": "https://docs.example.com/backups"}
    assert project.write({"b.json": other}).check("--base", "main").rules == ["invalid-citation-object"]


def test_a_fault_of_a_whole_file_does_not_move(project):
    base = {".citewarden.toml": 'evidence = ["*.md"]\n', "a.md": f"# Findings\n\n{OLD}"}
    head = {"a.md": OLD + research(), "b.md": f"# Findings\n\n{NEW}"}
    assert after(project, base, head).rules == ["missing-sources-section"]


def test_a_copy_is_new_even_if_the_original_is_edited(project):
    claim = f'The guide says "{INVENTED}" [1].'
    head = {"a.md": OLD + research(text=f"{claim} Logs expire [1]."), "b.md": NEW + research(text=claim)}
    checked = after(project, {**PAGE, "a.md": OLD + research(text=claim)}, head)
    assert [(f["path"], f["rule"]) for f in checked.findings] == [("b.md", "quote-not-found")]
