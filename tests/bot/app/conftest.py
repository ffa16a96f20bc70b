import pytest

from tests.deployment import Deployment
from tests.pull_requests import QUICK


@pytest.fixture(scope="session")
def shared_deployment():
    with Deployment({**QUICK, "CITEWARDEN_TODAY": "2026-03-01"}, workers=2) as deployment:
        yield deployment


@pytest.fixture
def app(shared_deployment):
    """One deployment serves most tests. Each has its own repository and installation in it."""
    github = shared_deployment.github
    errors = len(shared_deployment.logged("internal error"))
    earlier = len(github.repositories)
    yield shared_deployment
    github.stop_intercepting()
    # Work that is left over would meet the next test's interceptions, and spoil its counts.
    for repository in list(github.repositories.values())[earlier:]:
        shared_deployment.settle(repository)
    violations, github.violations = github.violations, []
    assert not violations
    assert not shared_deployment.logged("internal error")[errors:]


@pytest.fixture
def github(app):
    return app.github


@pytest.fixture
def repo(github):
    return github.create_repository()
