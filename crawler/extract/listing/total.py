"""The number of results that a listing declares, over all its pages."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from selectolax.lexbor import LexborNode

from crawler.extract.discovery.matching import without_searched_words
from crawler.extract.document import Document
from crawler.extract.page import Total
from crawler.extract.visible import zones
from crawler.extract.visible.flow import Span
from crawler.extract.words import any_word

_NUMBER = r"(?<![\d.,a-z])(?<!\d/)(\d{1,3}(?:[.,\u00a0\u202f' ]\d{3})+|\d{1,7})(?![.,]?\d|[a-z])"
_NOUN = any_word("listings.noun")
_OF = any_word("listings.of")
_ABOUT = any_word("listings.about")
_LABEL = re.compile(rf"\b{any_word('listings.total')}")
# The words between the numbers do not matter, since the count of cards confirms a range in any language.
_RANGE = re.compile(rf"{_NUMBER}(?:\s?[-–—~〜～]\s?|\s[^\W\d]{{1,7}}\s){_NUMBER}([^\d]{{1,30}}){_NUMBER}")
_TOTAL_FIRST = re.compile(rf"{_NUMBER}[^\d]{{1,12}}{_NUMBER}\s?[-–~〜～]\s?{_NUMBER}")
_SOME_OF = re.compile(rf"{_NUMBER}\s(?:{_NOUN}\s)?{_OF}\s(?:{_ABOUT}\s)?{_NUMBER}\+?\s?{_NOUN}")
_COUNT = re.compile(
    rf"{_NUMBER}\+?\s?{_NOUN}(?![^\W\d])|(?<![^\W\d]){_NOUN}(?:\s{any_word('listings.total')})?\s?[:(]\s?{_NUMBER}"
)
_IS_INEXACT = re.compile(rf"(?:\b{_ABOUT}|[~>])\s?$")
_SAYS_OF = re.compile(rf"\b{_OF}\b")
_COUNTS_ANOTHER_THING = re.compile(any_word("listings.basket", "listings.per_page"))
_OF_REVIEWS = re.compile(rf"\s?{any_word('urls.reviews')}")
_TOTAL_FIELD = re.compile(rf"total ?{_NOUN}(?: ?count)?|{_NOUN} ?total|total ?count")
_MOST_FIELDS = 20
_CHOICES = ("a", "option", "label", "button")
_INLINE = ("span", "strong", "b", "em", "i", "font", "small", "bdi", "mark")
_UNSEEN = zones.HIDDEN | zones.OVERLAY | zones.RELATED | zones.REVIEWS
_LONGEST_LINE = 160  # a longer one is prose
_BESIDE = 150  # characters
_REACH = 3_000  # characters before the first card and after the last


def declared_total(document: Document, cards: Sequence[Span]) -> Total | None:
    """A total that is too high would report a whole crawl as short, so any doubt gives None."""
    page = _Surroundings(document, cards)
    return _by_range(page) or _by_part(page) or _by_count(page) or _for_a_script(document, len(cards))


class _Surroundings:
    """The text near the cards that is not in any of them."""

    def __init__(self, document: Document, cards: Sequence[Span]) -> None:
        self.shown = len(cards)
        self.url = document.url
        self.view = document.view
        self.text = document.view.flow.lower
        self._cards = cards

    def find(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        place, end = max(0, self._cards[0][0] - _REACH), self._cards[-1][1] + _REACH
        while found := pattern.search(self.text, place, end):
            place = found.start() + 1
            before = bisect_right(self._cards, (place, 0)) - 1
            if before >= 0 and found.start() < self._cards[before][1]:
                place = self._cards[before][1]
            elif self._is_a_statement(found):
                yield found

    def is_exact(self, found: re.Match[str], group: int) -> bool:
        start, end = found.span(group)
        return self.text[end : end + 1] != "+" and not _IS_INEXACT.search(
            self.text[max(0, start - 20) : start]
        )

    def is_beside_the_results(self, found: re.Match[str]) -> bool:
        """Between the heading and the cards, or just outside them. A footer boasts of the whole shop."""
        first, last = self._cards[0][0], self._cards[-1][1]
        top = self.view.flow.start(self.view.heading) if self.view.heading else first
        return min(top, first) - _BESIDE <= found.start() <= last + _BESIDE

    def lines_of(self, found: re.Match[str]) -> str:
        return self.text[self.text.rfind("\n", 0, found.start()) + 1 : self.text.find("\n", found.end())]

    def _is_a_statement(self, found: re.Match[str]) -> bool:
        element = self.view.flow.element_at(found.start())
        if any(node.tag in _CHOICES for node in zones.ancestors(element, 4)):
            return False
        # Words that merely follow one another in the page's text may stand in different blocks.
        last = self.view.flow.element_at(found.end() - 1)
        if _block_of(element).mem_id != _block_of(last).mem_id:
            return False
        line = self.lines_of(found)
        is_seen = not self.view.zones.of(element) & _UNSEEN
        return is_seen and len(line) < _LONGEST_LINE and not self.view.count_prices(found.span())


def _by_range(page: _Surroundings) -> Total | None:
    """ "Showing 11 to 20 of 67", or 67件中 11-20."""
    for pattern, groups in ((_RANGE, (1, 2, 4)), (_TOTAL_FIRST, (2, 3, 1))):
        for found in page.find(pattern):
            first, last, total = (_number(found[group]) for group in groups)
            is_worded = pattern is _RANGE and bool(_SAYS_OF.search(found[3]))
            # A pager's numbers each have a line of their own, with no word between them.
            has_words = re.search(r"[^\W\d]|/", found[0])
            is_confirmed = last - first + 1 == page.shown and has_words and found[0].count("\n") < 7
            is_of_reviews = _OF_REVIEWS.match(page.text, found.end())
            if 0 < first <= last <= total and (is_worded or is_confirmed) and not is_of_reviews:
                before = 0 if page.shown >= last else first - 1  # "load more" has kept the earlier cards
                return Total(total, is_exact=page.is_exact(found, groups[2]), before=before)
    return None


def _by_part(page: _Surroundings) -> Total | None:
    """ "You have seen 24 of 120 products"."""
    for found in page.find(_SOME_OF):
        if _number(found[1]) <= (total := _number(found[2])) >= page.shown:
            return Total(total, is_exact=page.is_exact(found, 2))
    return None


def _by_count(page: _Surroundings) -> Total | None:
    """ "31 products". Of several, those with a label such as "found" win, and they must agree."""
    plain, labelled = set(), set()
    for found in page.find(_COUNT):
        group, line = found.lastindex or 1, page.lines_of(found)
        element = page.view.flow.element_at(found.start())
        if page.view.zones.of(element) & zones.NAVIGATION or _COUNTS_ANOTHER_THING.search(
            without_searched_words(line, page.url)
        ):
            continue
        if not page.is_beside_the_results(found):
            continue
        total = Total(_number(found[group]), is_exact=page.is_exact(found, group))
        # Without a label, a number in a sentence may count anything: "Buy 3 products and save".
        start, end = page.view.flow.span(_block_of(element))  # a bold number has a line of its own
        if _LABEL.search(page.text[start:end] if end - start < _LONGEST_LINE else line):
            labelled.add(total)
        elif len(re.findall(r"[^\W\d]{3,}", line)) <= 2 or re.search(r"[\"“„«']", line):
            plain.add(total)
    totals = labelled or plain
    return totals.pop() if len(totals) == 1 and next(iter(totals)).count >= page.shown else None


def _for_a_script(document: Document, shown: int) -> Total | None:
    """The number that a page hands to the script that is to draw its pager."""
    counts = set()
    for field in document.tree.css('input[type="hidden"]:is([id*="total" i], [name*="total" i])')[
        :_MOST_FIELDS
    ]:
        name = zones.as_words(field.attrs.get("id") or field.attrs.get("name") or "")
        if _TOTAL_FIELD.fullmatch(name) and re.fullmatch(
            "[0-9]{1,7}", value := field.attrs.get("value") or ""
        ):
            counts.add(int(value))
    # It may count the basket, or the whole shop, so a crawl is not held to it.
    return Total(counts.pop(), is_exact=False) if len(counts) == 1 and min(counts) > shown else None


def _block_of(element: LexborNode) -> LexborNode:
    return next((node for node in zones.ancestors(element, 5) if node.tag not in _INLINE), element)


def _number(written: str) -> int:
    return int(re.sub(r"\D", "", written))
