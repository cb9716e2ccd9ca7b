"""Candidates for the price and the former price: what the page prints, set against what it declares."""

import re
from collections.abc import Iterator
from decimal import Decimal

from crawler.extract.product import accounts, variants
from crawler.extract.product.amounts import (
    NEAR,
    TIE,
    amounts,
    former_price,
    is_discounted,
    shown_only_as_former,
)
from crawler.extract.product.area import Area
from crawler.extract.product.auction import current_bid
from crawler.extract.product.choices import has_choices
from crawler.extract.product.evidence import Evidence
from crawler.extract.product.landmarks import ALIKE, UNLIKE, likeness
from crawler.extract.product.price_signals import Amount
from crawler.extract.product.statements import best_statements
from crawler.extract.resolver import weights
from crawler.extract.resolver.candidates import Account, Candidate, Slot, offered
from crawler.extract.resolver.weights import SURE, Signal
from crawler.extract.values import money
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
_MOST_PRICES = 20
_FURTHEST_OFF = 4  # a printed amount that is more times off than this is another thing's price


def declared_or_printed(page: Evidence, name: str) -> list[Candidate]:
    printed = _printed(page)
    shown = page.shared(amounts)[0] if printed and printed[0].score >= weights.ENOUGH else None
    declared = [each for account in accounts.declared(page) for each in account.offers(name)]
    card = page.document.card
    found = [*declared, *printed, *offered(card and card.price, Slot("card"))]
    found = variants.with_the_lead(page, name, found)
    lead = page.shared(variants.leading)
    for each in found:
        if each.slot.source not in ("page", "card"):
            is_lead = lead and lead.is_firm and each.value == lead.offer.price
            prices = lead.printable_prices if lead and is_lead else [each.value]
            signals = _against_the_page(page, prices, shown)
            # Markup that is wrong on the shop's other pages gains nothing by what this one prints or lacks.
            misleads = shown and page.layout and each.slot in page.layout.slots["price"].misleading
            each.signals += [one for one in signals if one.weight < 0 or not misleads]
    stated = next((each.value for each in found if each.slot.source not in ("page", "card")), None)
    return [
        *found,
        *_in_place_of_a_price(page, shown, stated),
        *_bid(page, stated or (shown.value if shown else None)),
    ]


def unprinted(page: Evidence, name: str) -> list[Candidate]:
    """What a script would print."""
    in_attributes = None if page.shared(amounts) else _in_attributes(page.area)
    return [*offered(in_attributes, Slot("page", "[data-price]")), *accounts.in_state(page, name)]


def former(page: Evidence, name: str) -> Iterator[Candidate]:
    """A source's former price counts only beside the price that won, and only if it is higher."""
    price, document = page.value("price"), page.document
    if name in document.ruled:
        ruled = document.ruled[name]
        is_higher = isinstance(ruled, Decimal) and (price is None or ruled > price)
        yield Candidate(ruled if is_higher else None, Slot("rules"), [weights.SOURCES["rules"]])
    if not price:
        return
    sources = [*accounts.declared(page), *page.shared(accounts.scripted)]
    if listed := document.listed:
        sources.append(Account("catalogue", {"price": listed.price, name: listed.list_price}))
    if (lead := page.shared(variants.leading)) and lead.is_firm:
        sources.append(Account(lead.source, {"price": lead.offer.price, name: lead.offer.list_price}))
    found = [one for each in sources if each.values.get("price") == price for one in each.offers(name)]
    printed = page.shared(amounts)
    if crossed_out := former_price(price, printed):
        found += offered(crossed_out.value, crossed_out.slot)
    elif shown := next((each for each in printed if each.value == price and each.is_plain), None):
        outdated = (
            each.best for each in page.decision("price").contenders if weights.OUTDATED in each.best.signals
        )
        was = (each.value for each in outdated if is_discounted(page.area, each.value, shown.price))
        found += offered(next(was, None), Slot("page"))
    yield from (each for each in found if each.value > price)


def doubt_by_place(page: Evidence) -> str | None:
    """For the foot of a range, and for a printed price that neither another source nor its place confirms."""
    winner = page.decision("price").winner
    if winner and winner.best.slot.source not in ("rules", "catalogue") and _is_from(page):
        return "it is the lowest of variants that were not read, and the cheapest may be sold out"
    if winner and winner.best.slot.source != "rules" and (other := _lead_s_other_price(page)):
        return f"no variant has this price; the cheapest on sale costs {other}"
    if not (page.layout and winner) or winner.agreeing or winner.best.slot.source != "page":
        return None
    if weights.USUAL_SLOT in winner.best.signals or winner.score >= weights.BEYOND_DOUBT:
        return None
    is_offered = weights.BY_THE_FIRST_BUTTON in winner.best.signals or page.value("list_price")
    if weights.UNUSUAL_SLOT in winner.best.signals and winner.score < SURE and not is_offered:
        return "it is not where the shop's other pages have their price"
    is_a_product = page.nodes or page.area.buy_buttons or page.value("sku")
    share = None if is_a_product else page.shared(likeness)
    return (
        "the page is unlike those of the shop's products" if share is not None and share <= UNLIKE else None
    )


def _lead_s_other_price(page: Evidence) -> Decimal | None:
    lead, price = page.shared(variants.leading), page.value("price")
    if not (lead and lead.is_firm and price) or len(lead.offers) < 2 or price in lead.printable_prices:
        return None
    return lead.offer.price


def _is_from(page: Evidence) -> bool:
    opens_a_range = any(each.range_top and each.value == page.value("price") for each in page.shared(amounts))
    return opens_a_range and not page.value("offers") and has_choices(page.area)


