"""The rows on which a rival has just gone below the user's own price."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import NamedTuple

from crawler.store import Store
from crawler.store.changes import Change
from crawler.store.tables import RUNS
from crawler.watch.compared import ComparedProduct
from crawler.watch.comparison import Comparison
from crawler.watch.prices import ShopPrice


class Undercut(NamedTuple):
    product: ComparedProduct
    rivals: list[ShopPrice]  # those that have just gone below, the lowest first


def undercuts(
    comparison: Comparison, changes: Sequence[Change], first_runs: Collection[int]
) -> list[Undercut]:
    """The products on which a rival has just gone below our price and still is, the widest gap first."""
    by_url = defaultdict(list)
    for change in changes:
        if not change.doubt and (change.kind != "new" or change.run not in first_runs):
            by_url[change.url].append(change)
    found = []
    for product in comparison.products:
        ours = product.our_price or Decimal()
        below = filter(product.undercuts, product.rivals)
        if rivals := [
            each for each in below if any(_took_below(c, each, ours) for c in by_url[each.product_url])
        ]:
            found.append(Undercut(product, rivals))
    return found


def first_runs(store: Store, job: str) -> set[int]:
    """The first run of each search or list. What it finds is new to us, but no price has moved."""
    latest_first = reversed(list(store.part(RUNS, job=[job])))
    return set({run["scope"]: run["run"] for run in latest_first}.values())


def _took_below(change: Change, rival: ShopPrice, ours: Decimal) -> bool:
    if change.kind not in ("repriced", "restocked", "priced", "new") or change.price is None:
        return False
    was = change.old_price if change.old_currency == change.currency else None
    if change.variant == rival.variant or (
        change.variant and not rival.variant and change.price == rival.price
    ):
        return change.price < ours and (change.kind != "repriced" or was is None or was >= ours)
    if change.variant or rival.price is None:
        return False
    # The product's change stands for all its variants, which moved by one amount or by one share.
    if change.kind != "repriced" or was is None:
        return True
    return max(rival.price + was - change.price, rival.price * was / change.price) >= ours
