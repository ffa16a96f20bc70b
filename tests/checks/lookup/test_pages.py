"""Sources on the web and in the repository, through the command line."""

import csv
import gzip
import json

import pytest

from tests.standins.server import Response
from tests.standins.wayback import Wayback
from tests.standins.web import RETENTION, Web, page, redirect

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


def pdf(*pages):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", None, "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for text in pages:
        stream = f"BT /F 12 Tf 20 700 Td ({text}) Tj ET"
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
        resources = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R{resources}/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF".encode()


@pytest.fixture
def archive(project):
    with Wayback() as archive:
        project.environment |= archive.environment
        yield archive


@pytest.fixture
def site(project, archive):
    with Web({"/retention": RETENTION}) as site:
        project.environment |= site.environment
        yield site


@pytest.fixture
def later(monkeypatch):
    """Moves the wall clock on."""
    import time

    now = time.time
    return lambda hours: monkeypatch.setattr(time, "time", lambda: now() + hours * 3600)


def check(project, document, *arguments):
    name = "notes.md" if isinstance(document, str) else "quiz.json"
    return project.write({name: document}).check(name, *arguments, offline=False)


def test_one_fetch_settles_every_quotation_of_a_page(project, site):
    checked = check(project, quiz(TRUE, FALSE, INVENTED, url=f"{site.url}/retention#audit"))
    assert checked.rules == ["quote-altered", "quote-not-found"]
    assert 'has "90" for "30"' in checked.findings[0]["message"]
    assert [citation["status"] for citation in checked.citations] == ["verified", "refuted", "refuted"]
    assert len(site.requests) == 1


