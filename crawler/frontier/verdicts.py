"""Exceptions by which a middleware or a callback says what is to become of a page."""

from scrapy.exceptions import IgnoreRequest

OFF_SITE = "redirected off site"
WAY_IN = "the shop's owner can give you signature headers; see docs/logins.md"


class Verdict(IgnoreRequest):
    """Its message is the reason that users see. It is logged without a traceback."""


class Skip(Verdict):
    """The page is left out on purpose. Skips are counted by reason, so keep the URL out of it."""


class Absent(Skip):
    """The answer says that the page is not there. That holds only once its host proves to be well."""


class Fail(Verdict):
    """The page goes to the failed list now: trying again would not help."""


class TryAgain(Verdict):
    """The page spends one of its retries."""


class Unavailable(TryAgain):
    """The answer is blank, or otherwise not the page. If all of the host's are, that is an outage."""


class Blocked(Fail):
    """The answer is a block page. After a few, the host is asked no more."""


class GiveUp(Fail):
    """The page fails, and with this cause so does every page of its host that the run has yet to fetch."""


class GivenUp(Fail):
    """The run has stopped asking the page's host."""


class Postpone(Verdict):
    """The page goes back to the queue, through no fault of its own."""

    def __init__(self, *args: object, seconds: float = 0) -> None:
        super().__init__(*args)
        self.seconds = seconds


class Refused(Postpone):
    """The host answered 429. That spends no retry, but a page is refused only so often."""
