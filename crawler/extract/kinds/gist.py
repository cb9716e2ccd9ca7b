"""What a page with no product says of itself, which tells a real page from a notice in any language."""

import re
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote
from zlib import crc32

from crawler.extract.addresses.url_parts import parameters, segments
from crawler.extract.values.text import share_in, words

if TYPE_CHECKING:
    from crawler.extract.document import Document
    from crawler.extract.page import Page

_A_SENTENCE = 80  # characters; the lines of menus and boxes are shorter
_AN_ARTICLE = 800  # characters of such lines
_MOST_SUGGESTIONS = 12  # cards that a notice may show
_A_FEW_LINES = 5
_LONGEST_HEADING = 200
_MAY_VARY = re.compile(r"\S*[\d/]\S*")  # a countdown, a request's id, the address that was asked for


class Gist(NamedTuple):
    heading: str = ""
    is_slight: bool = True  # it holds no more than a notice might
    is_bare: bool = False  # it holds a few lines and nothing else
    has_cards: bool = False
    counts_none: bool = False  # it prints a 0, as an empty category does in any language
    text: int = 0  # a digest of its own text, less the heading
    wording: int = 0  # a digest of the heading and the text, less what a notice changes from page to page

    def is_named_by(self, url: str, label: str = "") -> bool:
        """Whether the heading is the one that its address, or the link to it, leads one to expect."""
        heading = " ".join(words(self.heading))
        last = re.sub(r"\.\w+$", "", "".join(segments(url)[-1:]))
        names = (label, last, *map(unquote, parameters(url).values()))
        return any(_agree(heading, " ".join(words(name.replace("_", " ")))) for name in names)


def read_gist(document: "Document", page: "Page") -> Gist:
    from crawler.extract.visible.heading import heading_text  # a worker loads no reader

    view = document.view
    heading = (heading_text(view.heading) if view.heading else document.title)[:_LONGEST_HEADING]
    lines = [line for line in view.opening.splitlines() if line.strip() != heading.lower()]
    is_article = sum(len(line) for line in lines if len(line) > _A_SENTENCE) > _AN_ARTICLE
    cards, text = len(page.product_urls), " ".join(lines)
    is_listing = cards > _MOST_SUGGESTIONS or bool(cards and (page.next_url or page.total))
    wording = " ".join(word for word in f"{heading} {text}".split() if not _MAY_VARY.fullmatch(word))
    return Gist(
        heading,
        is_slight=not (is_article or is_listing),
        is_bare=len(lines) <= _A_FEW_LINES and not (is_article or cards),
        has_cards=bool(cards),
        counts_none=not cards and "0" in text.split(),
        text=_digest(text),
        wording=_digest(wording),
    )


def _agree(heading: str, name: str) -> bool:
    if max(share_in(heading, name), share_in(name, heading)) > 1 / 2:
        return True
    # An address may run words together, and some scripts have no spaces.
    shorter, longer = sorted((heading.replace(" ", ""), name.replace(" ", "")), key=len)
    return len(shorter.encode()) > 4 and shorter in longer


def _digest(text: str) -> int:
    return crc32(text.encode(errors="replace"))
