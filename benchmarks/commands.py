"""Quizzes, `--base` and `--fix`, each at one size and at ten times that."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import CITEWARDEN, Row, seconds, slow_down
from tests.project import TODAY, Project
from tests.samples import entry, question, quiz, quiz_citation, research

CHECK = [CITEWARDEN, "check", "--offline", "--today", TODAY]


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        for work, unit, size, run in (
            ("`check` on a quiz", "questions", 500, _quiz),
            ("`check --base`", "changed files", 100, _base),
            ("`check --fix`", "fixes", 500, _fix),
        ):
            small, large = (run(Project(Path(scratch, f"{unit}{n}")), n) for n in (size, size * 10))
            yield slow_down(f"{work}, {size * 10:,} {unit}", large, f"{size:,} {unit}", small, 12)


def _document(seed: int, sources: int = 10, **changes: str) -> str:
    pages = (f"https://docs.example.com/{seed}/{n}" for n in range(sources))
    return research(*(entry(n, f"Page {n}", url, **changes) for n, url in enumerate(pages, 1)))


def _quiz(project: Project, size: int) -> float:
    questions = [question(quiz_citation(url=f"https://docs.example.com/{n}")) for n in range(size)]
    return seconds(CHECK, project.write({"quiz.json": quiz(*questions)}).root)


def _base(project: Project, size: int) -> float:
    project.commit({f"{n}.md": _document(n, grade="**[T9/S1]** ") for n in range(size)})
    project.write({f"{n}.md": _document(n, 11, grade="**[T9/S1]** ") for n in range(size)})
    return seconds([*CHECK, "--base", "main"], project.root)


def _fix(project: Project, size: int) -> float:
    spoilt = {"notes.md": _document(0, size, retrieved="January 20, 2026")}
    return seconds([*CHECK, "--fix"], project.root, before=lambda: project.write(spoilt))
