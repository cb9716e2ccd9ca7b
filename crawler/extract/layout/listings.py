"""Which grid holds a listing's results: they change from page to page, and a side bar's cards do not."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

_FEWEST_PAGES = 2


@dataclass(frozen=True)
class ListingObservation:
    grids: dict[str, frozenset[str]]  # the addresses of the cards in each slot
    chosen: frozenset[str]  # the slots that the page by itself takes for its results


@dataclass(frozen=True)
class ListingLayout:
    results: str  # a slot
    theme: frozenset[str]  # the slots of the boxes beside them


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
    theme = set()
    for slot in shown.keys() - {results}:
        beside = [page for page in pages if slot in page.grids and results in page.grids]
        # Beside one or two results, a page by itself takes any box for more of them.
        fullest = sorted(beside, key=lambda page: len(page.grids[results]))[-1:]
        is_left_out = slot not in changing or not any(slot in page.chosen for page in fullest)
        if is_left_out and len({page.grids[results] for page in beside}) >= _FEWEST_PAGES:
            theme.add(slot)
    return ListingLayout(results, frozenset(theme))
