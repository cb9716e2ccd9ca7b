import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.cli import command
from crawler.cli.stored_job import chosen_job, find_job
from crawler.errors import Incomplete
from crawler.monitor.wording import counted
from crawler.store import describe, open_store
from crawler.store.export import FORMATS, check_target

if TYPE_CHECKING:
    from crawler.watch.comparison import ComparedProduct, Comparison

_LISTED = 20
_CELLS_SHOWN = 3


class Command(command.Command):
    def syntax(self) -> str:
        return "[-o FILE] [--job NAME] [--all]"

    def short_desc(self) -> str:
        return "Put each product's prices in every shop side by side"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-o", "--output", type=Path, metavar="FILE", help=", ".join(FORMATS))
        parser.add_argument("--job", metavar="NAME", help="only this job's shops (default: every job's)")
        parser.add_argument("--all", action="store_true", help=f"list more than {_LISTED} products")

    async def execute(self, opts: argparse.Namespace) -> None:
        from crawler.watch.comparison import compare
        from crawler.watch.comparison_files import write_comparison

        path, url = opts.output and opts.output.expanduser(), (await find_job(self, opts.job)).url
        if path:
            check_target(path, url)
        command.stop_at_once_on_signal()
        with open_store(url, create=False) as store:
            comparison = compare(store, opts.job and chosen_job(store, url, opts.job))
        if not comparison.products:
            raise Incomplete(f"there is no product in {describe(url)}")
        if path:
            write_comparison(comparison, path)
            lines = [f"Wrote {counted(len(comparison.products), 'row')} to {path}"]
        else:
            lines = list(_listing(comparison, None if opts.all else _LISTED))
        for line in (*lines, *_summary(comparison)):
            command.say(line)


def _listing(comparison: "Comparison", most: int | None) -> Iterator[str]:
    """A block for each product, which reads at any width and with any number of shops."""
    products = [each for each in comparison.products if each.matched_by or each.cells or most is None]
    width = max(map(len, comparison.shops))
    for product in products[:most]:
        cells = [f"{name}: {text}" for name, text in product.cells.items() if text][:_CELLS_SHOWN]
        yield "  ".join([product.stated("name") or "(no name)", *cells])
        cheapest = product.cheapest
        for each in product.prices:
            price = "-" if each.price is None else f"{each.price:,.2f} {each.currency or '   '}"
            remarks = ["cheapest"] * (each.shop in cheapest) + list(product.notes_on(each))
            yield f"  {each.shop:<{width}}  {price:>14}  {'; '.join(remarks)}".rstrip()
        if product.matched_by:
            doubt = ", though the GTINs differ" * product.has_several_gtins
            yield f"  {_spread(product)}matched by {product.matched_by}{doubt}"
        yield ""
    if more := len(comparison.products) - len(products[:most]):
        yield f"--all lists the other {counted(more, 'product')}, and -o FILE writes every row."


def _spread(product: "ComparedProduct") -> str:
    if product.spread is None:
        return ""
    return f"spread {product.spread:,.2f} {product.currency} ({product.spread_percent or 0}%), "


def _summary(comparison: "Comparison") -> Iterator[str]:
    grounds = Counter(each.matched_by for each in comparison.products)
    alone = grounds.pop(None, 0)
    matched = "; ".join(f"{count:,} by {ground}" for ground, count in grounds.most_common())
    yield (
        f"{counted(len(comparison.shops), 'shop')}: {counted(grounds.total(), 'product')} matched"
        f"{matched and f' ({matched})'}, {alone:,} in one shop only"
    )
    if not grounds and len(comparison.shops) > 1:
        yield "No two shops share a GTIN, or a brand and MPN. A watch list can match products by its rows."
