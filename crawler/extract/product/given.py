"""Candidates that come from outside the page: the user's rule, and the platform's list."""

from collections.abc import Iterator

from crawler.extract.product import variants
from crawler.extract.product.evidence import Evidence
from crawler.extract.resolver.candidates import Candidate, Slot, offered
from crawler.extract.resolver.weights import SOURCES
from crawler.fields import OFFER_FIELDS

# A former price counts only beside its price, and variants complete one another, so their finders ask.
_ASKED_ELSEWHERE = ("list_price", "offers")


def given(page: Evidence, name: str) -> Iterator[Candidate]:
    """A rule that matches nothing gives nothing: the guess that it replaces was wrong."""
    document = page.document
    if name in _ASKED_ELSEWHERE:
        return
    if name in document.ruled:
        yield Candidate(document.ruled[name], Slot("rules"), [SOURCES["rules"]])
    if document.listed:
        lead = page.shared(variants.leading) if name in OFFER_FIELDS and name != "name" else None
        # The list speaks for the whole product, and an address may ask for one variant.
        if not (lead and lead.parameters and getattr(lead.offer, name)):
            yield from offered(getattr(document.listed, name), Slot("catalogue", name))
