"""`match` on a long list against large shops: its CPU time and memory. The products are made up."""

import csv
import random
from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate
from string import ascii_uppercase

from benchmarks.figures import Figure, Plan
from benchmarks.sandbox import SCRAPY, sandbox
from crawler.items import Product
from crawler.store import open_store

_SHOPS = 4
_BATCH = 2000
_COLOURS = ("Black", "White", "Red", "Blue", "Silver")
_SIZES = ("0.5 L", "1.7 L", "64 GB", "256 GB", "28 cm", "55 cm", "500 g", "1200 W")


def measure(plan: Plan) -> Iterator[Figure]:
    rows, products, chance = plan.scaled(5000), plan.scaled(100_000, 2 * _SHOPS), random.Random(1)
    # Each shop has half of the goods, so a row is in some shops, and in others only its relatives are.
    goods = list(_goods(chance, 2 * products // _SHOPS))
    with sandbox() as box:
        box.cli.data.mkdir(parents=True, exist_ok=True)
        with open_store(str(box.database)) as store:
            for shop in range(_SHOPS):
                pages = [
                    [_product(shop, n, chance, each)]
                    for n, each in enumerate(chance.sample(goods, len(goods) // 2))
                ]
                for start in range(0, len(pages), _BATCH):
                    assert not store.write("default", 1, pages[start : start + _BATCH])
        with (box.folder / "ours.csv").open("w", newline="") as file:
            names = (" ".join(each) for each in chance.sample(goods, min(rows, len(goods))))
            csv.writer(file).writerows([("SKU", "Product"), *enumerate(names)])
        usage = box.meter(*SCRAPY, "match", "ours.csv", "-o", "filled.xlsx")
    what = f"{rows:,} rows against {products:,} products in {_SHOPS} shops"
    yield Figure(f"{what}: CPU time", usage.cpu, "s", at_most=60)
    yield Figure(f"{what}: peak memory", usage.peak_mb, "MB", at_most=1000)


def _goods(chance: random.Random, count: int) -> Iterator[list[str]]:
    """In families of five. A few words are very common and most are rare, as in real names."""
    syllables = [a + b for a in "bdfgklmnprstv" for b in "aeiou"]
    words = ["".join(chance.choices(syllables, k=chance.randint(2, 4))).title() for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    for number in range(count):
        if number % 5 == 0:
            brand, series = chance.choice(words[-300:]), "".join(chance.choices(ascii_uppercase, k=2))
            described = chance.choices(words, cum_weights=weights, k=chance.randint(3, 9))
        model = f"{series}-{chance.randint(10, 9999)}"
        yield [brand, model, *described, chance.choice(_SIZES), chance.choice(_COLOURS)]


def _product(shop: int, number: int, chance: random.Random, parts: list[str]) -> Product:
    """Each shop orders the words in its own way, and leaves some out."""
    brand, *rest = parts
    name = " ".join([brand, *chance.sample(rest, len(rest) - 1)]).replace("-", "" if shop % 2 else "-")
    return Product(
        url=f"https://shop{shop}.example/products/{number}",
        name=name,
        brand=brand,
        description=name * 10,
        price=Decimal(chance.randint(100, 99_999)) / 100,
        currency="EUR",
        fetched_at="2025-03-01T10:00:00.000+00:00",
    )
