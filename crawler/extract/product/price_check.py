"""The price that the shopper sees, set against the one that the page declares for machines."""

import re
from decimal import Decimal

from crawler.extract import money
from crawler.extract.product.area import Area
from crawler.extract.product.auction import current_bid
from crawler.extract.product.draft import Draft
from crawler.extract.product.price import (
    NEAR,
    SURE,
    Candidate,
    former_price,
    is_discounted,
    selling_price,
    shown_only_as_former,
)
from crawler.extract.product.stock import shown_availability
from crawler.extract.visible import zones
from crawler.extract.visible.prices import PRICE_NAME
from crawler.extract.words import any_word

_FREE = rf"{any_word('prices.free')}\W*"
_ON_REQUEST = rf"(?:{any_word('prices.label')}\W{{1,3}})?{any_word('prices.on_request')}.{{0,30}}"
_ZERO = r"[^\w\n]?[a-z]{0,3}[^\w\n]{0,2}0[.,]00[^\w\n]{0,2}[a-z]{0,3}\W?"
_NO_AMOUNT = re.compile(rf"\n(?:(?P<free>{_FREE})|(?P<on_request>{_ON_REQUEST})|(?P<zero>{_ZERO}))(?=\n)")
_FREE_PICTURE = re.compile(rf"(?:.*\W)?{_FREE}")
_PRICE_ATTRIBUTES = {
    '[itemprop="price"][content]': "content",
    "[data-price-amount]": "data-price-amount",
    '[class*="price" i][data-price]': "data-price",
    'input[name="price" i]': "value",
}
_WITH_CENTS = re.compile(r"\d[.,]\d\d(?!\d)")
_OF_SHIPPING = re.compile(any_word("prices.other_before", "price_names.other"))

_REACH = 600  # characters from the heading to what stands in place of the price
_LONGEST_LABEL = 25
_FURTHEST_OFF = 4  # a printed amount that is more times off than this is another thing's price


def settle_price(area: Area, candidates: list[Candidate], draft: Draft) -> None:
    product = draft.product
    shown = selling_price(candidates, is_product=True)
    if shown and _is_a_substitutes(area, shown):
        shown = None
    if instead := _instead_of_a_price(area, shown, product.price):
        # A shop that withholds its price often leaves the last one in its markup.
        draft.correct("page", price=Decimal(0) if instead == "free" else None, list_price=None)
        draft.is_price_withheld = instead == "on_request"
    elif shown and product.price is None:
        draft.fill("page", price=shown.value)
    elif not (candidates or product.price):
        draft.fill("page", price=_in_attributes(area))
    elif shown and product.price and _is_outdated(area, draft, product.price, shown, candidates):
        was = product.price if is_discounted(area, product.price, shown.price) else None
        draft.correct("page", price=shown.value)
        draft.fill("page", list_price=was)
    _read_bid(area, draft)
    if product.price:
        draft.fill("page", list_price=former_price(product.price, candidates))
    signs = (each.price.sign for each in candidates if each.value == product.price or product.price == 0)
    if sign := next(filter(None, signs), None):
        _read_currency(area, sign, draft)


def _is_a_substitutes(area: Area, shown: Candidate) -> bool:
    """Shops take the price off a product that they have run out of, and put others forward beside it."""
    is_aside = area.view.zones.of(area.view.flow.element_at(shown.price.start)) & zones.SIDE
    return bool(is_aside) and shown.score < SURE and shown_availability(area) == "OutOfStock"


def _is_outdated(
    area: Area, draft: Draft, declared: Decimal, shown: Candidate, all_: list[Candidate]
) -> bool:
    """Markup can hold the price before a discount or before tax, or one that a cache has kept."""
    product, sign = draft.product, shown.price.sign
    if shown.value == declared or product.offers or shown.former or shown.amount.is_hidden:
        return False
    if sign and product.currency and product.currency not in money.SIGNS[sign]:
        return False
    is_printed = any(each.value == declared for each in all_) or _is_printed_near(area, declared)
    if shown.value < declared and shown_only_as_former(declared, all_):
        return True
    if not is_printed and shown.value < declared and is_discounted(area, declared, shown.price):
        return True
    if _is_a_footnote(declared, shown, all_):
        return True
    card = area.document.card
    if is_printed or not (shown.score >= SURE or (card and card.price == shown.value)):
        return False
    is_comparable = 1 / _FURTHEST_OFF < shown.value / declared < _FURTHEST_OFF
    # The same units with other cents are a misreading of raised cents; a hundred times, markup in cents.
    return (is_comparable and shown.value != int(declared)) or declared == 100 * shown.value


