"""What OpenGraph's `<meta>` tags say of the product."""

from crawler.extract.document import Document
from crawler.extract.product.fields import code, image_urls
from crawler.extract.product.gtin import gtin
from crawler.extract.product.statements import availability_word
from crawler.extract.resolver.candidates import Account
from crawler.extract.values import money
from crawler.extract.values.text import plain


def opengraph_account(document: Document) -> Account:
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
    addresses = (content for name, content in document.every_meta if name == "og:image")
    values = {
        "price": sale or usual,
        "list_price": former or (sale and usual),
        "gtin": gtin(first("gtin", "ean", "upc", "isbn")),
        "mpn": code(first("mfr_part_no")),
        "currency": currency,
        "availability": availability_word(first("availability")),
        "brand": first("brand"),
        "sku": code(first("sku", "retailer_part_no")),
        "images": image_urls(document, (each for each in addresses if "logo" not in each.lower())),
    }
    return Account("opengraph", values, {"price": 'meta[property$=":price:amount"]'})
