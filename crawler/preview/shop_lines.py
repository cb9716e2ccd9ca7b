"""A shop's preview, for a terminal and as JSON."""

import shlex
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from crawler.extract.rules.teaching.labels import labelled_values
from crawler.extract.rules.teaching.specimen import Specimen
from crawler.items import Product, shop_of
from crawler.monitor.lines import typed
from crawler.preview.page_lines import shortened
from crawler.preview.shop import Preview
from crawler.urls import without_secrets
from crawler.wording import counted, printable, rough_duration

_COLUMNS = ("name", "price", "list_price", "currency", "availability", "sku", "rating", "review_count")
_HEADINGS = {"list_price": "was", "availability": "stock", "review_count": "reviews"}
_WAYS = {"crawl": "A crawl", "only_prices": "With -a only=prices"}
_WIDE = 110  # characters; a narrower terminal gets fewer columns


def as_json(preview: Preview) -> dict[str, Any]:
    size, pace = preview.size, preview.pace
    return {
        "url": without_secrets(preview.url),
        "shop": shop_of(preview.url),
        "platform": preview.platform,
        "declared_total": size.declared,
        "size": {"products": size.products, "bound": size.bound},
        "estimates": {name: each._asdict() for name, each in preview.estimates.items()},
        "pace": {
            "seconds_between": pace.seconds_between,
            "response_seconds": pace.response_seconds,
            "why": pace.why,
        },
        "products": [_product_json(each) for each in preview.products],
        "reviews": [asdict(each) for each in preview.reviews],
        "notes": preview.notes,
    }


def _product_json(specimen: Specimen) -> dict[str, Any]:
    product = specimen.page.product
    assert product
    values = labelled_values(specimen)
    return asdict(product) | {"labelled": [{"label": label, "value": value} for label, value in values]}


def shop_lines(preview: Preview, width: int) -> Iterator[RenderableType]:
    size = preview.size
    bound = "" if size.bound == "exactly" else f"{size.bound} "
    declared = "declares " if size.declared is not None else "has "
    platform = preview.platform or "no platform that we know"
    yield plain(
        f"{shop_of(preview.url)} ({platform}) {declared}{bound}{counted(size.products, 'product')} here"
    )
    products = [each.page.product for each in preview.products if each.page.product]
    if products:
        yield from ("", _product_table(products, _COLUMNS if width >= _WIDE else _COLUMNS[:5]))
        for number, product in enumerate(products, 1):
            for name, reason in product.doubts.items():
                yield plain(
                    f"? {number}: the {name} is doubtful: {reason} ({without_secrets(product.url)})", "yellow"
                )
    if preview.reviews:
        rows = [(each.rating, each.published, each.author, each.title, each.body) for each in preview.reviews]
        yield ""
        yield table(("rating", "date", "author", "title", "review"), rows, wide=("title", "review"))
    yield ""
    for name, (requests, seconds) in preview.estimates.items() if products else ():
        about = "at least" if size.bound == "at least" else "about"
        yield plain(f"{_WAYS[name]}: {about} {counted(requests, 'request')}, {rough_duration(seconds)}")
    yield from (plain(f"Note: {note}") for note in preview.notes)
    if products:
        command, example = typed("teach", "default"), shlex.quote(without_secrets(products[0].url))
        yield plain(f"To correct or add a field: {command} {example} FIELD=VALUE -o shops.toml")


def _product_table(products: Sequence[Product], columns: Sequence[str]) -> Table:
    stated = [
        name for name in columns if name in ("name", "price") or any(getattr(each, name) for each in products)
    ]
    extra = list(dict.fromkeys(name for each in products for name in each.extra))
    rows = (
        (
            number,
            *(f"{getattr(each, name)} ?" if name in each.doubts else getattr(each, name) for name in stated),
            *map(each.extra.get, extra),
        )
        for number, each in enumerate(products, 1)
    )
    return table(("", *(_HEADINGS.get(name, name) for name in stated), *extra), rows, wide=("name", *extra))


def plain(text: str, style: str = "") -> Text:
    """Crawled text is neither markup nor a command to the terminal."""
    return Text(printable(text), style)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, wide: Sequence[str]) -> Table:
    """Where the terminal is narrow, the `wide` columns are wrapped, and the others stay whole."""
    columns = (Column(plain(each), no_wrap=each not in wide, overflow="fold") for each in headings)
    drawn = Table(
        *columns, box=None, header_style="bold", pad_edge=False, collapse_padding=True, padding=(0, 2)
    )
    for row in rows:
        texts = ["-" if each is None else " ".join(str(each).split()) for each in row]
        drawn.add_row(*(plain(shortened(each)) for each in texts))
    return drawn
