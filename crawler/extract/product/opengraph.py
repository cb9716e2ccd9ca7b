"""A product's fields from OpenGraph and the other `<meta>` tags."""

from crawler.extract import money
from crawler.extract.document import Document
from crawler.extract.product.draft import Draft
from crawler.extract.product.fields import code, image_urls
from crawler.extract.product.gtin import gtin
from crawler.extract.product.stock import availability_word
from crawler.extract.text import plain


def read_opengraph(document: Document, draft: Draft) -> None:
    def first(*names: str) -> str | None:
        keys = (f"{prefix}:{name}" for name in names for prefix in ("product", "og", "og:product"))
        return next((plain(document.meta[key]) for key in keys if key in document.meta), None)

    currency = money.currency_code(first("sale_price:currency", "price:currency"))
    sale, usual, former = (
        money.amount(first(*names), currency)
        for names in (
            ["sale_price:amount"],
            ["price:amount"],
            ["original_price:amount", "price:standard_amount"],
        )
    )
    price, former = sale or usual, former or (sale and usual)
    if price and former and price < former == draft.product.price and not draft.product.offers:
        draft.correct("opengraph", price=price)  # the schema.org price is the one before the discount
    draft.fill("opengraph", price=price)
    draft.fill(
        "opengraph",
        list_price=former if price == draft.product.price else None,
        gtin=gtin(first("gtin", "ean", "upc", "isbn")),
        mpn=code(first("mfr_part_no")),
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
