import json

import pytest

from tests.samples import URL, question, quiz, quiz_citation


def marked(project, finding):
    line = project.read(finding["path"]).split("\n")[finding["line"] - 1]
    return line[finding["column"] - 1 : finding["end_column"] - 1]


def citing(**changes):
    return quiz(question(quiz_citation(**changes)))


@pytest.mark.parametrize(
    "document",
    [
        quiz(),
        quiz(isQuiz=None),
        quiz(version="1.2.0", weight=0.2, myOwnKey=[1], authorityPolicy={"minimumTier": 1}),
        quiz(
            question(
                type="multi_select", correctAnswerIndex=None, correctAnswer=None, correctAnswerIndices=[0, 2]
            )
        ),
        quiz(question(type="short_answer", options=None, correctAnswerIndex=None)),
        quiz(question(type="paragraph", options=None, correctAnswerIndex=None, correctAnswer=None)),
        quiz(question(type="matching", options=[{"left": "a", "right": "b"}], correctAnswer=None)),
        quiz(question(correctAnswerIndex=None)),
        quiz(question(options=["Thirty days", "A year"], correctAnswerIndex=0, correctAnswer="thirty Days")),
        quiz(question(quiz_citation(quote=None)), authorityPolicy={"requireQuotedText": False}),
        quiz(question(quiz_citation(tier=2)), authorityPolicy={"minimumTier": 2}),
        quiz(question(correctAnswer="A")),
        quiz(question(options=["A) 30 days", "B) A year"])),
        quiz(question(options=["B", "A"], correctAnswer="B")),
        quiz(question(type="multi_select", correctAnswerIndex=[0, 1], correctAnswer="30 days and a year")),
        quiz(question(type="short_answer") | {"options": None, "correctAnswerIndex": None}),
        citing(onlineUrl=""),
        quiz(question(quiz_citation() | {"context": None})),
        citing(accessDate="2026-01-26"),
        citing(accessDate="2026-01-20T10:00:00Z"),
        citing(accessDate="2025-10-27"),
        citing(url="file://~/notes.md", onlineUrl=URL),
        citing(url="https://github.com/example/tool/blob/main/README.md"),
    ],
)
def test_valid_quizzes_get_no_finding(project, document):
    checked = project.write({"quiz.json": document}).check()
    assert checked.findings == []
    assert len(checked.citations) == 1


def several(**members):
    return quiz(question(type="multi_select", correctAnswerIndex=None, **members))


def slots(**cited):
    return quiz(question(citations={"correctAnswer": [quiz_citation()], **cited}))


@pytest.mark.parametrize(
    ("document", "rule", "text"),
    [
        (quiz(question(citations=None)), "uncited-answer", '"How long are logs kept?"'),
        (quiz(question(citations={"correctAnswer": []})), "uncited-answer", '"How long are logs kept?"'),
        (citing(quote="  "), "missing-quote", '"  "'),
        (slots(question=[quiz_citation(quote=None)]), "missing-quote", "{"),
        (slots(incorrectOptions={"1": [quiz_citation(tier=None)]}), "missing-tier", '"authority"'),
        (slots(incorrectOptions={"0": [quiz_citation()]}), "answer-mismatch", '"0"'),
        (slots(incorrectOptions={"7": [quiz_citation()]}), "answer-mismatch", '"7"'),
        (quiz(question(correctAnswerIndex=1)), "answer-mismatch", "1"),
        (quiz(question(correctAnswerIndex=-1)), "answer-mismatch", "-1"),
        (quiz(question(correctAnswer="Never")), "answer-mismatch", "Never"),
        (quiz(question(correctAnswerIndex=None, correctAnswer="Never")), "answer-mismatch", "Never"),
        (quiz(question(), question(questionNumber=0)), "duplicate-question-number", "0"),
        (
            quiz(question(options=["-a", "-A"], correctAnswerIndex=0, correctAnswer="-A")),
            "answer-mismatch",
            "0",
        ),
        (
            quiz(question(type="multi_select", correctAnswerIndices=[0], correctAnswer=["Never"])),
            "answer-mismatch",
            "Never",
        ),
        (quiz(question(correctAnswer="C")), "answer-mismatch", "0"),
        (quiz(question(correctAnswer=["A year"])), "answer-mismatch", "0"),
        (quiz(question(correctAnswerIndices=[1])), "answer-mismatch", '"How long are logs kept?"'),
        (
            quiz(question(correctAnswerIndex=None, correctAnswer="")),
            "answer-mismatch",
            '"How long are logs kept?"',
        ),
        (several(correctAnswer=["30 days", "Never"]), "answer-mismatch", "Never"),
        (several(correctAnswer=["30 days"], correctAnswerIndices=[0, 2]), "answer-mismatch", "2"),
        (several(correctAnswer="For ever", correctAnswerIndices=[0, 1]), "answer-mismatch", "For ever"),
        (
            several(
                correctAnswer=["30 days", "a year."],
                citations={"correctAnswer": [quiz_citation()], "incorrectOptions": {"1": [quiz_citation()]}},
            ),
            "answer-mismatch",
            '"1"',
        ),
        (citing(quote="..."), "missing-quote", '"..."'),
        (quiz(question(quiz_citation() | {"quotedText": None})), "missing-quote", "null"),
        (citing(url="docs.example.com/logs"), "quiz-schema", "docs.example.com/logs"),
        (citing(url="the manual"), "quiz-schema", "the manual"),
        (citing(accessDate=" "), "quiz-schema", '" "'),
        (citing(tier=4), "quiz-schema", "4"),
        (citing(tier=True), "quiz-schema", "true"),
        (citing(url=None), "quiz-schema", '"source"'),
        (citing(url="javascript:alert(1)"), "quiz-schema", '"javascript:alert(1)"'),
        (citing(onlineUrl="file://~/a.md"), "quiz-schema", '"file://~/a.md"'),
        (quiz(weight=1.5), "quiz-schema", "1.5"),
        (quiz(question(options=None)), "quiz-schema", "{"),
        (citing(accessDate="03/04/2025"), "invalid-date", "03/04/2025"),
        (citing(accessDate="2026-02-30"), "invalid-date", "2026-02-30"),
        (citing(accessDate="2026-01"), "invalid-date", "2026-01"),
        (citing(accessDate="2026-01-27"), "future-date", "2026-01-27"),
        (quiz(authorityPolicy={"lastValidated": "2030-01-01"}), "future-date", "2030-01-01"),
        (quiz(authorityPolicy={"lastValidated": "lately"}), "invalid-date", "lately"),
        (citing(accessDate="2025-10-26"), "stale-source", "2025-10-26"),
        (citing(url="https://github.com/example/tool/issues/7", tier=2), "overrated-source", "2"),
        (citing(type="tutorial"), "unknown-source-type", "tutorial"),
        (quiz(question(), question(), question(quiz_citation(tier=2))), "inconsistent-grade", "2"),
    ],
)
def test_each_fault_gets_one_finding_in_its_place(project, document, rule, text):
    findings = project.write({"quiz.json": document}).check().findings
    assert [(finding["rule"], marked(project, finding)) for finding in findings] == [(rule, text)]


