"""Documents with known faults, and ways to stage GitHub's timing, for the tests of the App."""

import threading
from contextlib import contextmanager

# The App retries at once, and none of its other clocks runs out in a test, however busy the machine is.
QUICK = {
    "CITEWARDEN_RETRY_SECONDS": "0.01",
    "CITEWARDEN_LEASE_SECONDS": "3600",
    "CITEWARDEN_SWEEP_SECONDS": "3600",
    "CITEWARDEN_COOLDOWN_SECONDS": "3600",
}
# For tests that wait for a recovery, and hold whether or not one also comes unasked.
RECOVERING = {**QUICK, "CITEWARDEN_LEASE_SECONDS": "3", "CITEWARDEN_SWEEP_SECONDS": "1"}

_RESIDUE = ":contentReference[oaicite:{0}]{{index={0}}}"


def notes(*paragraphs, sources=("https://example.com/tides",)):
    """Paragraph n is on line 2n + 3, and every source is cited on line 3."""
    marks = "".join(f"[{number}]" for number in range(1, len(sources) + 1))
    listed = [f"{number}. [Tide table {number}]({url})" for number, url in enumerate(sources, 1)]
    return (
        "\n\n".join(
            ["# Tides", f"Tides turn twice a day {marks}.", *paragraphs, "## Sources", "\n".join(listed)]
        )
        + "\n"
    )


def unfixable(number=9):
    """An error, `undefined-citation`, that has no fix."""
    return f"Spring tides are higher [{number}]."


def fixable(number=1):
    """An error, `chatbot-residue`, that has one."""
    return f"Neap tides are lower. {_RESIDUE.format(number)}"


CLEAN = {"notes.md": notes()}
BROKEN = {"notes.md": notes(unfixable())}
FIXABLE = {"notes.md": notes(fixable())}


@contextmanager
def stalled(github, method, pattern, **when):
    """Holds the next such request until the block ends. The event is set once it has arrived."""
    arrived, released = threading.Event(), threading.Event()

    def act(proceed):
        arrived.set()
        released.wait(120)
        return proceed()

    github.intercept(method, pattern, act, **when)
    try:
        yield arrived
    finally:
        released.set()


@contextmanager
def held_deliveries(github):
    """Webhooks sent in the block wait in the list, to be delivered or dropped by hand."""
    github.webhooks.held = held = []
    try:
        yield held
    finally:
        github.webhooks.held = None
