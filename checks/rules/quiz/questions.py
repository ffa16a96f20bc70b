"""A quiz's shape, its questions and their answers."""

import re
from collections.abc import Iterator

from checks.locators import mapped_path, relative_path
from checks.model.findings import Problem, Severity
from checks.model.quiz import Question, QuizCitation, QuizDocument, Slot
from checks.model.spans import Edit, Fix
from checks.rules.dates_and_grades.dates import date_in_future, non_iso_date
from checks.rules.json_files import schema_problems
from checks.rules.registry import Context, also, rule
from checks.text.wording import quoted


@rule("quiz-schema", Severity.ERROR)
def quiz_schema(quiz: QuizDocument, context: Context) -> Iterator[Problem]:
    """A quiz that breaks the quiz schema.

    Why: Programs build forms and review pages from these files. `citewarden schema quiz` prints the schema.
    A misspelt key or value, and a number typed as a string, get a fix. Keys of your own are allowed.

    Bad (quiz.json):
        {"isQuiz": true, "questions": [{
          "questionText": "How long are logs kept?", "type": "multiple-choice",
          "options": ["30 days", "A year"], "correctAnswerIndex": 0,
          "citations": {"correctAnswer": [{
            "source": {"type": "documentation", "title": "Retention", "accessDate": "2026-01-20",
                       "url": "https://docs.example.com/retention"},
            "authority": {"tier": 1}, "quotedText": "Logs are kept for 30 days."}]}}]}

    Good (quiz.json):
        {"isQuiz": true, "questions": [{
          "questionText": "How long are logs kept?", "type": "multiple_choice",
          "options": ["30 days", "A year"], "correctAnswerIndex": 0,
          "citations": {"correctAnswer": [{
            "source": {"type": "documentation", "title": "Retention", "accessDate": "2026-01-20",
                       "url": "https://docs.example.com/retention"},
            "authority": {"tier": 1}, "quotedText": "Logs are kept for 30 days."}]}}]}
    """
    yield from schema_problems("quiz", quiz.root)


@also("quiz-schema")
def not_an_address(citation: QuizCitation, context: Context) -> Iterator[Problem]:
    """The schema admits any text without a colon, because it might be a path."""
    url = citation.url
    if (
        url
        and ":" not in url.value
        and not relative_path(url.value)
        and mapped_path(url.value, context.config) is None
    ):
        is_host = re.fullmatch(r"[\w-]+(?:\.[\w-]+)+(?:/\S*)?", url.value)
        fix = Fix("Add https://", (url.rewritten(f"https://{url.value}"),), safe=False) if is_host else None
        message = f"{quoted(url.value)} is not an address. Write one that starts with https:// or file://."
        yield Problem(url.span, message, fix)


@rule("uncited-answer", Severity.ERROR)
def uncited_answer(quiz: QuizDocument, context: Context) -> Iterator[Problem]:
    """A question with no citation for its correct answer.

    Why: Candidates are marked against that answer. Citations for the question or for a wrong option do not
    stand in for it.

    Bad (quiz.json):
        {"isQuiz": true, "questions": [{
          "questionText": "How long are logs kept?", "type": "multiple_choice",
          "options": ["30 days", "A year"], "correctAnswerIndex": 0,
          "citations": {"question": [{
            "source": {"type": "documentation", "title": "Retention", "accessDate": "2026-01-20",
                       "url": "https://docs.example.com/retention"},
            "authority": {"tier": 1}, "quotedText": "Logs are kept for 30 days."}]}}]}

    Good (quiz.json):
        {"isQuiz": true, "questions": [{
          "questionText": "How long are logs kept?", "type": "multiple_choice",
          "options": ["30 days", "A year"], "correctAnswerIndex": 0,
          "citations": {"correctAnswer": [{
            "source": {"type": "documentation", "title": "Retention", "accessDate": "2026-01-20",
                       "url": "https://docs.example.com/retention"},
            "authority": {"tier": 1}, "quotedText": "Logs are kept for 30 days."}]}}]}
    """
    for question in quiz.questions:
        cited = question.node.get("citations", Slot.CORRECT_ANSWER)
        if not cited or cited.value == []:
            message = (
                "This question cites nothing for its answer. Add a source under citations.correctAnswer."
            )
            yield Problem(question.span, message)


@rule("answer-mismatch", Severity.ERROR)
def answer_mismatch(quiz: QuizDocument, context: Context) -> Iterator[Problem]:
    """An answer that is missing, out of range, at odds with its index, or cited as a wrong option.

    Why: The form marks by the index while reviewers read the text, so a right answer is marked wrong.

    Bad (quiz.json):
        {"isQuiz": true, "questions": [{
          "questionText": "How long are logs kept?", "type": "multiple_choice",
          "options": ["30 days", "A year"], "correctAnswerIndex": 1, "correctAnswer": "30 days",
          "citations": {"correctAnswer": [{
            "source": {"type": "documentation", "title": "Retention", "accessDate": "2026-01-20",
                       "url": "https://docs.example.com/retention"},
            "authority": {"tier": 1}, "quotedText": "Logs are kept for 30 days."}]}}]}

    Good (quiz.json):
        {"isQuiz": true, "questions": [{
          "questionText": "How long are logs kept?", "type": "multiple_choice",
          "options": ["30 days", "A year"], "correctAnswerIndex": 0, "correctAnswer": "30 days",
          "citations": {"correctAnswer": [{
            "source": {"type": "documentation", "title": "Retention", "accessDate": "2026-01-20",
                       "url": "https://docs.example.com/retention"},
            "authority": {"tier": 1}, "quotedText": "Logs are kept for 30 days."}]}}]}
    """
    for question in quiz.questions:
        if question.options and question.type in ("multiple_choice", "multi_select", None):
            disagreements = list(_answer_text(question)) or _unlisted_marks(question)
            for problem in (*_marks(question), *disagreements, *_wrong_options(question)):
                yield problem._replace(key=f"{question.text} {problem.span.of(quiz.text)}")


