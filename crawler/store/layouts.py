"""Each shop's layout, as text that the store does not look inside. All jobs share it."""

from collections.abc import Iterator, Sequence

from crawler.items import ShopLayout
from crawler.store import values
from crawler.store.backends.backend import Backend, Fields, portions
from crawler.store.tables import LAYOUTS


def layout_row(notice: ShopLayout) -> Fields:
    """Raises one of values.UNFIT."""
    if not values.is_storable(notice.layout):
        raise ValueError("a layout must be plain text")
    learnt_at = notice.learnt_at and values.moment(notice.learnt_at)
    return {"shop": values.address(notice.shop), "layout": notice.layout, "learnt_at": learnt_at}


def write_layouts(backend: Backend, run: int, rows: Sequence[Fields]) -> None:
    stored = backend.keyed(LAYOUTS, "shop", shop=list({row["shop"] for row in rows}))
    latest = dict(stored)
    for row in rows:
        learnt_at = row["learnt_at"] or values.run_start(run)
        if learnt_at >= latest.get(row["shop"], {}).get("learnt_at", ""):
            latest[row["shop"]] = row | {"learnt_at": learnt_at}
    backend.save(LAYOUTS, [(stored.get(shop), row) for shop, row in latest.items()])


def stored_layouts(backend: Backend) -> Iterator[dict[str, str]]:
    """Yields the layouts in portions, each a dict by shop."""
    for rows in portions(backend.read(LAYOUTS)):
        yield {row["shop"]: row["layout"] for row in rows}
