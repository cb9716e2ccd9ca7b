"""Compares a database with what a demo shop is known to hold."""

from collections import Counter

PRODUCT_FIELDS = (
    *("url", "name", "sku", "price", "currency", "availability", "description", "seller", "brand"),
    *("images", "rating", "review_count"),
)
COMMENT_FIELDS = ("product_url", "author", "rating", "title", "body", "published", "verified", "reply")


def tallies(cli, *shops):
    """How often each record is in the database, and how often it should be."""
    stored, expected = Counter(), Counter()
    for table, names in (("products", PRODUCT_FIELDS), ("comments", COMMENT_FIELDS)):
        stored.update(_hashable(row[name] for name in names) for row in cli.rows(table))
        records = (record for shop in shops for record in getattr(shop, table)())
        expected.update(_hashable(getattr(record, name) for name in names) for record in records)
    return stored, expected


def assert_stored_exactly(cli, *shops):
    """Every product and review, once each, with the right values."""
    stored, expected = tallies(cli, *shops)
    assert list(stored - expected) == list(expected - stored) == []


def _hashable(values):
    return tuple(tuple(value) if isinstance(value, list) else value for value in values)
