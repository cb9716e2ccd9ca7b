"""The offers of a schema.org product: the new item's selling price, for each variant."""

import re
from decimal import Decimal

from crawler.extract import structured
from crawler.extract.document import Document
from crawler.extract.product.fields import MAX_OFFERS, code
from crawler.extract.product.gtin import gtin
from crawler.extract.product.statements import availability_word
from crawler.extract.structured import Node, children, text
from crawler.extract.values import money
from crawler.items import Offer

_FORMER_PRICE = re.compile("List|Strikethrough|Regular|MSRP|SRP", re.IGNORECASE)
_TRADE_PRICE = re.compile("Invoice|MinimumAdvertised", re.IGNORECASE)
_CHARGES = ("DeliveryChargeSpecification", "PaymentChargeSpecification")
_CONDITIONS = frozenset(["validForMemberTier", "billingDuration", "priceComponentType"])
_SECOND_HAND = re.compile("Used|Refurbished|Damaged", re.IGNORECASE)
_GROUPED_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc")
_MOST_NESTED = 20  # specifications of one offer, and offers that hold offers


def read_offers(document: Document, product: Node) -> list[Offer]:
    variants = [each for each in children(product, "hasVariant")[:MAX_OFFERS] if "offers" in each]
    if variants:
        return [
            _offer(document, next(iter(_of_new_items(document, offer_nodes(each))), {}), each)
            for each in variants
        ]
    nodes = _of_new_items(document, offer_nodes(product)) or [product]
    singles = [each for each in nodes if "offers" not in each and "lowPrice" not in each]
    offers = [_offer(document, each, _item_offered(each)) for each in singles]
    if not any(offer.price for offer in offers):
        offers = [_offer(document, each, {}) for each in nodes]
    if len(offers) == 1:
        (only,) = offers
        only.sku = only.sku or code(text(product.get("sku")))
        only.gtin = only.gtin or declared_gtin(product)
        only.mpn = only.mpn or declared_mpn(product)
    if product["@syntax"] != "json-ld" and not any(offer.sku or offer.name for offer in offers):
        # Nameless offers further down a product's markup are those of its accessories.
        return [offer for offer in offers if offer.price][:1] or offers[:1]
    return offers


def _item_offered(offer: Node) -> Node:
    item = offer.get("itemOffered")
    return (
        {"name": item}
        if isinstance(item, str) and "://" not in item
        else next(iter(children(offer, "itemOffered")), {})
    )


def offer_nodes(product: Node) -> list[Node]:
    outer = children(product, "offers")[:MAX_OFFERS] or children(product, "offer")[:MAX_OFFERS]
    inner = (each for offer in outer[:_MOST_NESTED] for each in children(offer, "offers"))
    return [*outer, *inner][:MAX_OFFERS]


def declared_gtin(node: Node) -> str | None:
    scheme, _, number = (text(node.get("productID")) or "").partition(":")
    written = [_digits(node[key]) for key in _GTINS if key in node]
    return next(filter(None, map(gtin, [*written, number if scheme.lower() in _GTINS else None])), None)


def declared_mpn(node: Node) -> str | None:
    mpn = code(text(node.get("mpn")))
    # PrestaShop and its like fill an empty MPN with the row's id, which would match other shops' by chance.
    is_a_row_id = mpn and re.fullmatch(r"\d{1,4}", mpn) and mpn == text(node.get("sku"))
    return None if is_a_row_id else mpn


def _digits(value: object) -> str | None:
    """A code that was written as a JSON number has lost its leading zeros."""
    return f"{value:013}" if type(value) is int else text(value)


def _of_new_items(document: Document, offers: list[Node]) -> list[Node]:
    """Less the second-hand, wholesale and foreign ones, as long as another is left."""
    for is_wanted in (_is_new, _is_for_one):
        offers = [each for each in offers if is_wanted(each)] or offers
    currencies = list(dict.fromkeys(filter(None, map(_currency, offers))))
    if len(currencies) < 2:
        return offers
    shown = _shown_currency(document, currencies, offers)
    return [each for each in offers if _currency(each) == shown]


