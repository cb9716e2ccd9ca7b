"""A change as a line of text, and as a row of a table."""

from collections.abc import Iterator
from dataclasses import asdict
from decimal import Decimal

from crawler.items import Type
from crawler.store.backends.backend import Fields
from crawler.store.changes import Change, Changes
from crawler.store.tables import Table
from crawler.store.values import run_start
from crawler.wording import counted

_WIDEST = 60  # characters of a name, so that a line still shows its price

CHANGES = Table(
    "changes",
    (),
    (
        *("kind", "shop", "name", "variant", "variant_name", "old_price", "price", "percent"),
        *("old_currency", "currency", "old_availability", "availability", "url", "found_at", "note", "doubt"),
    ),
    types={"old_price": Type.MONEY, "percent": Type.FRACTION, "found_at": Type.TIME},
)


def change_row(change: Change) -> Fields:
    percent = None if change.percent is None else float(change.percent)
    return _row(change.run, asdict(change) | {"percent": percent})


def change_rows(changes: Changes) -> Iterator[Fields]:
    """The rows of a file of changes. Troubled runs come first, so that a failure never looks like calm."""
    for trouble in changes.troubles:
        yield _row(trouble.run.id, {"kind": "incomplete_run", "note": trouble.reason})
    yield from map(change_row, changes.of_products())


def describe(change: Change) -> str:
    """Such as "Kettle (2L)  79.00 EUR -> 49.00 EUR (-38.0%)"."""
    name = shortened(change.name)
    if change.variant:
        name = f"{name} ({shortened(change.variant_name or change.variant)})".lstrip()
    return "  ".join(filter(None, (name, _terms(change), change.doubt and f"(doubtful: {change.doubt})")))


def signed_percent(percent: Decimal) -> str:
    """Such as "-38.0%", or "-0.01%" for a move that one decimal would hide."""
    return f"{percent:+.1f}%" if percent == round(percent, 1) else f"{percent.normalize():+f}%"


def shortened(text: str | None) -> str:
    return f"{text[: _WIDEST - 1]}…" if text and len(text) > _WIDEST else text or ""


def _terms(change: Change) -> str:
    price, old_price = _price(change.price, change.currency), _price(change.old_price, change.old_currency)
    match change.kind:
        case "repriced":
            percent = "" if change.percent is None else f" ({signed_percent(change.percent)})"
            return f"{old_price} -> {price}{percent}"
        case "unpriced":
            return f"{old_price} -> no price"
        case "priced":
            return f"no price -> {price}"
        case "restocked":
            return f"{change.old_availability or 'not offered'} -> {change.availability or 'offered'}"
        case "sold_out":
            return f"{change.old_availability or 'offered'} -> {change.availability or 'not offered'}"
        case "new_reviews":
            return counted(change.reviews or 0, "new review")
    return price


def _price(amount: Decimal | None, currency: str | None) -> str:
    if amount is None:
        return ""
    cents = f"{amount:.2f}"
    return f"{cents if Decimal(cents) == amount else f'{amount:f}'} {currency or ''}".rstrip()


def _row(run: int, known: Fields) -> Fields:
    return {name: known.get(name) for name in CHANGES.public} | {"found_at": run_start(run)}
