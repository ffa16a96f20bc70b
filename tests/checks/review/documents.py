"""Small documents whose sources lie in the repository, so that only the model is a server."""

SETTINGS = '[sources.map]\n"https://docs.example.com/" = "docs/"\n'
ENCRYPTION = "Backups are stored without encryption unless you supply a key."
RETENTION = "Backups are kept for 30 days."
SITE = {".citewarden.toml": SETTINGS, "docs/backups.md": f"# Backups\n\n{RETENTION} {ENCRYPTION}\n"}

ENTRY = '1. Example Docs. "Backups". https://docs.example.com/backups'
GRADED = '1. **[T1/S1]** Example Docs. "Backups". Retrieved 2026-01-20. https://docs.example.com/backups'
WRONG_CLAIM = "Backups are always encrypted [1]."
RIGHT_CLAIM = "Backups last 30 days [1]."


def notes(*paragraphs, entry=ENTRY):
    return {"notes.md": "\n\n".join([*paragraphs, "## Sources", entry]) + "\n"}


def quiz(*wrong_options):
    source = {"url": "https://docs.example.com/backups", "title": "Backups", "accessDate": "2026-01-20"}
    citation = {"source": source, "authority": {"tier": 1}, "quotedText": RETENTION}
    question = {
        "questionNumber": 1,
        "type": "multiple_choice",
        "questionText": "How long are backups kept?",
        "options": ["30 days", *wrong_options],
        "correctAnswerIndex": 0,
        "citations": {"correctAnswer": [citation]},
    }
    return {"quiz.json": {"title": "Backups", "isQuiz": True, "questions": [question]}}
