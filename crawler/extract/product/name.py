"""The product's name, from its markup, its heading, the card that led to it or the page's title."""

import re
from functools import cached_property
from itertools import chain
from urllib.parse import unquote

from crawler.extract.document import HEADINGS, Document
from crawler.extract.product.draft import Draft
from crawler.extract.text import are_alike, plain, share_in
from crawler.extract.visible import zones
from crawler.extract.visible.heading import heading_text

_TITLE_PARTS = re.compile(r" (?:[|–—·]|::) ")
_CODE_IN_BRACKETS = re.compile(r"\[([^\[\]]{2,40})\]")
_MOST_PICTURES = 100
_NAME_TO_PRICE = 200  # characters: room for a code, stars and a line of text
_HEADING_IN_TITLE = 0.7  # with fewer of its words in the title, the heading names something else


class Names:
    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def heading(self) -> str | None:
        heading = self._document.view.heading
        return heading_text(heading).removesuffix(f" [{self.code}]") if heading else None

    @cached_property
    def code(self) -> str | None:
        """A code in brackets that ends the heading, in an element of its own."""
        view = self._document.view
        start, end = view.flow.span(view.heading) if view.heading else (0, 0)
        name, _, last = view.flow.text[start:end].strip().rpartition("\n")
        found = _CODE_IN_BRACKETS.fullmatch(last)
        return found[1] if found and name else None

    @cached_property
    def title(self) -> str | None:
        """The page's title, less the shop's name beside it."""
        document = self._document
        parts = _TITLE_PARTS.split(plain(document.meta.get("og:title", "")) or document.title)
        shop = plain(document.meta.get("og:site_name", "")).lower()
        own = (each for each in parts if each.lower() not in (shop, document.host))
        return next(own, parts[0]) or None

    def read(self, draft: Draft) -> None:
        document, declared = self._document, draft.product.name
        # Markup on the heading itself takes in its hidden words and badges.
        is_on_heading = declared and draft.product.sources["name"] != "json-ld"
        has_more = declared and (self.code or share_in(declared, document.titles) < 1)
        if is_on_heading and has_more and self.heading and self.heading in (declared or ""):
            draft.product.name = self.heading
        on_card = document.card and document.card.name
        if on_card and self.heading and are_alike(self.heading, on_card):
            draft.fill("page", name=self.heading)
        is_astray = share_in(self.heading or "", document.titles) < _HEADING_IN_TITLE
        if (
            is_astray
            and document.meta.get("og:type") in ("product", "og:product")
            and "og:title" in document.meta
        ):
            draft.fill("opengraph", name=self.title)
        if is_astray and on_card and self.title and are_alike(self.title, on_card):
            draft.fill("meta", name=self.title)
        if draft.lacks("name") and self._heading_names_the_shop():
            over = self._heading_over_the_price() or ""
            draft.fill("page", name=over if self._is_confirmed(over) else None)
        draft.fill("page", name=self.heading)
        draft.fill("meta", name=self.title)

    def _heading_names_the_shop(self) -> bool:
        """Whether there is no main heading, or it is in the banner that opens the page."""
        heading = self._document.view.heading
        around = list(zones.ancestors(heading, -1)) if heading else []
        if any(box.tag in ("main", "article") for box in around):
            return False
        return not around or any(box.tag == "header" or box.id in ("header", "masthead") for box in around)

    def _heading_over_the_price(self) -> str | None:
        """The last small heading before the first price that is in no menu or side bar."""
        view = self._document.view
        own = (each for each in view.prices if not view.zones.of(view.flow.element_at(each.end - 1)))
        price = next(own, None)
        over = [
            each
            for each in self._document.select(HEADINGS)
            if price and 0 < price.start - view.flow.span(each)[1] + 1 < _NAME_TO_PRICE
            if each.tag in ("h2", "h3") and not view.zones.of(each) and not each.css_first("a")
        ]
        return heading_text(over[-1]) if over else None

    def _is_confirmed(self, name: str) -> bool:
        """By the title, the address or a picture's caption, any of which "Our offer" would not be in."""
        document = self._document
        captions = (each.attributes.get("alt") or "" for each in document.tree.tags("img")[:_MOST_PICTURES])
        texts = chain([document.titles, unquote(document.url)], captions)
        return any(share_in(name, each) >= _HEADING_IN_TITLE for each in texts)
