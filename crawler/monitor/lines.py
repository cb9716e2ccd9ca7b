"""A job's status in lines of text, for `status` and for the end of a crawl."""

import os
import shlex
import socket
import sys
from collections import Counter
from collections.abc import Container, Iterator
from pathlib import Path

from crawler.extract.discovery.matching import filters_of
from crawler.frontier.snapshot import Snapshot
from crawler.monitor.status import Status
from crawler.shops.totals import LOSS_IN_DOUBT
from crawler.store import Report, Short
from crawler.urls import without_secrets
from crawler.wording import counted, duration, in_stage_order

_NAMED = 5  # URLs under each heading
_REASONS = 5


def typed(command: str, job: str = "default") -> str:
    """A command as this user would type it."""
    program = os.environ.get("CRAWLER_COMMAND") or (
        "crawler" if Path(sys.argv[0]).name == "crawler" else "scrapy"
    )
    return f"{program} {command}" + ("" if job == "default" else f" --job {job}")


def crawl_words(spider: str, job: str) -> list[str]:
    """The command that works on a job which has been seeded."""
    return ["crawl", spider] + ([] if job == "default" else ["-a", f"job={job}"])


def spider_for(stages: Container[str]) -> str:
    return "links" if "links" in stages else "shop"


def queued_again(pages: int, records: int) -> str:
    also = f" and {counted(records, 'record')}" if records else ""
    return f"Queued {counted(pages, 'page')}{also} again"


def store_place(snapshot: Snapshot) -> str:
    elsewhere = snapshot.store_machine and snapshot.store_machine != socket.gethostname()
    return f"{snapshot.store_place or 'the database'}{f' on {snapshot.store_machine}' if elsewhere else ''}"


def stored(status: Status) -> str:
    place = store_place(status.snapshot)
    report = status.report
    if report is None:
        return f"the records of {counted(status.total('done'), 'page')} in {place}"
    if report.pages and not report.products:
        return f"{counted(report.pages, 'page')} and {counted(report.links, 'link')} in {place}"
    return f"{counted(report.products, 'product')} and {counted(report.comments, 'review')} in {place}"


def stage_table(status: Status) -> Iterator[str]:
    left = "dropped" if status.state == "cancelled" else "waiting"
    yield f"  {'stage':<10}" + "".join(f"{name:>11}" for name in ("found", "done", left, "failed", "skipped"))
    for stage in in_stage_order(status.snapshot.stages):
        counts = status.snapshot.stages[stage]
        numbers = (counts.found, counts.done, counts.open, counts.failed, counts.skipped)
        yield f"  {stage:<10}" + "".join(f"{number:>11,}" for number in numbers)


def fleet_lines(status: Status) -> Iterator[str]:
    snapshot = status.snapshot
    if status.workers:
        spiders = Counter(facts["spider"] for facts in status.workers.values())
        yield "  workers: " + ", ".join(f"{count} {spider}" for spider, count in sorted(spiders.items()))
    for host in status.hosts[:_NAMED]:
        if host.paused_for:
            yield f"  {host.host}: paused for {duration(host.paused_for)} ({host.why})"
        elif host.seconds_between:
            yield f"  {host.host}: a request every {host.seconds_between:.2f} s ({host.why})"
    if snapshot.backlog:
        writer = "" if snapshot.writer else "; there is no writer"
        yield f"  to be stored: the records of {counted(snapshot.backlog, 'page')}{writer}"
    if snapshot.store_trouble:
        yield f"  held up: {snapshot.store_trouble}"


def products_found(status: Status) -> tuple[int, int]:
    """How many of the products that the start pages declare were found, and how many they declare."""
    listed = status.tally.get("products_listed", 0) - status.snapshot.counts("product").failed
    return max(listed, 0), status.tally.get("products_declared", 0)


def forbidden_searches(status: Status) -> list[str]:
    """The searches that robots.txt forbids, and that we answered from the shop's catalogue."""
    return sorted(_named_counts(status, "matched: "))


def _with_unapplied_filters(search: str) -> str:
    filters = filters_of(search)
    return f"{search} (only its words were matched, not {', '.join(filters)})" if filters else search


def _named_counts(status: Status, prefix: str) -> dict[str, int]:
    return {
        name.removeprefix(prefix): count for name, count in status.tally.items() if name.startswith(prefix)
    }


