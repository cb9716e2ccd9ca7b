"""The sources that describe the product as data, and the candidates that they offer for any field."""

from crawler.extract.document import Document
from crawler.extract.product.amounts import amounts, shown_price
from crawler.extract.product.evidence import Evidence
from crawler.extract.product.fields import with_offers
from crawler.extract.product.opengraph import opengraph_account
from crawler.extract.product.schema import schema_accounts
from crawler.extract.product.state import descriptive_values, mentions_variants, state_account
from crawler.extract.resolver.candidates import Account, Candidate
from crawler.extract.values import money
from crawler.items import Offer
from crawler.platforms import all_platforms

_MONEY = ("price", "list_price", "currency", "offers")


def markup(page: Evidence) -> list[Account]:
    return [_unless_in_another_currency(page, each) for each in page.area.lasting(schema_accounts)]


def opengraph(page: Evidence) -> Account:
    return _unless_in_another_currency(page, page.document.lasting(opengraph_account))


def _unless_in_another_currency(page: Evidence, account: Account) -> Account:
    """Currency plugins convert what is printed and leave the markup, whose amounts then say nothing."""
    offers = account.values.get("offers", ())
    currency = account.values.get("currency") or next((each.currency for each in offers), None)
    shown = shown_price(page) if currency else None
    if not (shown and shown.price.sign and shown.is_plain) or shown.is_hidden:
        return account
    if any(
        currency in money.SIGNS.get(each.price.sign or "", ())
        for each in page.shared(amounts)
        if each.score > 0
    ):
        return account
    # Markup may also have the right amounts under the wrong code. The layout tells that from a coincidence.
    stated = {account.values.get("price"), *(each.price for each in offers)}
    usual = {slot.source for slot in page.layout.slots["price"].usual} if page.layout else {account.source}
    if shown.value in stated and account.source in usual:
        return account
    return account._replace(
        values={name: each for name, each in account.values.items() if name not in _MONEY}
    )


def declared(page: Evidence) -> list[Account]:
    return [*page.shared(markup), page.shared(opengraph)]


def scripted(page: Evidence) -> list[Account]:
    """The platform's own data, and a framework's state. That is slow to parse, so it needs a reason."""
    document, key = page.document, page.layout and page.layout.data_price
    if offers := document.lasting(_variants_by_platform):
        # The platform knows the units of its prices, which the general reader of the state may mistake.
        described = descriptive_values(document) if document.lasting(mentions_variants) else {}
        return [Account("state", with_offers(described, offers))]
    has_reason = (key and key.rows) or document.lasting(mentions_variants) or page.shared(_has_no_price)
    return [page.shared(state)] if has_reason else []


def _variants_by_platform(document: Document) -> list[Offer]:
    return next(filter(None, (each.variants(document) for each in all_platforms().values())), [])


def _details_by_platform(document: Document) -> Account:
    values = next(filter(None, (each.details(document) for each in all_platforms().values())), {})
    return Account("page", values)


def in_template(page: Evidence, name: str) -> list[Candidate]:
    return page.document.lasting(_details_by_platform).offers(name)


def state(page: Evidence) -> Account:
    return state_account(page.document, page.layout.data_price if page.layout else None)


def _has_no_price(page: Evidence) -> bool:
    return not any(each.values.get("price") for each in declared(page)) and not shown_price(page)


def in_markup(page: Evidence, name: str) -> list[Candidate]:
    return [each for account in page.shared(markup) for each in account.offers(name)]


def in_opengraph(page: Evidence, name: str) -> list[Candidate]:
    return page.shared(opengraph).offers(name)


def in_state(page: Evidence, name: str) -> list[Candidate]:
    return [each for account in page.shared(scripted) for each in account.offers(name)]