def _printed(page: Evidence) -> list[Candidate]:
    all_ = page.shared(amounts)
    usual = page.layout.usual_on_page("price") if page.layout else []
    is_elsewhere = bool(usual) and not any(each.slot.path == slot.path for each in all_ for slot in usual)
    is_elsewhere = is_elsewhere and bool(all_) and (page.shared(likeness) or 0) >= ALIKE
    found = [each.candidate(*[weights.UNUSUAL_SLOT] * is_elsewhere) for each in all_]
    for best in all_[:1]:
        has_rival = any(each.value != best.value and each.score > best.score - TIE for each in all_)
        is_an_extra = weights.AFTER_ANOTHER_LINK in best.signals or weights.BEHIND_A_TICK_BOX in best.signals
        is_clean = not (has_rival or is_an_extra or best.is_former or best.is_other or best.is_hidden)
        if best.score < weights.ENOUGH and is_clean:
            found[0].signals.append(weights.NO_RIVAL)
        # Shops take the price off a product that they have run out of, and put others forward beside it.
        if weights.IN_A_SIDE_BAR in best.signals and best.score < SURE and _is_sold_out(page.area):
            for each in found:
                each.signals.append(weights.IN_PLACE_OF_A_SOLD_OUT)
    return found


def _is_sold_out(area: Area) -> bool:
    return any(each.word == "OutOfStock" for each in best_statements(area)[:1])


def _against_the_page(page: Evidence, prices: list[Decimal], shown: Amount | None) -> list[Signal]:
    """Markup can hold the price before a discount or before tax, or one that a cache has kept.

    `prices` is one declared price, or those of the variants, of which the page prints only one.
    """
    area, all_, declared = page.area, page.shared(amounts), prices[0]
    is_lone = len(prices) == 1
    tags = page.shared(accounts.opengraph).values
    if is_lone and tags.get("price") and tags["price"] < declared == tags["list_price"]:
        return [weights.OUTDATED]
    if shown is None:
        return []
    if shown.value in prices:
        return [weights.PRINTED_TOO]
    if not _is_comparable(page, shown):
        return [weights.NOTHING_LIKE_IT]
    if is_lone and shown.range_top and shown.value < declared <= shown.range_top.value:
        return [weights.WITHIN_A_RANGE]
    same = [each for each in all_ if each.value in prices]
    is_printed = bool(same) or any(_is_printed_near(area, each) for each in set(prices[:_MOST_PRICES]))
    if is_lone and shown.value < declared:
        is_cut = not is_printed and is_discounted(area, declared, shown.price)
        if is_cut or shown_only_as_former(declared, all_):
            return [weights.OUTDATED]
    is_a_footnote = all(not each.is_plain and each.price.start > shown.price.start for each in same)
    if same and is_a_footnote and shown.score >= SURE and shown.value > min(prices):
        return [weights.FOOTNOTE]
    if is_printed:
        return [weights.PRINTED_TOO]
    return _against_another(declared, shown)


def _against_another(declared: Decimal, shown: Amount) -> list[Signal]:
    """For a declared price that the page does not print."""
    if shown.value == int(declared):  # raised cents were misread
        return [weights.NOTHING_LIKE_IT]
    if weights.USUAL_SLOT in shown.signals:
        return [weights.NOT_PRINTED]
    is_in_cents = declared == 100 * shown.value
    is_alike = 1 / _FURTHEST_OFF < shown.value / declared < _FURTHEST_OFF
    return [] if is_alike or is_in_cents else [weights.NOTHING_LIKE_IT]


def _is_comparable(page: Evidence, shown: Amount) -> bool:
    currencies = filter(None, (each.values.get("currency") for each in accounts.declared(page)))
    currency, sign = next(currencies, None), shown.price.sign
    return not (
        shown.is_former or shown.is_hidden or (sign and currency and currency not in money.SIGNS[sign])
    )


def _bid(page: Evidence, price: Decimal | None) -> list[Candidate]:
    """An auction's data tends to keep the opening price."""
    bid = current_bid(page.area) if price and not page.value("offers") else None
    shown = next((each for each in page.shared(amounts) if each.price == bid), None)
    if price and shown and shown.value > price and shown.price.sign and _is_comparable(page, shown):
        return offered(shown.value, Slot("page", label="bids"), weights.STANDING_BID)
    return []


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


def _in_place_of_a_price(page: Evidence, shown: Amount | None, declared: Decimal | None) -> list[Candidate]:
    """A shop that withholds its price often leaves the last one in its markup."""
    confirmed = (declared, page.document.card and page.document.card.price)
    if shown and not shown.is_called_usual and (shown.score >= SURE or shown.value in confirmed):
        return []
    if not (words := _words_for_a_price(page.area, shown, declared)):
        return []
    # A zero may only wait for a script, whose data then has the price.
    if words == "zero" and any(each.values.get("price") for each in page.shared(accounts.scripted)):
        return []
    value = Decimal(0) if words == "free" else None
    return [Candidate(value, Slot("page", label=words), [weights.IN_PLACE_OF_THE_PRICE])]


def _words_for_a_price(area: Area, shown: Amount | None, declared: Decimal | None) -> str | None:
    """`free`, `on_request` or `zero`, if that stands where the price would."""
    flow = area.view.flow
    for found in area.matches(_NO_AMOUNT, _REACH, unless=zones.HIDDEN | zones.OVERLAY):
        start = found.start() + 1
        if shown and shown.price.start < start and not shown.is_called_usual:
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
