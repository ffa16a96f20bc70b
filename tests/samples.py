"""Small valid documents, for tests to spoil in one way each."""

URL = "https://docs.example.com/retention"


def without_none(**members):
    return {name: value for name, value in members.items() if value is not None}


def quiz_citation(quote="Logs are kept for 30 days.", tier=1, **source):
    defaults = {"type": "documentation", "title": "Retention", "url": URL, "accessDate": "2026-01-20"}
    return without_none(
        source=without_none(**{**defaults, **source}),
        authority=without_none(tier=tier, organization="Example Docs", confidence=0.9),
        quotedText=quote,
    )


def question(*cited, **members):
    defaults = {
        "questionText": "How long are logs kept?",
        "type": "multiple_choice",
        "options": ["30 days", "A year", "For ever"],
        "correctAnswerIndex": 0,
        "correctAnswer": "30 days",
        "citations": {"correctAnswer": list(cited) or [quiz_citation()]},
    }
    return without_none(**{**defaults, **members})


def quiz(*questions, **members):
    numbered = [{"questionNumber": n, **each} for n, each in enumerate(questions or [question()])]
    return without_none(**{"title": "Retention", "isQuiz": True, "questions": numbered, **members})


def citation_object(**members):
    defaults = {
        "id": "cite-RF-01-01-001",
        "source_url": URL,
        "title": "Retention",
        "source_type": "vendor_docs",
        "retrieved_at": "2026-01-20T09:00:00Z",
    }
    return without_none(**{**defaults, **members})


def entry(number=1, title="Retention", url=URL, grade="**[T1/S1]** ", retrieved="2026-01-20"):
    return f'{number}. {grade}Example Docs. "{title}". Retrieved {retrieved}. {url}'.rstrip() + "\n"


def research(*entries, text=None):
    entries = entries or [entry()]
    cited = " ".join(f"Fact number {n} holds [{n}]." for n in range(1, len(entries) + 1))
    return f"# Findings\n\n{cited if text is None else text}\n\n## Sources\n\n{''.join(entries)}"
