import pytest

from tests.checks.review.documents import SITE
from tests.standins.model import ModelServer


@pytest.fixture
def model(project):
    """A keyless server that approves of everything until a test gives it a script."""
    with ModelServer() as server:
        project.write(SITE).environment |= server.environment
        yield server
