"""The values in a request's query, checked."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from decimal import Decimal, InvalidOperation
from typing import NamedTuple, Self

from crawler.errors import WrongUsage
from crawler.store import Store
from crawler.store.changes import Changes
from crawler.store.queries import browse
from crawler.store.runs.outcome import Outcome

MOST_ROWS = 2000  # in one answer; static/dom.js knows it too

Parameters = Mapping[str, str]


class Period(NamedTuple):
    """Which changes are wanted. In a query, `since=2` is two runs back and `since=7d` is a week."""

    back: int
    days: int | None
    min_drop: Decimal | None

    @classmethod
    def of(cls, given: Parameters) -> Self:
        text = given.get("since") or "1"
        if not (since := re.fullmatch(r"([1-9][0-9]{0,3})(d?)", text)):
            raise WrongUsage(f"since is a number of runs, or of days such as 7d, not {text!r}")
        back, days = (1, int(since[1])) if since[2] else (int(since[1]), None)
        return cls(back, days, amount(given, "min_drop"))

    def changes(self, store: Store, job: str, outcomes: list[Outcome]) -> Changes:
        since = datetime.now(UTC) - timedelta(days=self.days) if self.days else None
        return Changes(store, job, back=self.back, since=since, min_drop=self.min_drop, outcomes=outcomes)


def count(given: Parameters, name: str, default: int) -> int:
    return max(1, min(MOST_ROWS, int(amount(given, name) or default)))


def amount(given: Parameters, name: str) -> Decimal | None:
    if not (text := given.get(name)):
        return None
    try:
        if 0 <= (value := Decimal(text)) < 10**18:
            return value
    except InvalidOperation:
        pass
    raise WrongUsage(f"{name} is a number from 0 up, not {text!r}")


def product_query(given: Parameters) -> browse.Query:
    return browse.Query(
        words=given.get("q", ""),
        only=given.get("only", ""),
        order=given.get("sort", ""),
        shop=given.get("shop", ""),
        lowest=amount(given, "lowest"),
        highest=amount(given, "highest"),
    )
