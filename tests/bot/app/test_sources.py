"""Look-ups and model review, as a pull request meets them."""

import threading

import pytest

from tests.deployment import Deployment
from tests.pull_requests import QUICK, notes
from tests.standins.model import ModelServer
from tests.standins.server import Response
from tests.standins.wayback import Wayback
from tests.standins.web import RETENTION, Web

QUOTING = 'The policy says "Audit logs are retained for {} days" in so many words [1].'


@pytest.fixture(scope="module")
def app():
    with Wayback() as archive, ModelServer() as model:
        variables = {**QUICK, **Web.environment, **archive.environment, **model.environment}
        with Deployment(
            {**variables, "CITEWARDEN_OFFLINE": "0", "CITEWARDEN_LOOKUP_SECONDS": "2"}
        ) as deployment:
            yield deployment


@pytest.fixture
def site():
    with Web({"/retention": RETENTION}) as web:
        yield web


@pytest.fixture
def repo(github):
    return github.create_repository({".citewarden.toml": "[review]\nenabled = false\n"}, private=True)


def citing(site, days):
    text = notes(QUOTING.format(days), sources=[f"{site.url}/retention"])
    return {"notes.md": text.replace("Tide table 1", "Log retention")}


def test_a_misquotation_is_refuted_and_its_correction_verifies(app, repo, site):
    pull = repo.open_pull(citing(site, 90))
    run = app.check_of(pull)
    assert (run.lines_of("quote-altered"), "1 refuted" in run.summary) == ([5], True)
    assert "Model review is off" in run.summary
    pull.apply_suggestions()
    run = app.check_of(pull)
    assert (run.conclusion, "1 verified" in run.summary, len(site.requests)) == ("success", True, 1)
    app.wait_for(lambda: app.metrics().get('lookups_total{outcome="refuted"}'))


def test_recheck_opens_the_source_again(app, repo, site):
    pull = repo.open_pull(citing(site, 90))
    assert app.check_of(pull).conclusion == "failure"
    site.pages["/retention"] = RETENTION.replace(">30<", ">90<")
    pull.comment("/recheck")
    assert app.check_of(pull).conclusion == "success"


def test_a_public_repository_never_reaches_a_private_network(app, github, site):
    run = app.check_of(github.create_repository().open_pull(citing(site, 90)))
    assert (run.conclusion, site.requests, "1 not checked" in run.summary) == ("success", [], True)


def test_a_stale_date_on_a_changed_line_gets_a_suggestion(app, repo, site):
    entry = f'1. **[T1/S1]** Example Docs. "Log retention." Retrieved: 2020-01-02. {site.url}/retention\n'
    text = "# Logs\n\nAudit logs are retained for a month [1].\n\n## Sources\n\n"
    repo.commit({"notes.md": text + entry})
    pull = repo.open_pull({"notes.md": text + entry.replace("Example Docs", "Example Documentation")})
    app.check_of(pull)
    assert ["Retrieved: 2026-01-25" in comment.suggestion for comment in pull.review_comments] == [True]


def test_what_a_run_had_no_time_for_is_tried_again(app, repo, site):
    released = threading.Event()
    site.pages["/retention"] = lambda _: released.wait(60) and RETENTION
    pull = repo.open_pull(citing(site, 90))
    app.wait_for(lambda: pull.runs and pull.runs[0].title)
    assert (pull.runs[0].status, pull.runs[0].title) == ("in_progress", "1 citation still to look up")
    released.set()
    assert (app.check_of(pull).lines_of("quote-altered"), len(pull.runs)) == ([5], 1)


def test_citations_that_are_never_attempted_fail_as_incomplete(app, repo, site):
    site.pages["/retention"] = Response("Slow down", 429, {"Retry-After": "30"})
    urls = [f"{site.url}/retention?page={number}" for number in range(20)]
    run = app.check_of(repo.open_pull({"notes.md": notes(sources=urls)}))
    assert (run.conclusion, run.title.partition(":")[0]) == ("failure", "Incomplete")


def test_the_summary_shows_what_model_review_cost(app, github, site):
    run = app.check_of(github.create_repository(private=True).open_pull(citing(site, 30)))
    assert "Model review: 6 calls, 720 tokens." in run.summary
    app.wait_for(lambda: app.metrics().get('model_tokens_total{kind="prompt"}'))
