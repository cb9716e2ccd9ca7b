"""Candidates for the list of variants, and the one variant that speaks for the product."""

from collections.abc import Iterator
from dataclasses import fields, replace
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple
from urllib.parse import parse_qsl

from crawler.extract.product import accounts, labels
from crawler.extract.product.address import variant_parameters
from crawler.extract.product.amounts import amounts, shown_only_as_former, shown_price
from crawler.extract.product.choices import priced_choices, surcharged_choices
from crawler.extract.product.evidence import Evidence
from crawler.extract.product.fields import distinct
from crawler.extract.product.variant_rows import offers_in_rows
from crawler.extract.resolver import weights
from crawler.extract.resolver.candidates import Candidate, Slot, key_of, offered
from crawler.items import Offer, cheapest_on_sale

_CENT = Decimal("0.01")


class Lead(NamedTuple):
    """The variant that the address chooses, or else the cheapest one on sale."""

    offers: list[Offer]
    place: int
    source: str
    parameters: dict[str, str]  # those that choose it

    @property
    def offer(self) -> Offer:
        return self.offers[self.place]

    @property
    def printable_prices(self) -> list[Decimal]:
        """The variants' prices, also a cent away or without cents, as a shop may round them."""
        prices = sorted({each.price for each in self.offers if each.price})
        whole = [price.quantize(1, ROUND_HALF_UP) for price in prices]
        return [price + step for price in prices for step in (0, _CENT, -_CENT)] + whole

    @property
    def is_firm(self) -> bool:
        """A menu with no SKUs may list extras or quantities, so its cheapest line need not be the product."""
        has_skus = len({each.sku for each in self.offers} - {None}) == len(self.offers)
        return bool(self.parameters) or self.source != "page" or has_skus


def in_data(page: Evidence, name: str) -> list[Candidate]:
    """Each list has its gaps filled from the others."""
    scripted = page.shared(accounts.scripted)
    found = [*accounts.in_markup(page, name), *(each for one in scripted for each in one.offers(name))]
    if listed := page.document.listed:
        found += offered([replace(each) for each in listed.offers], Slot("catalogue", name))
    longest = max((len(each.value) for each in found), default=0)
    printed = {each.value for each in page.shared(amounts) if each.is_plain} if len(found) > 1 else set()
    for each in found:
        for other in found:
            _complete(each.value, other.value if other is not each else [])
        each.signals += [weights.MOST_VARIANTS] * (len(each.value) == longest)
        each.signals += [weights.PRICES_PRINTED] * any(offer.price in printed for offer in each.value)
    for each in found:
        if _are_crossed_out(page, each.value):
            each.value = [replace(offer, price=None) for offer in each.value]
    return found


def _are_crossed_out(page: Evidence, offers: list[Offer]) -> bool:
    """A discount may be taken off only where prices are printed. What each variant costs is then unknown."""
    prices, shown = {each.price for each in offers if each.price}, shown_price(page)
    if not (prices and shown and shown.is_plain and shown.value < min(prices)):
        return False
    return shown_only_as_former(min(prices), page.shared(amounts))


def on_the_page(page: Evidence, name: str) -> list[Candidate]:
    area, declared = page.area, [each.values for each in accounts.declared(page)]
    shown = shown_price(page)
    price = shown.value if shown else next(filter(None, (each.get("price") for each in declared)), None)
    offers = []
    if area.choice_controls:
        sku = next(filter(None, (each.get("sku") for each in declared)), None) or area.lasting(
            labels.printed_sku
        )
        offers = priced_choices(area, sku, price) or (surcharged_choices(area, price) if price else [])
    offers = distinct(offers or (offers_in_rows(area, price) if price else []))
    return offered(offers, Slot("page", "select")) if len(offers) > 1 else []


def leading(page: Evidence) -> Lead | None:
    winner = page.decision("offers").winner
    if winner is None or not (offers := winner.best.value):
        return None
    offer, parameters = _chosen(offers, page.document.url) or (cheapest_on_sale(offers), {})
    place = next(place for place, each in enumerate(offers) if each is offer)
    return Lead(offers, place, winner.best.slot.source, parameters)


def with_the_lead(page: Evidence, name: str, others: list[Candidate]) -> list[Candidate]:
    """Adds the leading variant's value of a field, and marks those that are only another variant's."""
    lead = page.shared(leading)
    if lead is None:
        return others
    own = getattr(lead.offer, name)
    values = {key_of(value) for each in lead.offers if (value := getattr(each, name)) is not None}
    alike = set(map(key_of, lead.printable_prices)) if name == "price" else values
    for each in others:
        if lead.is_firm and each.key in alike and (own or lead.parameters) and each.key != key_of(own):
            each.signals.append(weights.ANOTHER_VARIANT)
    return [*_of_the_lead(lead, name, is_shared=len(values) == 1), *others]


def _of_the_lead(lead: Lead, name: str, *, is_shared: bool) -> Iterator[Candidate]:
    value, slot = getattr(lead.offer, name), Slot(lead.source, f"offers[].{name}")
    if lead.parameters:
        yield from offered(value, slot, weights.CHOSEN_VARIANT)
    elif not lead.is_firm:
        for each in offered(value, slot, weights.IN_A_MENU):
            each.is_weighed = True  # it is only a last resort, however often it is right
            yield each
    elif name == "availability":
        yield from offered(value, slot, weights.CHEAPEST_VARIANT)
    elif is_shared or name not in ("gtin", "mpn"):  # one that differs between the variants stays on them
        yield from offered(value, slot, *[weights.ONE_VARIANT] * (name == "sku"))


def finished(offer: Offer, currency: str | None) -> Offer:
    is_former = offer.list_price and offer.price and offer.list_price > offer.price
    return replace(
        offer, currency=offer.currency or currency, list_price=offer.list_price if is_former else None
    )


def _complete(offers: list[Offer], others: list[Offer]) -> None:
    known = {key: each for each in others for key in (each.sku, _query(each.url)) if key}
    if len({each.sku for each in others}) < len(others):
        known = {key: each for key, each in known.items() if key != each.sku}
    for offer in offers if known else ():
        if other := known.get(_query(offer.url)) or known.get(offer.sku or ""):
            for field in fields(offer):
                if getattr(offer, field.name) is None:
                    setattr(offer, field.name, getattr(other, field.name))


def _chosen(offers: list[Offer], url: str) -> tuple[Offer, dict[str, str]] | None:
    """The variant that a URL's query chooses, and the parameters that do so."""
    asked = dict(parse_qsl(_query(url)))
    if not asked:
        return None
    queries = [dict(parse_qsl(_query(offer.url))) for offer in offers]
    # What all the variants' addresses share, such as the product's id, chooses none of them.
    shared = set.intersection(*(set(query.items()) for query in queries)) if queries else set()
    for offer, query in zip(offers, queries, strict=True):
        own = dict(item for item in query.items() if item not in shared)
        if own and own.items() <= asked.items():
            return offer, own | variant_parameters(url)
    named = variant_parameters(url)
    wanted = {value.casefold() for value in named.values()}
    by_name = [
        offer
        for offer in offers
        if (offer.sku or "").casefold() in wanted or set((offer.name or "").casefold().split(" / ")) == wanted
    ]
    return (by_name[0], named) if len(by_name) == 1 else None


def _query(url: str | None) -> str:
    return (url or "").partition("#")[0].partition("?")[2]
