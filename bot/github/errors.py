"""The ways in which GitHub says no. Each message completes "The check could not finish: …"."""


class GitHubError(Exception):
    pass


class Unavailable(GitHubError):
    """It may work later. If the request was a write, it may also have taken effect."""

    after_progress = False  # this attempt got further than the last, so the next may well finish


class RateLimited(Unavailable):
    def __init__(self, seconds: float | None) -> None:
        """None where GitHub does not say how long to wait."""
        super().__init__("GitHub's rate limit is used up")
        self.seconds = seconds


class Forbidden(GitHubError):
    """A permission is missing, or the installation is suspended."""


class NotFound(GitHubError):
    pass


class Uninstalled(GitHubError):
    pass


class Rejected(GitHubError):
    """GitHub understood the request, and will never accept it."""


class TooLarge(GitHubError):
    """The change is past a limit of ours or of GitHub's, so part of it would go unread."""
