"""Candidates for the currency: what data declares, and what the sign beside the price means."""

from collections.abc import Iterator

from crawler.extract.product import accounts, variants
from crawler.extract.product.amounts import amounts
from crawler.extract.product.evidence import Evidence
from crawler.extract.resolver import weights
from crawler.extract.resolver.candidates import Candidate, Slot, offered
from crawler.extract.values import money


def declared_or_printed(page: Evidence, name: str) -> Iterator[Candidate]:
    document = page.document
    declared = [each for account in accounts.declared(page) for each in account.offers(name)]
    declared = variants.with_the_lead(page, name, declared or accounts.in_state(page, name))
    yield from offered(document.ruled.get("sign"), Slot("page", label="rule"), weights.SIGN_OF_A_RULE)
    sign = _sign(page)
    meanings = money.SIGNS[sign] if sign else ()
    for each in declared:
        each.signals += [weights.OTHER_SIGN] * (len(meanings) == 1 and each.value not in meanings)
        yield each
    if not sign:
        return
    # A page that says what its sign means tells the shop's other pages.
    fact = f"currency {sign}"
    named = next((each.value for each in declared), None) or money.named_currency(sign, document.html)
    if named and len(meanings) > 1 and named in meanings:
        document.facts.settle(fact, named)
    if len(meanings) == 1 or named in meanings:
        yield from offered(named if named in meanings else meanings[0], Slot("page", label=sign))
    elif not named:
        text = document.view.flow.text + document.skipped_text  # only a menu may show the page's script
        likely = money.likely_currency(sign, document.host, document.language or "", text)
        yield from offered(
            document.facts.get(fact, likely), Slot("page", label=sign), weights.GUESSED_CURRENCY
        )


def usual_currency(page: Evidence, name: str) -> list[Candidate]:
    """For a price that is printed with no sign, or not at all."""
    is_unsigned = page.value("price") is not None and not _sign(page)
    return offered(page.layout.currency, Slot("shop")) if page.layout and is_unsigned else []


def _sign(page: Evidence) -> str | None:
    price = page.value("price")
    prices = {price, *(each.price for each in page.value("offers") or ())}
    signs = (each.price.sign for each in page.shared(amounts) if each.value in prices or price == 0)
    return next(filter(None, signs), None)
