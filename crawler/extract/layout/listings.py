"""Which grid holds a listing's results: they change from page to page, and a side bar's cards do not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

_FEWEST_PAGES = 2


@dataclass(frozen=True)
class ListingObservation:
    grids: dict[str, frozenset[str]]  # the addresses of the cards in each slot


@dataclass(frozen=True)
class ListingLayout:
    results: str  # a slot
    theme: frozenset[str]  # the slots whose cards are the same on every page that has them


def learn(pages: Sequence[ListingObservation]) -> ListingLayout | None:
    """None if no grid changes, since the pages may then be one listing under several addresses."""
    shown: dict[str, list[frozenset[str]]] = defaultdict(list)
    for page in pages:
        for slot, urls in page.grids.items():
            shown[slot].append(urls)
    # A box of random picks changes too, but it has fewer cards.
    changing = {slot: len(frozenset().union(*each)) for slot, each in shown.items() if len(set(each)) > 1}
    if not changing:
        return None
    results = max(sorted(changing), key=changing.__getitem__)
    theme = (
        slot for slot in shown.keys() - changing.keys() if _stays_as_results_change(slot, results, pages)
    )
    return ListingLayout(results, frozenset(theme))


def _stays_as_results_change(slot: str, results: str, pages: Sequence[ListingObservation]) -> bool:
    return len({page.grids.get(results) for page in pages if slot in page.grids}) >= _FEWEST_PAGES
