"""Compares a database with what a demo shop is known to hold."""

from collections import Counter

PRODUCT_FIELDS = (
    *("url", "name", "sku", "price", "currency", "availability", "description", "seller", "brand"),
    *("images", "rating", "review_count"),
)
COMMENT_FIELDS = ("product_url", "author", "rating", "title", "body", "published", "verified", "reply")


def assert_stored_exactly(cli, *shops):
    """Every product and review, once each, with the right values."""
    stored = sorted(tuple(row[name] for name in PRODUCT_FIELDS) for row in cli.rows("products"))
    products = (product for shop in shops for product in shop.products())
    assert stored == sorted(tuple(getattr(product, name) for name in PRODUCT_FIELDS) for product in products)

    stored = Counter(tuple(row[name] for name in COMMENT_FIELDS) for row in cli.rows("comments"))
    comments = (comment for shop in shops for comment in shop.comments())
    expected = Counter(tuple(getattr(comment, name) for name in COMMENT_FIELDS) for comment in comments)
    assert not expected - stored, "lost"
    assert not stored - expected, "doubled or wrong"
