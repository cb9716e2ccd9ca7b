"""The CPU that reading a page takes, as a multiple of only parsing it.

`python -m benchmarks.extraction FOLDER...` measures saved product pages instead of the demo shop's. Each
folder holds one shop's, as `*.html`.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import process_time
from urllib.request import ProxyHandler, build_opener

from selectolax.lexbor import LexborHTMLParser

from benchmarks.figures import HEADING, Figure, Plan, rows
from crawler.demo import DemoShop, Options
from crawler.parsing.readers import read
from crawler.parsing.reading import Body, Purpose

Visit = tuple[Body, Purpose]

_TARGETS = {"review": 3, "product": 3}
_TRIES = 5


def measure(plan: Plan) -> Iterator[Figure]:
    for style in ("schema", "plain"):
        for kind, visits in _pages(style, plan.scaled(20)).items():
            yield from _figures(f"A {kind} page, {style} style", visits, _TARGETS.get(kind))


def measure_saved(folder: Path) -> Iterator[Figure]:
    bodies = (
        Body(f"https://{folder.name}.test/{file.stem}", "text/html; charset=utf-8", file.read_bytes())
        for file in sorted(folder.glob("*.html"))
    )
    if not (visits := [(body, Purpose("product", is_promised=True)) for body in bodies]):
        raise SystemExit(f"there is no *.html in {folder}")
    yield from _figures(f"A product page of {folder.name}", visits, _TARGETS["product"])


def _figures(name: str, visits: list[Visit], target: float | None) -> Iterator[Figure]:
    parsing = reading = 0.0
    for body, purpose in visits:
        parsing += _least_cpu(partial(LexborHTMLParser, body.data))
        reading += _least_cpu(partial(read, body, purpose))
    yield Figure(f"{name}: CPU", 1000 * reading / len(visits), "ms")
    yield Figure(f"{name}: against parsing", reading / parsing, "×", at_most=target)


def _pages(style: str, products: int) -> dict[str, list[Visit]]:
    """A search page, its first products, and the first page of reviews of each."""
    options = Options(
        style=style, products=200, page_size=100, reviews=(30, 500), reviews_per_page=20, padding=25_000
    )
    with DemoShop(options, log=False) as shop:
        search = _visit(shop.search_url, Purpose("listing"))
        urls = read(*search).page.product_urls[:products]
        shown = [_visit(url, Purpose("product")) for url in urls]
        reviews = [
            _visit(read(body, purpose).page.review_routes[0].url, Purpose("route", product_url=body.url))
            for body, purpose in shown
        ]
    return {"review": reviews, "product": shown, "search": [search]}


def _visit(url: str, purpose: Purpose) -> Visit:
    with build_opener(ProxyHandler({})).open(url) as response:
        return Body(url, response.headers["Content-Type"], response.read()), purpose


def _least_cpu(work: Callable[[], object]) -> float:
    """The best try has the caches warm, as they are a few pages into a site."""
    spent = []
    for _ in range(_TRIES):
        began = process_time()
        work()
        spent.append(process_time() - began)
    return min(spent)


if __name__ == "__main__":
    saved = [figure for folder in sys.argv[1:] for figure in measure_saved(Path(folder))]
    print(HEADING, *rows("extraction", saved or measure(Plan(scale=1, only=[], crawlee_python=""))), sep="\n")