def result_lines(status: Status) -> Iterator[str]:
    if searches := forbidden_searches(status):
        yield "  search: robots.txt forbids it, so this is our match in the catalogue, not the shop's ranking"
        yield from _named([_with_unapplied_filters(url) for url in searches], len(searches))
    remarks = _named_counts(status, "catalogue: ")
    yield from (f"  catalogue: {text}" for text in sorted(remarks) if remarks[text])
    found, declared = products_found(status)
    if declared:
        about = "about " * bool(status.tally.get("products_declared_roughly"))
        surplus = f"; {found - declared:,} more than that" * (found > declared and not about)
        yield f"  products: {found:,} of {about}{declared:,} declared{surplus}"
    if status.report and (status.report.products or status.report.comments):
        yield from _completeness(status.report)
    yield from _unread(status)
    if status.report:
        yield from _doubts(status.report)
    if status.report and status.report.broken_pages:
        yield f"  broken: {counted(status.report.broken_pages, 'page')} answered with an error, or not at all"
    tally = status.tally
    yield from (f"  incremental: {line}" for line in _savings(status))
    if asked := tally.get("cache_hit", 0) + tally.get("cache_miss", 0):
        confirmed = tally.get("cache_revalidate", 0)
        also = f", and {confirmed:,} more once the site had confirmed them" if confirmed else ""
        yield f"  cache: {tally.get('cache_hit', 0):,} of {counted(asked, 'answer')} came from it{also}"
    for reason, pages in Counter(status.skip_counts).most_common(_REASONS):
        yield f"  skipped: {counted(pages, 'page')}, {reason}"
        yield from _named([page.url for page in status.skipped if page.reason == reason], pages)
    if failed := status.total("failed"):
        yield f"  failed: {counted(failed, 'page')}"
        yield from _named([f"{page.url} ({page.reason})" for page in status.failed], failed)
    if status.snapshot.rejected:
        yield f"  set aside: {counted(status.snapshot.rejected, 'record')} that the database refused"


def _unread(status: Status) -> Iterator[str]:
    for what in ("variants", "reviews"):
        if products := status.tally.get(f"products_with_unread_{what}"):
            yield f"  not read: {what} that the pages of {counted(products, 'product')} hold out of our reach"
    for shop, products in sorted(_named_counts(status, LOSS_IN_DOUBT).items()):
        yield f"  missing: {counted(products, 'product')} of {shop} at once; they are kept as they were"


def _doubts(report: Report) -> Iterator[str]:
    for doubt in report.doubts:
        yield f"  doubtful {doubt.field}: {counted(doubt.products, 'product')}, such as"
        yield f"    {without_secrets(doubt.url)} ({doubt.reason})"
    if report.doubts:
        extract = typed(f"extract {shlex.quote(without_secrets(report.doubts[0].url))}")
        yield f"    `{extract}` shows how it was read, and a rules file (-a site=FILE) settles it"


def _savings(status: Status) -> Iterator[str]:
    tally, unreliable = status.tally, _named_counts(status, "cards_unreliable: ")
    if on_cards := status.report and status.report.on_cards:
        sampled = f"{tally.get('cards_sampled', 0):,} more checked the cards"
        spared = f"{counted(on_cards, 'product')} unchanged on their cards or in the sitemap"
        yield f"{spared}, and not fetched; {sampled}"
    for shop in unreliable:
        yield f"the cards of {shop} hid a change, so all its pages were read"
    if bare := tally.get("cards_without_price"):
        yield f"{counted(bare, 'product')} with no price on a card, so their pages were read"
    if unchanged := tally.get("reviews_unchanged"):
        yield f"skipped the review pages of {counted(unchanged, 'product')} whose count is unchanged"


def _completeness(report: Report) -> Iterator[str]:
    if report.completeness:
        yield f"  reviews: {report.completeness}"
        yield from _named(list(map(_stored_of_declared, report.short)), report.short_products)
        yield from _named(list(map(_stored_of_declared, report.surplus)), report.surplus_products)
    if report.without_reviews:
        yield f"  reviews: left out for {counted(report.without_reviews, 'product')}, as `only` asks"
    if report.misrated_products:
        yield f"  ratings: {counted(report.misrated_products, 'product')} not at the declared average"
        misrated = [
            f"{each.url} ({each.stored:.2g}, declared {each.declared:.2g})" for each in report.misrated
        ]
        yield from _named(misrated, report.misrated_products)
    if report.unlisted:
        yield f"  no longer listed: {counted(report.unlisted, 'product')} that the shop still has"
    for name, count, fill in (
        ("product", report.products, report.product_fill),
        ("review", report.comments, report.comment_fill),
    ):
        if count:
            yield f"  {name} fields filled: {_fill_rates(fill)}"


def _stored_of_declared(product: Short) -> str:
    return f"{product.url} ({product.stored:,} of {product.declared:,})"


def _fill_rates(fill: dict[str, float]) -> str:
    """Fields with the same rate are named together. Only a field that is never missing shows as 100%."""
    by_percent: dict[int, list[str]] = {}
    for name, share in fill.items():
        by_percent.setdefault(max(int(share * 100), share > 0), []).append(name)
    return "; ".join(
        f"{percent:d}% {', '.join(names)}" for percent, names in sorted(by_percent.items(), reverse=True)
    )


def _named(lines: list[str], total: int) -> Iterator[str]:
    for line in lines[:_NAMED]:
        yield f"    {without_secrets(line)}"
    if total > _NAMED:
        yield f"    and {total - _NAMED:,} more"
