"""Compares a SQLite file with a demo shop, field by field. One product at a time, so memory stays flat."""

import json
import sqlite3
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from decimal import Decimal
from functools import partial
from operator import attrgetter
from pathlib import Path

from benchmarks.sandbox import Shop
from crawler.demo import DemoShop
from crawler.demo.catalogue import Catalogue
from tests.support.contents import COMMENT_FIELDS, PRODUCT_FIELDS

_PRODUCTS_PER_TASK = 1000
_PRODUCT = f"SELECT {', '.join(PRODUCT_FIELDS)} FROM products WHERE url = ?"
_COMMENTS = f"SELECT {', '.join(COMMENT_FIELDS)} FROM comments WHERE product_url = ?"
_TOTAL = "SELECT (SELECT count(*) FROM products) + (SELECT count(*) FROM comments)"


def check(path: Path, shop: Shop | DemoShop, *, complete: bool = True) -> int:
    """Returns how many records are stored. Fails if one is wrong or doubled, or, if complete, lost."""
    numbers = shop.catalogue.numbers
    tasks = [numbers[at : at + _PRODUCTS_PER_TASK] for at in range(0, len(numbers), _PRODUCTS_PER_TASK)]
    count_right = partial(_count_right, path, shop.catalogue, shop.url)
    if len(tasks) > 1:
        with ProcessPoolExecutor() as pool:
            right = sum(pool.map(count_right, tasks))
    else:
        right = count_right(numbers)
    with closing(sqlite3.connect(path)) as database:
        (stored,) = database.execute(_TOTAL).fetchone()
    expected = shop.catalogue.product_count + shop.catalogue.comment_count
    if stored != right or (complete and right != expected):
        raise AssertionError(
            f"{path} lacks {expected - right:,} of the shop's {expected:,} records,"
            f" and holds {stored - right:,} that are wrong or doubled"
        )
    return stored


def _count_right(path: Path, catalogue: Catalogue, shop_url: str, numbers: range) -> int:
    right, comment_values = 0, attrgetter(*COMMENT_FIELDS)
    with closing(sqlite3.connect(path)) as database:
        for number in numbers:
            product = catalogue.product(shop_url, number)
            if row := database.execute(_PRODUCT, [product.url]).fetchone():
                fields = dict(zip(PRODUCT_FIELDS, row, strict=True))
                fields["price"] = fields["price"] and Decimal(str(fields["price"]))
                fields["images"] = json.loads(fields["images"])
                right += all(getattr(product, name) == value for name, value in fields.items())
            expected = Counter(map(comment_values, catalogue.comments(shop_url, number)))
            right += (expected & Counter(database.execute(_COMMENTS, [product.url]))).total()
    return right
