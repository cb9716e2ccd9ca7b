import argparse
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from crawler.cli import command
from crawler.cli.output import print_rows
from crawler.cli.stored_job import add_our_price, chosen_job, find_job
from crawler.data_folder import user_path
from crawler.errors import Incomplete
from crawler.store.export import FORMATS
from crawler.wording import counted

if TYPE_CHECKING:
    from crawler.watch.compared import ComparedProduct
    from crawler.watch.comparison import Comparison

_LISTED = 20


class Command(command.Command):
    summary = "Put each product's prices in every shop side by side, and say where we are dearer"
    usage = "[-o FILE] [--our-price COLUMN] [--job NAME] [--all]"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument("-o", "--output", type=user_path, metavar="FILE", help=", ".join(FORMATS))
        add_our_price(parser)
        parser.add_argument("--job", metavar="NAME", help="only this job's shops (default: every job's)")
        parser.add_argument("--all", action="store_true", help=f"list more than {_LISTED} products")
        command.add_json_option(parser)

    async def execute(self, opts: argparse.Namespace) -> None:
        from crawler.watch.comparison import compare
        from crawler.watch.comparison_files import as_table, write_comparison

        path = opts.output
        with (await find_job(self, opts.job)).open(path) as store:
            comparison = compare(store, opts.job and chosen_job(store, opts.job), opts.our_price)
        if not comparison.products:
            raise Incomplete(f"there is no product in {store.place}")
        if path:
            write_comparison(comparison, path)
        if opts.json:
            print_rows(as_table(comparison)[1])
            return
        opening = [*filter(None, [comparison.verdict]), *comparison.sellers.notices]
        if path:
            command.say(*opening, f"Wrote {counted(len(comparison.products), 'row')} to {path}")
        else:
            command.say(
                *([*opening, ""] if opening else []), *_listing(comparison, None if opts.all else _LISTED)
            )
        command.say(*_summary(comparison))


def _listing(comparison: "Comparison", most: int | None) -> Iterator[str]:
    """A block for each product, which reads at any width and with any number of shops."""
    products = [each for each in comparison.products if each.is_of_interest or most is None]
    shown = products[:most]
    for product in shown:
        cells = [f"{name}: {text}" for name, text in comparison.lists.in_brief(product.cells)]
        yield "  ".join([product.stated("name") or "(no name)", *cells])
        yield from _block(product, comparison)
        yield ""
    # The rows that could not be compared come last, where a long list would hide them.
    if left := [each for each in products[len(shown) :] if each.listed and _is_left_out(each, comparison)]:
        yield "Not compared:"
    for product in left[:most]:
        name = product.stated("name") or next(filter(None, product.cells.values()), "(no name)")
        yield f"  {name}: {'; '.join(product.notes(comparison.sellers.name))}"
    if more := len(comparison.products) - len(shown) - len(left[:most]):
        yield f"--all lists the other {counted(more, 'product')}, and -o FILE writes every row."


def _is_left_out(product: "ComparedProduct", comparison: "Comparison") -> bool:
    return (product.position if comparison.has_our_prices else product.lowest) is None


def _block(product: "ComparedProduct", comparison: "Comparison") -> Iterator[str]:
    name = comparison.sellers.name
    width = max((len(name(shop)) for shop in comparison.shops), default=0)
    for each in product.prices:
        price = "-" if each.price is None else f"{each.price:,.2f} {each.currency or '   '}"
        rank = "cheapest rival" if product.position else "cheapest"
        remarks = ([rank] if each.shop in product.cheapest else []) + list(product.notes_on(each))
        yield f"  {name(each.shop):<{width}}  {price:>14}  {'; '.join(remarks)}".rstrip()
    facts = []
    if product.gap:
        gap = f"{abs(product.gap):,.2f} {product.currency} ({abs(product.gap_percent or 0)}%)"
        facts.append(f"we are {product.position} by {gap}")
    elif product.position:
        facts.append("we are equal")
    elif product.spread is not None:
        facts.append(f"spread {product.spread:,.2f} {product.currency} ({product.spread_percent or 0}%)")
    if product.matched_by:
        facts.append(f"matched by {product.matched_by}")
    if facts:
        yield f"  {', '.join(facts)}"
    yield from (f"  {note}" for note in product.row_notes)


def _summary(comparison: "Comparison") -> Iterator[str]:
    grounds = Counter(each.matched_by for each in comparison.products if each.prices)
    alone = grounds.pop(None, 0)
    matched = "; ".join(f"{count:,} by {ground}" for ground, count in grounds.most_common())
    yield (
        f"{counted(len(comparison.shops), 'shop')}: {counted(grounds.total(), 'product')} matched"
        f"{matched and f' ({matched})'}, {alone:,} in one shop only"
    )
    if not grounds and len(comparison.shops) > 1:
        yield "No two shops share a GTIN, or a brand and MPN. `match LIST` finds your products by name."
    if source := comparison.sellers.source_of_our_price:
        yield f"Our price is from {source}."