def test_a_source_marked_stale_is_a_notice(project):
    (finding,) = project.write({"quiz.json": citing(accessDate="2025-01-01", stale=True)}).check().findings
    assert (finding["rule"], finding["severity"]) == ("stale-source", "notice")


def test_freshness_and_tiers_are_settings(project):
    settings = '[freshness]\nquiz = 3\n[tiers]\n2 = ["example.com"]\n'
    checked = project.write({"quiz.json": quiz(), ".citewarden.toml": settings}).check()
    assert checked.rules == ["stale-source", "overrated-source"]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ('"tier": 1', '"tier": "1"'),
        ('"tier": 1', '"tier": "T1"'),
        ('"tier": 1', '"tier": null'),
        ('"confidence": 0.9', '"confidence": "0.9"'),
        ('"isQuiz": true', '"isQuiz": "True"'),
        ('"quotedText"', '"quoted_text"'),
        ('"accessDate"', '"acessDate"'),
        ('"correctAnswer": [', '"correctAnswers": ['),
        ('"multiple_choice"', '"Multiple Choice"'),
        ('"documentation"', '"docs"'),
        ("2026-01-20", "20 January 2026"),
        ("2026-01-20", "1/20/2026"),
        ('"tier": 1,\n              ', ""),
    ],
)
def test_a_fix_restores_the_file_byte_for_byte(project, right, wrong):
    clean = json.dumps(quiz(question(), question(), weight=0.2), indent=2).replace("0.2", "0.20")
    project.write({"quiz.json": clean.replace(right, wrong, 1)})
    assert project.check().findings
    assert project.check("--fix").findings == []
    assert project.read("quiz.json") == clean


def test_fix_does_not_choose_between_an_index_and_its_text(project):
    project.write({"quiz.json": quiz(question(correctAnswerIndex=1))})
    assert project.check("--fix").rules == ["answer-mismatch"]


def test_fix_does_not_turn_an_index_into_an_answer(project):
    project.write({"quiz.json": quiz(question(correctAnswer=0))})
    assert project.check("--fix").rules == ["quiz-schema"]


def test_the_real_quizzes(project, corpora):
    current = project.check("--today", "2026-02-05", corpora / "quizzes/current")
    assert len(current.citations) > 30
    assert current.errors == []
    uncited = project.check("--today", "2026-02-05", corpora / "quizzes/uncited")
    assert set(uncited.rules) == {"uncited-answer"}


@pytest.mark.parametrize(
    ("key", "slip"), [("quotedText", "quotedTxt"), ("tier", "teir"), ("citations", "citation")]
)
def test_a_slip_in_a_key_is_mended(project, key, slip):
    right = json.dumps(quiz())
    project.write({"quiz.json": right.replace(f'"{key}"', f'"{slip}"')}).check("--fix")
    assert project.read("quiz.json") == right
