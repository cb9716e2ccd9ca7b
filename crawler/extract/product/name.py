"""Candidates for the product's name: its markup, its heading, the page's title and a script's data."""

from crawler.extract.addresses.url_parts import segments
from crawler.extract.document import Document
from crawler.extract.layout.slots import path_of
from crawler.extract.product import accounts
from crawler.extract.product.evidence import Evidence
from crawler.extract.product.titles import code_in_heading, heading_of, title_of
from crawler.extract.resolver import weights
from crawler.extract.resolver.candidates import TITLE, Candidate, Slot, key_of, offered
from crawler.extract.resolver.weights import Signal
from crawler.extract.values.text import plain, share_in

_HEADING_IN_TITLE = 0.7  # with fewer of its words in the title, the heading names something else
_LONGEST_ON_A_CARD = 32  # a longer name is cut


def declared_or_shown(page: Evidence, name: str) -> list[Candidate]:
    document, heading = page.document, heading_of(page.document)
    declared = accounts.in_markup(page, name)
    shown = [*_heading(document, heading), *_title(document)]
    for each in declared:
        if against := _against_markup(document, each, heading or "", declared):
            each.signals.append(against)
            each.slot = each.slot._replace(label=TITLE)
    plain_keys = [each.key for each in declared if each.slot.label != TITLE]
    for each in shown:
        each.signals += [weights.MORE_THAN_THE_MARKUP] * any(key in each.key != key for key in plain_keys)
    found = [*declared, *shown, *(in_state(page, name) if len(plain_keys) < len(declared) else ())]
    slug = key_of("".join(segments(document.url)[-1:]).removesuffix(".html"))
    for each in found:
        each.signals += [weights.AS_ON_THE_CARD] * _is_on_the_card(document, each.value)
        each.signals += [weights.AS_IN_THE_ADDRESS] * (each.key == slug)
    return found


def in_state(page: Evidence, name: str) -> list[Candidate]:
    return page.shared(accounts.state).offers(name)


def _title(document: Document) -> list[Candidate]:
    if document.meta.get("og:type") in ("product", "og:product") and "og:title" in document.meta:
        return offered(
            title_of(document), Slot("opengraph", 'meta[property="og:title"]', TITLE), weights.TITLE
        )
    return offered(title_of(document), Slot("meta", "title", TITLE))


def _against_markup(document: Document, own: Candidate, heading: str, all_: list[Candidate]) -> Signal | None:
    """Plugins for search engines put the page's title in the markup, with the shop's name or a slogan."""
    titles = [key_of(document.title), key_of(plain(document.meta.get("og:title", "")))]
    if heading and heading in own.value and heading != own.value:
        added = own.key.removeprefix(key_of(heading))
        is_the_shop = added == key_of(plain(document.meta.get("og:site_name", ""))) != ""
        # Markup on the heading itself takes in its hidden words and badges.
        has_more = code_in_heading(document) or share_in(own.value, document.titles) < 1
        if own.key in titles or is_the_shop or (own.slot.source != "json-ld" and has_more):
            return weights.MORE_THAN_THE_HEADING
    is_contested = any(each.key not in titles for each in all_) or (
        heading and own.key not in key_of(heading)
    )
    return weights.FOR_SEARCH_ENGINES if own.key in titles and is_contested else None


def _heading(document: Document, text: str | None) -> list[Candidate]:
    if not (text and document.view.heading):
        return []
    signals = [weights.UNLIKE_THE_TITLE] * (share_in(text, document.titles) < _HEADING_IN_TITLE)
    return offered(text, Slot("page", path_of(document.view.heading, 1)), *signals)


def _is_on_the_card(document: Document, name: str) -> bool:
    if not (document.card and document.card.name):
        return False
    own, shown = key_of(name), key_of(document.card.name)
    is_cut = len(name) > _LONGEST_ON_A_CARD and len(document.card.name) > _LONGEST_ON_A_CARD / 2
    return own == shown or (
        is_cut and own.startswith(shown) and not _could_be_whole(name, document.card.name)
    )


def _could_be_whole(name: str, shown: str) -> bool:
    """Whether the card had room for the name's next word, and so ends where the product's name does."""
    return len(shown) + len(name[len(shown) :].lstrip().partition(" ")[0]) + 1 <= _LONGEST_ON_A_CARD
