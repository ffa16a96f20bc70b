"""`citewarden refresh`."""

from dataclasses import replace
from datetime import date
from typing import Any

import click

from bot.cli.workspace import Workspace, workspace_options
from checks.model.evidence import Status
from checks.model.pages import PageEvidence
from checks.model.quiz import QuizDocument
from checks.model.report import CheckedDocument, CitationResult
from checks.model.spans import Edit
from checks.rules.sources.freshness import dated, refreshing_edits
from checks.text.wording import counted


@click.command("refresh", short_help="Read the sources again, and update access dates.")
@workspace_options
def command(**where: Any) -> None:
    """Read the sources again, and update the access dates of the citations that still hold.

    It edits the documents in place. Exits with 1 if a source now refutes its citation, or if time ran out.
    """
    workspace = Workspace(**where, fresh=True)
    workspace.config = replace(workspace.config, review=False, links="cited")
    report = workspace.check()
    updated = current = left = 0
    for checked in report.documents:
        dated_results = [result for result in checked.results if result.citation.retrieved]
        confirmed = {result.citation: own for result in dated_results if (own := _edits(result)) is not None}
        edits = [edit for group in confirmed.values() for edit in group] + _validation_date(
            checked, report.today
        )
        written = not edits or (
            checked.document.editable and workspace.edit(checked.document, list(set(edits)))
        )
        changed = sum(map(bool, confirmed.values()))
        updated += changed * written
        current += len(confirmed) - changed
        left += len(dated_results) - len(confirmed) + changed * (not written)
        for result in checked.results:
            is_of_note = result.citation.retrieved or result.status is Status.REFUTED
            if is_of_note and result.citation not in confirmed:
                line = checked.document.lines.number_at(result.citation.span.start)
                click.echo(
                    f"{workspace.display(checked.document.path)}:{line}: left as it is. {_reason(result)}"
                )
    for note in report.notes:
        click.echo(note)
    click.echo(
        f"Updated {counted(updated, 'access date')}; {current:,} already current; {left:,} left as they were."
    )
    if report.statuses[Status.REFUTED] or report.unattempted:
        raise click.exceptions.Exit(1)


def _edits(result: CitationResult) -> tuple[Edit, ...] | None:
    """None unless the citation holds; empty if its date is today's already."""
    if result.status is not Status.VERIFIED:
        return None
    pages = (evidence for evidence in result.evidence if isinstance(evidence, PageEvidence))
    return next((refreshing_edits(page) for page in pages if page.confirmed_on), None)


def _validation_date(checked: CheckedDocument, today: date) -> list[Edit]:
    """`lastValidated` speaks for the whole quiz, so every citation must hold."""
    quiz = checked.document
    if not isinstance(quiz, QuizDocument) or not quiz.last_validated or not checked.results:
        return []
    holds = all(_edits(result) is not None for result in checked.results)
    return list(dated(quiz.last_validated, today)) if holds else []


def _reason(result: CitationResult) -> str:
    if doubts := [evidence.summary for evidence in result.evidence if evidence.status is not Status.VERIFIED]:
        return doubts[0]
    if any(evidence.quotes for evidence in result.evidence):
        return "The source does not have the quotation word for word; `citewarden check` shows why."
    return "The source was not read."
