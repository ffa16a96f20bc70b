"""Small documents that cite the stand-in site's page on log retention."""

TRUE = "Audit logs are retained for 30 days"
FALSE = "Audit logs are retained for 90 days"
INVENTED = "Nothing is ever shared with third parties"
MAP = '[sources.map]\n"https://docs.example.com/" = "docs/"\n'


def quiz(*quotations, url, **source):
    source = {
        "type": "documentation",
        "title": "Log retention",
        "url": url,
        "accessDate": "2026-01-20",
        **source,
    }
    cited = [{"source": source, "authority": {"tier": 1}, "quotedText": text} for text in quotations]
    question = {"questionNumber": 0, "questionText": "Kept?", "type": "short_answer", "correctAnswer": "Yes"}
    return {
        "isQuiz": True,
        "title": "Logs",
        "questions": [{**question, "citations": {"correctAnswer": cited}}],
    }


def notes(url, sentence="Logs are kept", title="Log retention"):
    return f'{sentence} [1].\n\n## Sources\n\n1. Example Docs. "{title}". {url}\n'


def check(project, document, *arguments):
    name = "notes.md" if isinstance(document, str) else "quiz.json"
    return project.write({name: document}).check(name, *arguments, offline=False)
