"""A product's fields from OpenGraph and the other `<meta>` tags."""

from crawler.extract import money
from crawler.extract.document import Document
from crawler.extract.product.draft import Draft
from crawler.extract.product.fields import code, image_urls
from crawler.extract.product.stock import availability_word
from crawler.extract.text import plain


def read_opengraph(document: Document, draft: Draft) -> None:
    def first(*names: str) -> str | None:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og", "og:product"))
        return next((plain(document.meta[key]) for key in keys if key in document.meta), None)

    currency = money.currency_code(first("sale_price:currency", "price:currency"))
    draft.fill(
        "opengraph",
        price=money.amount(first("sale_price:amount"), currency)
        or money.amount(first("price:amount"), currency),
        currency=currency,
        availability=availability_word(first("availability")),
        brand=first("brand"),
        sku=code(first("sku", "retailer_part_no")),
    )
    if draft.lacks("images"):
        tags = document.tree.css('meta[property="og:image"], meta[name="og:image"]')
        addresses = (tag.attributes.get("content") or "" for tag in tags)
        draft.fill(
            "opengraph", images=image_urls(document, (a for a in addresses if "logo" not in a.lower()))
        )
