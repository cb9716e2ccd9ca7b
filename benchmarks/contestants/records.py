"""What the peers share: a product from its JSON-LD, and SQLite in batches."""

import json
import sqlite3
from typing import Any

Row = dict[str, Any]

_BATCH = 1000
_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
CREATE TABLE products (
    url PRIMARY KEY, name, sku, price, currency, availability, description, seller, brand, images,
    rating, review_count
);
CREATE TABLE comments (
    product_url, author, rating, title, body, published, verified, reply,
    PRIMARY KEY (product_url, author, published)
);
"""


def product_row(json_ld: str) -> Row:
    product = json.loads(json_ld)
    offer, rating = product["offers"], product.get("aggregateRating", {})
    return {
        "url": product["url"],
        "name": product["name"],
        "sku": product["sku"],
        "price": offer["price"],
        "currency": offer["priceCurrency"],
        "availability": offer["availability"].rpartition("/")[2],
        "description": product["description"],
        "seller": offer["seller"]["name"],
        "brand": product["brand"]["name"],
        "images": json.dumps(product["image"]),
        "rating": rating.get("ratingValue"),
        "review_count": rating.get("reviewCount", 0),
    }


class Database:
    def __init__(self, path: str) -> None:
        self._connection = sqlite3.connect(path)
        self._connection.executescript(_SCHEMA)
        self._waiting: dict[str, list[Row]] = {"products": [], "comments": []}

    def add(self, row: Row) -> None:
        rows = self._waiting["comments" if "product_url" in row else "products"]
        rows.append(row)
        if len(rows) >= _BATCH:
            self._flush()

    def close(self) -> None:
        self._flush()
        self._connection.close()

    def _flush(self) -> None:
        with self._connection:
            for table, rows in self._waiting.items():
                if rows:
                    places = ", ".join(f":{name}" for name in rows[0])
                    insert = f"INSERT OR REPLACE INTO {table} ({', '.join(rows[0])}) VALUES ({places})"
                    self._connection.executemany(insert, rows)
                    rows.clear()
