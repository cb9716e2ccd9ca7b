"""The products and changes, as the page shows them."""

from collections import Counter
from typing import Any

from crawler.store.backends.backend import Fields
from crawler.store.changes import KINDS, LABELS, Changes, Search
from crawler.store.changes.text import change_rows
from crawler.store.queries.browse import Catalogue
from crawler.watch.lists import WatchLists


class ProductList:
    """A job's products, and the period over which their prices are compared."""

    def __init__(self, changes: Changes) -> None:
        self.catalogue = Catalogue(changes, WatchLists(changes.store, changes.job).cells_of)
        self.period = _period(changes)


def change_sections(changes: Changes) -> dict[str, Any]:
    """A section for each kind of change. Prices come first, and among them the deepest cuts."""
    found = sorted(changes.of_products(), key=lambda change: (change.percent is None, change.percent or 0))
    sections = []
    for kind in sorted(KINDS, key=lambda kind: kind != "repriced"):
        its = [change for change in found if change.kind == kind]
        sections.append({"kind": kind, "label": LABELS[kind], "count": len(its), "changes": its})
    return {"period": _period(changes), "sections": sections}


def change_file_rows(changes: Changes) -> list[Fields]:
    return list(change_rows(changes))


def new_reviews(changes: Changes) -> list[Fields]:
    """How many each product has gained, the most first. This is slow, so it has a route of its own."""
    counts: Counter[tuple[str, str | None, str]] = Counter()
    for change in changes.new_review_counts({run.id for run in changes.runs if changes.covers(run)}):
        counts[change.url, change.name, change.shop] += change.reviews or 0
    return [
        {"url": url, "name": name, "shop": shop, "reviews": count}
        for (url, name, shop), count in counts.most_common()
    ]


def _period(changes: Changes) -> dict[str, Any]:
    """Which runs are compared, and why they may have missed changes."""
    return {
        "searches": [
            {
                "start_url": each.latest.start_url,
                "latest": each.latest.id,
                "earlier": each.earlier and each.earlier.id,
                "first": _first_run(each),
            }
            for each in changes.searches
        ],
        "troubles": [{"run": each.run.id, "reason": each.reason} for each in changes.troubles],
        "has_evidence": changes.has_evidence,
        "vanished_unknown": changes.why_vanished_unknown(),
    }


def _first_run(search: Search) -> int | None:
    """The search's first run that stored anything. A period that reaches back further starts there."""
    return next((run.id for run in search.runs[:-1] if run.last_fetch), None)