def _marks(question: Question) -> Iterator[Problem]:
    if not question.marks and not question.written_answers:
        key = "correctAnswerIndices" if question.type == "multi_select" else "correctAnswerIndex"
        yield Problem(question.span, f'This question marks no option as correct. Add "{key}".')
    if question.type == "multiple_choice" and len(question.answer_indexes) > 1:
        yield Problem(
            question.span, 'This question has several answers. Mark one, or make it "multi_select".'
        )
    for mark in question.marks:
        if (index := mark.integer()) is not None and not 0 <= index < len(question.options):
            message = f"There is no option {index}. {_range(question)}"
            yield Problem(mark.span, message, _index_fix(question))


def _answer_text(question: Question) -> Iterator[Problem]:
    marked, is_list = set(question.answer_indexes), bool(question.node.items_of("correctAnswer"))
    if question.marks and not any(mark.integer() in marked for mark in question.marks):
        return
    for answer, named in question.written_answers:
        # Several answers may be put in one sentence.
        if marked.intersection(named) or not (named or is_list or question.type != "multi_select"):
            continue
        if not question.marks:
            yield Problem(answer.span, f"The answer {quoted(answer.value)} is not one of the options.")
        elif len(marked) > 1:
            message = f"The answer {quoted(answer.value)} is not among the marked options. Make them agree."
            yield Problem(answer.span, message)
        else:
            message = (
                f"The answer is {quoted(answer.value)}, but the index marks option {min(marked)}, "
                f"{quoted(question.answer)}. Make them agree."
            )
            fix = _index_fix(question)
            yield Problem(question.marks[0].span if fix else answer.span, message, fix)


def _unlisted_marks(question: Question) -> Iterator[Problem]:
    if 0 < len(question.node.items_of("correctAnswer")) < len(question.answer_indexes):
        listed = {index for answer in question.written_answers for index in answer.options}
        for mark in question.marks:
            if (index := mark.integer()) in question.answer_indexes and index not in listed:
                yield Problem(mark.span, f"Option {index} is marked, but is not among the listed answers.")


def _wrong_options(question: Question) -> Iterator[Problem]:
    incorrect = question.node.get("citations", Slot.INCORRECT_OPTION)
    names = {str(index): index for index in range(len(question.options))}
    for name, cited in ((incorrect and incorrect.members) or {}).items():
        if name not in names:
            yield Problem(
                cited.key or cited.span, f"There is no option {quoted(name, 40)}. {_range(question)}"
            )
        elif names[name] in question.answer_indexes and cited.items:
            message = f"Option {name} is the correct answer, but it is cited under incorrectOptions."
            yield Problem(cited.key or cited.span, message)


def _index_fix(question: Question) -> Fix | None:
    match question.marks, question.written_answers:
        case [mark], [(_, [index])]:
            return Fix(f"Mark option {index}", (Edit(mark.span, str(index)),), safe=False)
    return None


def _range(question: Question) -> str:
    return f"The options count from 0 to {len(question.options) - 1}."


@rule("duplicate-question-number", Severity.ERROR)
def duplicate_question_number(quiz: QuizDocument, context: Context) -> Iterator[Problem]:
    """Two questions with the same number.

    Why: Responses are recorded by that number.

    Bad (quiz.json):
        {"isQuiz": true, "questions": [
          {"questionNumber": 0, "questionText": "How long are logs kept?", "type": "short_answer",
           "citations": {"correctAnswer": [{"authority": {"tier": 1},
             "quotedText": "Logs are kept for 30 days.",
             "source": {"title": "Logs", "url": "https://example.com/logs", "accessDate": "2026-01-20"}}]}},
          {"questionNumber": 0, "questionText": "Who can read them?", "type": "short_answer",
           "citations": {"correctAnswer": [{"authority": {"tier": 1},
             "quotedText": "Only owners can read logs.",
             "source": {"title": "Logs", "url": "https://example.com/logs", "accessDate": "2026-01-20"}}]}}]}

    Good (quiz.json):
        {"isQuiz": true, "questions": [
          {"questionNumber": 0, "questionText": "How long are logs kept?", "type": "short_answer",
           "citations": {"correctAnswer": [{"authority": {"tier": 1},
             "quotedText": "Logs are kept for 30 days.",
             "source": {"title": "Logs", "url": "https://example.com/logs", "accessDate": "2026-01-20"}}]}},
          {"questionNumber": 1, "questionText": "Who can read them?", "type": "short_answer",
           "citations": {"correctAnswer": [{"authority": {"tier": 1},
             "quotedText": "Only owners can read logs.",
             "source": {"title": "Logs", "url": "https://example.com/logs", "accessDate": "2026-01-20"}}]}}]}
    """
    first: dict[int, Question] = {}
    for question in quiz.questions:
        node = question.node.get("questionNumber")
        if (
            node
            and question.number is not None
            and first.setdefault(question.number, question) is not question
        ):
            line = quiz.lines.number_at(first[question.number].span.start)
            yield Problem(
                node.span, f"The question on line {line} is also number {question.number}. Renumber one."
            )


@also("invalid-date")
def invalid_validation_date(quiz: QuizDocument, context: Context) -> Iterator[Problem]:
    if quiz.last_validated:
        yield from non_iso_date(quiz.last_validated)


@also("future-date")
def validated_in_future(quiz: QuizDocument, context: Context) -> Iterator[Problem]:
    yield from date_in_future(quiz.last_validated, context.today)