def _is_new(offer: Node) -> bool:
    return not _SECOND_HAND.search(text(offer.get("itemCondition")) or "")


def _is_for_one(node: Node) -> bool:
    quantities = children(node, "eligibleQuantity")
    return all((structured.number(each.get("minValue")) or 1) <= 1 for each in quantities)


def _shown_currency(document: Document, currencies: list[str], offers: list[Node]) -> str:
    """The one whose amount the page prints with its sign; or else whose sign it prints; or else the first."""
    printed = {
        (c, each.amount) for each in document.view.prices for c in money.SIGNS.get(each.sign or "", ())
    }
    for offer in offers:
        if (currency := _currency(offer)) and (currency, _amount(document, offer, currency)) in printed:
            return currency
    signed = {currency for currency, _ in printed} | {document.meta.get("product:price:currency")}
    return next((each for each in currencies if each in signed), currencies[0])


def _currency(offer: Node) -> str | None:
    holders = (offer, *children(offer, "priceSpecification")[:_MOST_NESTED])
    return next(
        filter(None, (money.currency_code(text(each.get("priceCurrency"))) for each in holders)), None
    )


def _offer(document: Document, offer: Node, variant: Node) -> Offer:
    currency = _currency(offer)
    price, list_price = _prices(document, offer, currency)
    url = structured.markup(offer.get("url")) or structured.markup(variant.get("url"))
    return Offer(
        name=text(variant.get("name")) or (None if "offers" in offer else text(offer.get("name"))),
        sku=code(text(variant.get("sku")) or text(offer.get("sku"))),
        gtin=declared_gtin(variant) or declared_gtin(offer),
        mpn=declared_mpn(variant) or declared_mpn(offer),
        price=price,
        list_price=list_price,
        currency=currency,
        availability=availability_word(text(offer.get("availability"))),
        url=document.absolute(url and url.replace("&amp;", "&")),
    )


def _prices(document: Document, offer: Node, currency: str | None) -> tuple[Decimal | None, Decimal | None]:
    """The selling price and the former one."""
    amounts = [("", _amount(document, offer, currency))] + [
        (text(each.get("priceType")) or "", _amount(document, each, currency))
        for each in children(offer, "priceSpecification")[:_MOST_NESTED]
        if _is_for_everyone(each) and _currency(each) in (None, currency)
    ]
    sale = [amount for kind, amount in amounts if amount and "Sale" in kind]
    plain = [amount for kind, amount in amounts if amount and not _FORMER_PRICE.search(kind)]
    former = [amount for kind, amount in amounts if amount and _FORMER_PRICE.search(kind)]
    regular = [amount for kind, amount in amounts if amount and "Regular" in kind]
    price = next(iter(sale or plain or regular), None)
    higher = (each for each in (former + plain if sale else former) if price and each > price)
    return price, next(higher, None)


def _is_for_everyone(specification: Node) -> bool:
    """As against a charge, a unit price, an instalment, or a price for members or for a dozen."""
    return not (
        structured.is_a(specification, *_CHARGES)
        or "referenceQuantity" in specification
        or _CONDITIONS & specification.keys()
        or _TRADE_PRICE.search(text(specification.get("priceType")) or "")
    ) and _is_for_one(specification)


def _amount(document: Document, node: Node, currency: str | None) -> Decimal | None:
    for key in ("price", "lowPrice", "minPrice"):
        first = next(iter(structured.values(node.get(key))), None)
        written = first if isinstance(first, int | float) else text(first) or ""
        found = money.amount(written, currency)
        if found and isinstance(written, str) and _GROUPED_OR_DECIMAL.fullmatch(written):
            found = _grouped_or_decimal(document, found, currency)
        if found:
            return found
    return None


def _grouped_or_decimal(document: Document, decimal: Decimal, currency: str | None) -> Decimal | None:
    """1.290 by the standard is 1290 by many a template. 1.299 is left to the page to settle."""
    if currency in money.THREE_DECIMALS:
        return decimal
    grouped = Decimal(int(decimal * 1000))
    if currency in money.NO_DECIMALS or any(each.amount == grouped for each in document.view.prices):
        return grouped
    return round(decimal, 2) if round(decimal, 2) == decimal else None
