import json
import stat
import subprocess
import urllib.error
import urllib.request
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from tests.browser import chromium, needs_chromium
from tests.deployment import CITEWARDEN, clean_environment, free_port
from tests.standins.github import GitHub


@contextmanager
def setup(github, folder, *arguments):
    environment = {
        **clean_environment(),
        "GITHUB_API_URL": github.api_url,
        "CITEWARDEN_DATA_DIR": str(folder),
        "PORT": str(free_port()),
    }
    command = [CITEWARDEN, "setup", "--no-browser", "--url", "https://checks.example.com/", *arguments]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, process.stdout.readline().split()[1], environment
        finally:
            process.kill()


@needs_chromium
@pytest.mark.parametrize(
    ("enterprise", "arguments", "path"),
    [
        (False, [], "/settings/apps/new"),
        (True, ["--org", "example"], "/organizations/example/settings/apps/new"),
    ],
)
def test_the_manifest_flow_in_a_browser(tmp_path, enterprise, arguments, path):
    name = 'Checks "<b>&'
    with (
        GitHub(enterprise=enterprise) as github,
        setup(github, tmp_path / "data", "--name", name, *arguments) as (process, address, environment),
        chromium() as browser,
    ):
        page = browser.new_page()
        page.goto(address)
        page.get_by_role("button", name="Continue to GitHub").click()
        page.wait_for_url(f"{github.url}{path}?*")
        page.get_by_role("button", name="Create GitHub App").click()
        assert (
            page.get_by_role("link", name="Install it").get_attribute("href").endswith("/installations/new")
        )
        assert process.wait(20) == 0
        printed = process.stdout.read()

        assert (github.manifest["name"], github.manifest["public"]) == (name, False)
        assert github.webhooks.url == "https://checks.example.com/webhook"
        saved = tmp_path / "data/credentials.json"
        assert json.loads(saved.read_text()) == github.environment
        assert stat.S_IMODE(saved.stat().st_mode) == 0o600
        assert "citewarden serve" in printed
        assert github.webhooks.secret not in printed + page.content()
        doctor = subprocess.run([CITEWARDEN, "doctor"], env=environment, capture_output=True, text=True)
        assert "GitHub accepts the credentials" in doctor.stdout


def test_a_wrong_state_or_code_saves_nothing(tmp_path):
    with GitHub() as github, setup(github, tmp_path) as (process, address, _):
        base, state = address.split("/?")
        for target, status in (
            ("/", 403),
            ("/callback?code=x&state=x", 403),
            (f"/callback?code=x&{state}", 502),
        ):
            with pytest.raises(urllib.error.HTTPError, match=str(status)):
                urllib.request.urlopen(base + target)
        assert process.poll() is None
    assert list(tmp_path.iterdir()) == []


def test_a_null_webhook_secret_never_becomes_a_word_to_sign_with(project, tmp_path):
    with GitHub() as github, setup(github, tmp_path / "data") as (process, address, environment):
        github.manifest_codes["x"], github.webhooks.secret = github.manifest, None
        urllib.request.urlopen(address.replace("/?", "/callback?code=x&")).read()
        assert process.wait(60) == 0
    project.environment["CITEWARDEN_DATA_DIR"] = environment["CITEWARDEN_DATA_DIR"]
    assert "GITHUB_WEBHOOK_SECRET is not set" in project.run("web").output


def test_a_port_in_use_is_wrong_usage(project):
    with GitHub() as github:
        project.environment |= {"CITEWARDEN_DATA_DIR": "data", "PORT": str(urlsplit(github.api_url).port)}
        result = project.run("setup", "--no-browser", "--url", "https://checks.example.com")
    assert (result.exit_code, "Set HOST or PORT" in result.stderr) == (2, True)


def test_saved_credentials_are_not_replaced_unasked(project):
    project.write({"data/credentials.json": "{}"}).environment["CITEWARDEN_DATA_DIR"] = "data"
    result = project.run("setup", "--url", "https://checks.example.com")
    assert (result.exit_code, "--force" in result.stderr) == (2, True)
    assert "GitHub needs an address" in project.run("setup", "--url", "http://localhost:8000").stderr
