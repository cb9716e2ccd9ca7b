"""Gives a listing's entries their quotes: the price and stock that the platform's list or a card states."""

from collections.abc import Sequence

from crawler.frontier.entries import EDITION
from crawler.frontier.lease import Lease
from crawler.parsing.reading import Entry, Reading
from crawler.spiders.tasks.visit import Visit
from crawler.survey.catalogues import listed_results
from crawler.survey.layouts import Layouts
from crawler.survey.trust import trusted


async def add_quotes(visit: Visit, listing: Reading) -> None:
    """Where the platform's list has a product, its quote and its digest replace those of the card."""
    entries = listing.results.entries
    listed = await listed_results(visit.scout, listing)
    listed = dict(zip(listed, await _trusted(visit, list(listed.values())), strict=True))
    for link, entry in entries.items():
        if row := listed.get(entry.url):
            entries[link] = entry._replace(quote=row.quote or entry.quote, state=row.state or entry.state)
    wanted = {link: entry for link, entry in entries.items() if entry.quote and entry.is_match}
    entries |= zip(wanted, await checked(visit, list(wanted.values())), strict=True)


async def checked(visit: Visit, entries: Sequence[Entry]) -> list[Entry]:
    """The entries, less each quote that is not trusted, or that is of a product already stored from one."""
    entries, lease = await _trusted(visit, entries), visit.lease
    if not visit.scout.wants_only_prices:
        return entries
    stored = await visit.noted(_quoted(lease), [entry.url for entry in entries if entry.quote])
    # The request for such a product then goes no further than the seen-set.
    return [entry._replace(quote=None) if entry.url in stored else entry for entry in entries]


def note_as_stored(visit: Visit, entry: Entry) -> None:
    visit.note(_quoted(visit.lease), entry.url)


def _quoted(lease: Lease) -> str:
    return f"quoted {lease.group} {lease.inherited.get(EDITION, '')}"


async def _trusted(visit: Visit, entries: Sequence[Entry]) -> list[Entry]:
    if not any(entry.quote for entry in entries):
        return list(entries)
    layout = await Layouts.of(visit.crawler).latest(visit.scout, entries[0].url)
    entries, remarks = await trusted(visit.scout, entries, layout)
    for remark in remarks:
        visit.scout.say(remark)
    return entries