@pytest.mark.parametrize(
    "response",
    [
        Response(pdf("First page", TRUE), headers={"Content-Type": "application/pdf"}),
        Response(pdf(TRUE)),
        Response(b"Audit [logs](/l) are retained for **30** days", headers={"Content-Type": "text/markdown"}),
        Response(f"é {TRUE}".encode("utf-16"), headers={"Content-Type": "text/plain"}),
        Response(
            page(f"保存 {TRUE}").encode("sjis"), headers={"Content-Type": "text/html; charset=Shift_JIS"}
        ),
        Response(gzip.compress(RETENTION.encode()), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["pdf", "untyped pdf", "markdown", "text", "shift-jis", "gzip"],
)
def test_kinds_of_source(project, site, response):
    site.pages["/source"] = response
    assert check(project, quiz(TRUE, FALSE, url=f"{site.url}/source")).rules == ["quote-altered"]


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        *((Response("No", status), str(status)) for status in (401, 403, 429, 500, 503)),
        (None, "dropped the connection"),
        (Response("No", 404, {"cf-mitigated": "challenge"}), "bot challenge"),
        (page("Verify you are human.", "Just a moment..."), "bot challenge"),
        (page('<div id="root"></div><script src="app.js"></script>'), "shell"),
        (page('<form>Welcome back<input type="password"></form>'), "login wall"),
        (page("Before you continue, choose your cookies."), "consent"),
        (page("Sorry about that.", "Page not found"), "not found"),
        (page("The first lines. Subscribe to continue reading."), "paywall"),
        (redirect("/login?next=source"), "login"),
        (redirect("/"), "front page"),
        (redirect("/source"), "redirects more than"),
        (redirect("file:///notes.md"), "not a valid http(s) address"),
        (Response(pdf("", "")), "scans"),
        (Response(pdf(*["Page"] * 501)), "limit of 500"),
        (Response(b"%PDF-1.4 broken"), "damaged"),
        (Response(b"\x89PNG", headers={"Content-Type": "image/png"}), "not HTML"),
        (
            Response(page("Some words."), headers={"Content-Length": 9999, "Connection": "close"}),
            "first part",
        ),
        (
            Response(
                gzip.compress(b"<p>Some words.<!--" + b" " * 30_000_000, 1),
                headers={"Content-Encoding": "gzip", "Content-Type": "text/html"},
            ),
            "first part",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_proves_nothing_is_could_not_check(project, site, response, cause):
    site.pages |= {"/source": response, "/login": page("Hello"), "/": page("Welcome")}
    checked = check(project, quiz(TRUE, url=f"{site.url}/source"))
    assert checked.rules == ["unverified-source"]
    assert cause in checked.findings[0]["message"]
    assert (checked.exit_code, checked.citations[0]["status"]) == (0, "unverified")


@pytest.mark.parametrize("status", [404, 410])
def test_a_dead_link_suggests_the_archived_copy(project, site, archive, status):
    site.pages["/gone"] = Response("Gone", status)
    archive.capture(f"{site.url}/gone", "2024-05-01", RETENTION)
    checked = check(project, notes(f"{site.url}/gone"))
    assert (checked.rules, checked.exit_code) == (["dead-link"], 1)
    assert f"{archive.url}/web/20240501120000/{site.url}/gone" in json.dumps(checked.findings[0]["fix"])


def test_an_archived_error_page_is_no_copy(project, site, archive):
    archive.capture(f"{site.url}/gone", "2024-05-01", Response("Gone", 404))
    assert check(project, notes(f"{site.url}/gone")).findings[0]["fix"] is None


def test_a_move_is_followed_only_while_it_is_permanent(project, site):
    site.pages |= {"/a": redirect("/b(1)", 308), "/b(1)": redirect("/retention", 302)}
    check(project, notes(f"{site.url}/a#audit"), "--fix")
    assert project.read("notes.md") == notes(f"{site.url}/b%281%29#audit")
    site.pages["/temporary"] = redirect("/retention", 302)
    assert check(project, notes(f"{site.url}/temporary")).rules == []


def test_drift_needs_the_capture_nearest_the_access_date(project, site, archive):
    url = f"{site.url}/retention"
    archive.capture(url, "2025-11-20", RETENTION.replace(">30<", ">90<"))
    archive.capture(url, "2026-01-19", RETENTION)
    assert check(project, quiz(FALSE, url=url, accessDate="2025-11-22")).rules == ["quote-drifted"]
    assert check(project, quiz(FALSE, url=url)).rules == ["quote-altered"]


def test_a_failing_archive_leaves_the_finding(project, site, archive):
    archive.overloaded = True
    assert check(project, quiz(FALSE, url=f"{site.url}/retention")).rules == ["quote-altered"]


def test_what_is_never_sent_to_the_archive(project, site, archive):
    assert check(project, notes(f"{site.url}/gone?token=secret")).rules == ["dead-link"]
    project.write({"docs/a.md": TRUE, ".citewarden.toml": MAP.replace("docs.example.com", "wiki.internal")})
    assert check(project, quiz(FALSE, url="https://wiki.internal/a")).rules == ["quote-altered"]
    project.environment["CITEWARDEN_PRIVATE_REPOSITORY"] = "1"
    assert check(project, notes(f"{site.url}/gone")).rules == ["dead-link"]
    assert not archive.requests
    project.write({".citewarden.toml": "[sources]\narchive = true\n"})
    check(project, notes(f"{site.url}/gone"))
    assert archive.requests


def test_private_sources_are_never_fetched_even_through_a_redirect(project, site):
    site.pages["/public"] = redirect("/team/plan")
    project.write({".citewarden.toml": f'[sources]\nprivate = ["{site.url}/team/"]\n'})
    assert check(project, notes(f"{site.url}/team/plan")).rules == []
    assert check(project, notes(f"{site.url}/public")).rules == ["unverified-source"]
    assert [request.path for request in site.requests] == ["/public"]


def test_a_public_pull_request_reaches_no_private_network_even_through_the_cache(project, site):
    document = quiz(FALSE, url=f"{site.url}/retention")
    assert check(project, document).rules == ["quote-altered"]
    project.environment["CITEWARDEN_PUBLIC_PULL_REQUEST"] = "1"
    assert check(project, document).rules == ["unverified-source"]
    assert len(site.requests) == 1


def test_all_links_are_checked_on_request(project, site):
    document = f"See [this]({site.url}/gone) and [that]({site.url}/retention).\n"
    assert check(project, document).rules == []
    project.write({".citewarden.toml": 'links = "all"\n'})
    assert check(project, document).rules == ["dead-link"]
    assert check(project, quiz(FALSE, url=f"{site.url}/retention")).rules == ["quote-altered"]


def test_the_cache_spares_a_fetch_and_then_revalidates(project, site, later):
    for hours, statuses in [(0, [200]), (1, [200]), (13, [200, 304])]:
        later(hours)
        assert check(project, quiz(TRUE, url=f"{site.url}/retention")).citations[0]["status"] == "verified"
        assert site.statuses == statuses


def test_a_cached_page_never_refutes(project, site, later):
    check(project, quiz(TRUE, url=f"{site.url}/retention"))
    site.pages["/retention"] = RETENTION.replace(">30<", ">90<")
    later(1)
    assert check(project, quiz(FALSE, url=f"{site.url}/retention")).rules == []


@pytest.mark.parametrize(
    ("first", "rule"), [(RETENTION, "quote-altered"), (Response("", 404), "dead-link")], ids=["page", "gone"]
)
def test_could_not_check_never_replaces_a_refutation(project, site, later, first, rule):
    document, corrected = quiz(FALSE, url=f"{site.url}/source"), RETENTION.replace(">30<", ">90<")
    down = Response("", 503)
    for day, (response, rules) in enumerate([(first, [rule]), (down, [rule]), (corrected, []), (down, [])]):
        later(24 * day)
        site.pages["/source"] = response
        assert [error["rule"] for error in check(project, document).errors] == rules
        assert project.run("refresh", "--today", "2026-01-20").exit_code == len(rules)  # which asks afresh


def test_a_change_looks_up_only_what_it_changes(project, site):
    project.commit({"old.md": notes(f"{site.url}/gone"), "new.md": "Nothing yet.\n"})
    project.write(
        {"old.md": "# Title\n\n" + notes(f"{site.url}/gone"), "new.md": notes(f"{site.url}/retention")}
    )
    assert project.check("--base", "HEAD", offline=False).rules == []
    assert [request.path for request in site.requests] == ["/retention"]


@pytest.mark.parametrize(
    ("sentence", "rules"),
    [
        ("Audit logs are retained for 90 days", ["number-mismatch"]),
        ("Audit logs are retained for 30 days", []),
        ("Audit logs are retained for about 28 days", []),
        ("Audit logs are retained for 720 hours", []),
        ("Our own invoices get archived after 90 days", []),
    ],
)
def test_numbers(project, site, sentence, rules):
    assert check(project, notes(f"{site.url}/retention", sentence)).rules == rules


@pytest.mark.parametrize(
    ("quotation", "other", "errors"),
    [(TRUE, "other", []), (FALSE, "other", ["quote-altered"]), (FALSE, "down", [])],
)
def test_a_quotation_with_two_citations_needs_one_of_them(project, site, quotation, other, errors):
    site.pages |= {"/other": page("Something else entirely."), "/down": Response("", 503)}
    sources = f"1. Example Docs. {site.url}/{other}\n2. Example Docs. {site.url}/retention\n"
    checked = check(project, f'They say that "{quotation}" [1][2].\n\n## Sources\n\n{sources}')
    assert [error["rule"] for error in checked.errors] == errors
    assert [citation["status"] for citation in checked.citations].count("refuted") == len(errors)


def test_titles_and_sections(project, site):
    url = f"{site.url}/retention"
    assert check(project, notes(url, title="Official guide to retaining audit logs")).rules == []
    assert check(project, notes(url, title="Benchmarking quantum annealers")).rules == ["title-mismatch"]
    assert check(project, quiz(TRUE, url=url, section="Log retention > 2.1 Audit Logs")).rules == []
    [finding] = check(project, quiz(TRUE, url=url, section="Storage")).findings
    assert 'likeliest one is "Audit logs"' in finding["message"]


@pytest.mark.parametrize(
    ("url", "path"),
    [
        ("https://docs.example.com/retention#audit", "docs/retention.md"),
        ("https://docs.example.com/retention/", "docs/retention/index.md"),
        ("https://docs.example.com/log%20retention?v=2", "docs/log retention.html"),
        ("file://docs/retention.txt", "docs/retention.txt"),
        ("docs/retention.txt", "docs/retention.txt"),
    ],
)
def test_repository_sources_are_read_offline(project, url, path):
    project.write({".citewarden.toml": MAP, path: TRUE, "quiz.json": quiz(TRUE, FALSE, url=url)})
    assert project.check().rules == ["quote-altered"]


def test_markdown_may_be_quoted_as_written(project):
    source = "---\ndescription: How to deploy a service\n---\n\nText."
    assert (
        project.write({"a.md": source, "quiz.json": quiz("How to deploy a service", url="./a.md")})
        .check()
        .rules
        == []
    )


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("./paper.pdf", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n"),
        ("./guide.rst", "Audit :term:`logs` are retained for 30 days"),
    ],
)
def test_a_file_whose_text_we_cannot_see_refutes_nothing(project, path, text):
    assert project.write({path: text, "quiz.json": quiz(TRUE, url=path)}).check().rules == [
        "unverified-source"
    ]


def test_nothing_outside_the_repository_is_read(project):
    outside = project.root.parent / "outside.md"
    outside.write_text(TRUE)
    (project.root / "link.md").symlink_to(outside)
    project.commit({".citewarden.toml": MAP})
    for url in (
        "../outside.md",
        f"file://{outside}",
        "./link.md",
        "https://docs.example.com/%2e%2e/../outside.md",
    ):
        checked = project.write({"quiz.json": quiz(FALSE, url=url)}).check()
        assert checked.findings
        assert "30 days" not in json.dumps(checked.findings)


def test_what_a_missing_file_proves(project, site):
    project.write({".citewarden.toml": f'[sources.map]\n"{site.url}/" = "docs/"\n', "docs/other.md": "Text"})
    for url, severities in [
        (f"{site.url}/retention", ["warning"]),
        ("./docs/gone.md", ["error"]),
        ("./docs/", []),
    ]:
        checked = check(project, notes(f"[page]({url})"))
        assert [finding["severity"] for finding in checked.of("dead-link")] == severities
    assert not site.requests


@pytest.mark.parametrize("url", ["file://~/notes/retention.md", "./gone.md"])
def test_the_online_copy_stands_in_for_a_local_one(project, site, url):
    assert check(project, quiz(FALSE, url=url, onlineUrl=f"{site.url}/retention")).rules == ["quote-altered"]


@pytest.mark.parametrize(("edited", "rule"), [(FALSE, "quote-altered"), (None, "dead-link")])
def test_a_change_to_a_quoted_file_is_told(project, edited, rule):
    document = quiz(TRUE, url="https://docs.example.com/retention")
    project.commit({".citewarden.toml": MAP, "docs/retention.md": TRUE, "quiz.json": document})
    checked = project.write({"docs/retention.md": edited}).check("--base", "HEAD")
    assert [(error["path"], error["rule"]) for error in checked.errors] == [("quiz.json", rule)]


PREFIXES = ("https://code.claude.com/docs/en/", "https://docs.anthropic.com/en/docs/claude-code/")


def rendered(path):
    from markdown_it import MarkdownIt

    return page(MarkdownIt("commonmark").enable("table").render(path.read_text()), path.stem)


def labelled(corpora, day):
    with (corpora / "quizzes/quote-labels.tsv").open() as rows:
        return [row for row in csv.DictReader(rows, delimiter="\t") if row["accessDate"] == day]


def real_quizzes(project, corpora, site, pages):
    """The pages are served as HTML by the site or, without one, mapped in as Markdown."""
    for path in (corpora / "quizzes/current").iterdir():
        text = path.read_text()
        for prefix in PREFIXES if site else ():
            text = text.replace(prefix, f"{site.url}/")
        project.write({path.name: text})
    for path in (corpora / "quizzes/pages" / pages).iterdir():
        if site:
            site.pages[f"/{path.stem}"] = rendered(path)
        else:
            project.write({f"docs/{path.name}": path.read_bytes()})
    settings = '[sources]\nprivate = ["github.com"]\n[sources.map]\n'
    project.write({".citewarden.toml": settings + "".join(f'"{prefix}" = "docs/"\n' for prefix in PREFIXES)})
    checked = project.check(offline=False)

    def verdicts(row):
        at = (row["file"], int(row["line"]))
        return [f["rule"] for f in checked.findings if (f["path"], f["line"]) == at]

    return checked, verdicts


@pytest.mark.parametrize("served", [False, True])
@pytest.mark.parametrize("day", ["2026-01-24", "2026-01-30", "2026-02-03"])
def test_real_quotations(project, corpora, site, day, served):
    checked, verdicts = real_quizzes(project, corpora, site if served else None, day)
    for row in labelled(corpora, day):
        before = [c for c in checked.citations if c["path"] == row["file"] and c["line"] < int(row["line"])]
        if row["match"] in ("exact", "norm"):
            assert (verdicts(row), before[-1]["status"]) == ([], "verified"), row
        elif row["match"] == "spliced":
            assert verdicts(row) == ["quote-spliced"], row
        else:
            assert verdicts(row) in (["quote-altered"], ["quote-not-found"]), row


@pytest.mark.parametrize("served", [False, True])
def test_real_drift(project, corpora, site, archive, served):
    url = f"{site.url}/hooks" if served else PREFIXES[0] + "hooks"
    for day in ("2026-01-24", "2026-02-03"):
        archive.capture(url, day, rendered(corpora / "quizzes/pages" / day / "hooks.md"))
    _, verdicts = real_quizzes(project, corpora, site if served else None, "2026-08-22")
    rows = [row for row in labelled(corpora, "2026-01-24") if row["page"] == "hooks"]
    genuine = [verdicts(row) for row in rows if row["match"] != "near"]
    assert all(found in ([], ["quote-spliced"], ["quote-drifted"]) for found in genuine)
    assert genuine.count(["quote-drifted"]) >= 6
    assert all(verdicts(row) != ["quote-drifted"] for row in rows if row["match"] == "near")