def _is_a_footnote(declared: Decimal, shown: Candidate, all_: list[Candidate]) -> bool:
    """Whether the page prints the declared amount only after a clear price, as a used or net one."""
    same = [each for each in all_ if each.value == declared]
    is_qualified = all(each.amount.is_other or each.amount.is_before_tax for each in same)
    is_later = all(each.price.start > shown.price.start for each in same)
    return bool(same) and is_qualified and is_later and shown.score >= SURE and shown.value > declared


def _in_attributes(area: Area) -> Decimal | None:
    """The amount that a script would print. A whole number there may be cents, and several are variants'."""
    elements = area.in_summary(", ".join(_PRICE_ATTRIBUTES))
    written = (each.attrs.get(key) or "" for each in elements for key in _PRICE_ATTRIBUTES.values())
    amounts = {money.amount(each) for each in written if _WITH_CENTS.search(each)}
    return amounts.pop() if len(amounts) == 1 else None


def _is_printed_near(area: Area, amount: Decimal) -> bool:
    """Outside the recommendations, where like products have like prices."""
    view = area.view
    same = (each for each in view.prices_in((area.top - NEAR, area.top + NEAR)) if each.amount == amount)
    return any(not view.zones.of(view.flow.element_at(each.end - 1)) & zones.RELATED for each in same)


def _instead_of_a_price(area: Area, shown: Candidate | None, declared: Decimal | None) -> str | None:
    """`free`, `on_request` or `zero`, if that stands where the price would, and no price is sure."""
    if shown and not shown.amount.is_called_usual and (shown.score >= SURE or shown.value == declared):
        return None
    flow = area.view.flow
    for found in area.matches(_NO_AMOUNT, _REACH, unless=zones.HIDDEN | zones.OVERLAY):
        start = found.start() + 1
        if shown and shown.price.start < start and not shown.amount.is_called_usual:
            break
        boxes = list(zones.ancestors(flow.element_at(start), zones.IN_ITS_WRAPPER))
        names = " ".join(map(zones.names, boxes))
        label = flow.lower[max(area.top, start - _LONGEST_LABEL) : start]
        if start < area.top or _OF_SHIPPING.search(f"{label} {names}"):
            continue
        if found["on_request"]:
            return "on_request"
        # "Free" may go on with "delivery", and scripts replace a 0.00 with the price that the markup has.
        is_whole = any(
            PRICE_NAME.search(zones.names(box)) and flow.span(box)[1] == found.end() + 1 for box in boxes
        )
        if not declared and (found["zero"] or is_whole):
            return found.lastgroup
    return "free" if not declared and _has_a_picture_of_free(area) else None


def _has_a_picture_of_free(area: Area) -> bool:
    return any(
        _FREE_PICTURE.fullmatch((image.attributes["alt"] or "")[:100].lower())
        and PRICE_NAME.search(zones.names(image.parent or image))
        and 0 <= area.view.flow.start(image) - area.top < _REACH
        for image in area.in_summary("img[alt]")
    )


def _read_bid(area: Area, draft: Draft) -> None:
    """An auction's data tends to keep the opening price."""
    product = draft.product
    if product.price and not product.offers and (bid := current_bid(area)):
        is_comparable = bid.sign and product.currency in (None, *money.SIGNS[bid.sign])
        if is_comparable and bid.amount > product.price:
            draft.correct("page", price=bid.amount)


def _read_currency(area: Area, sign: str, draft: Draft) -> None:
    """A page that says what its sign means tells the shop's other pages."""
    document, meanings = area.document, money.SIGNS[sign]
    fact = f"currency {sign}"
    currency = draft.product.currency or money.named_currency(sign, document.html)
    if currency is None:
        currency = document.facts.get(
            fact, money.likely_currency(sign, document.host, document.language or "")
        )
    elif len(meanings) > 1 and currency in meanings:
        document.facts.settle(fact, currency)
    draft.fill("page", currency=currency)
