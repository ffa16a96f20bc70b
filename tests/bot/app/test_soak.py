import pytest

from tests.pull_requests import QUICK
from tests.soak import soak


@pytest.mark.slow
def test_a_short_soak_ends_with_every_check_right():
    result = soak(60, seed=1, environment={**QUICK, "CITEWARDEN_SWEEP_SECONDS": "1"})
    assert not result.wrong
    for mishap in (
        "workers killed",
        "Redis restarts",
        "webhooks dropped",
        "replies failed after taking effect",
    ):
        assert result.happened[mishap]
