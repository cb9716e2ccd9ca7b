"""Each row of a user's list, with the crawled products that it may mean."""

from dataclasses import dataclass

from crawler.items import shop_of
from crawler.store import Store
from crawler.watch.filling.user_list import Line, UserList
from crawler.watch.lists import StartPages
from crawler.watch.prices import shop_prices
from crawler.watch.proposals import Candidate, Wanted, propose
from crawler.watch.variants import named_by


@dataclass(frozen=True, slots=True)
class MatchedLine:
    line: Line
    name: str  # by which the user knows the row
    listed: list[tuple[str | None, str]]  # the columns in which it has an address, each with the shop
    candidates: dict[str, list[Candidate]]  # for each shop with no address yet, the best first


def match_list(source: UserList, store: Store, job: str | None) -> list[MatchedLine]:
    """Matches each row against the shops of one job, or of all."""
    pages, start_pages = shop_prices(store, [job] if job else store.jobs()), StartPages(store, job)
    wanted, listed = [], []
    for line in source.lines:
        urls = [start_pages.follow(url, column) for column, url in line.urls]
        variants = (named_by(line.product.name, pages.get(each.product_url, [])) for each in urls)
        listed.append([(each.column, shop_of(each.product_url)) for each in urls])
        known = [its[0] for its in variants if its]
        wanted.append(Wanted(line.product, known, frozenset(shop for _, shop in listed[-1])))
    return [
        MatchedLine(line, _name(line, row), its, candidates)
        for line, row, its, candidates in zip(
            source.lines, wanted, listed, propose(wanted, pages), strict=True
        )
    ]


def _name(line: Line, row: Wanted) -> str:
    names = (line.product.name, *(each.name for each in row.known), *line.cells.values())
    return next(filter(None, names), "")
