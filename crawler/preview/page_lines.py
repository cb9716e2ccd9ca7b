"""What one page is read as, for `extract`."""

from collections.abc import Iterator
from dataclasses import asdict
from textwrap import wrap
from typing import Any

from crawler.extract import Page
from crawler.fields import PRODUCT_FIELDS
from crawler.items import Comment
from crawler.wording import counted

_SHOWN = 5
_WIDTH = 100


def page_lines(page: Page, *, was_rendered: bool) -> Iterator[str]:
    yield _line("kind", page.kind)
    if page.obstacle:
        yield _line("obstacle", page.obstacle)
    if was_rendered:
        yield _line("rendering", "read in a browser")
    elif page.needs_rendering:
        yield _line("rendering", "the page needs a browser to show everything")
    if product := page.product:
        values = asdict(product)
        for name in ("url", *PRODUCT_FIELDS):
            if name != "offers":
                yield _line(name, values[name], product.sources.get(name))
                yield from _why(page, name)
        offers = [
            f"{offer.name or offer.sku}: {offer.price} {offer.availability or ''}" for offer in product.offers
        ]
        yield from _list("offers", "offer", offers, product.sources.get("offers"))
        if page.has_unread_variants:
            yield _line("offers", "the page offers a choice, but gives no price for each")
    if page.total:
        yield _line("total", f"{'' if page.total.is_exact else 'about '}{page.total.count:,}")
    yield from _list("product_urls", "link", page.product_urls)
    yield from _list("comments", "review", list(map(_review, page.comments)))
    routes = [f"{route.url} [{route.source}]" for route in page.review_routes]
    yield from _list("more reviews", "route", routes)
    if page.next_url:
        yield _line("next_url", page.next_url)


def _review(review: Comment) -> str:
    values = (review.rating, review.published, review.author, review.body)
    return shortened(" | ".join(str(value or "-") for value in values))


def _why(page: Page, name: str) -> Iterator[str]:
    if page.product and name in page.product.doubts:
        yield f"{'':<14}  doubtful: {page.product.doubts[name]}"
    for reason in page.reasons.get(name, ()):
        yield from wrap(reason, _WIDTH, initial_indent=" " * 16, subsequent_indent=" " * 18)


def _line(name: str, value: Any, source: str | None = None) -> str:
    if isinstance(value, dict):
        value = [f"{label}: {text}" for label, text in value.items()]
    if name == "categories":
        value = " > ".join(value) or None
    elif isinstance(value, list):
        value = f"{value[0]}{f' and {len(value) - 1} more' * (len(value) > 1)}" if value else None
    text = "-" if value is None else str(value) if "://" in str(value)[:8] else shortened(str(value))
    return f"{name:<14}{text}{f'  [{source}]' if source else ''}"


def _list(name: str, noun: str, entries: list[str], source: str | None = None) -> Iterator[str]:
    if entries:
        yield _line(name, counted(len(entries), noun), source)
        yield from (f"{'':<14}  {entry}" for entry in entries[:_SHOWN])


def shortened(text: str) -> str:
    return text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"
