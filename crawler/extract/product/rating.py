"""The product's own rating and its number of reviews, as the visible page gives them."""

import re
from collections.abc import Iterator
from itertools import chain

from propcache import cached_property
from selectolax.lexbor import LexborNode

from crawler.extract.product.area import Area
from crawler.extract.reviews.icons import FILLED
from crawler.extract.reviews.stars import out_of_five, read_widget
from crawler.extract.reviews.words import mentions_reviews
from crawler.extract.visible import zones
from crawler.extract.words import any_word, word_list

_MULTIPLES = {
    word: multiple
    for name, multiple in (("thousand", 1_000), ("ten_thousand", 10_000), ("million", 1_000_000))
    for word in word_list(f"counts.{name}")
}
_NUMBER = (
    rf"(?:\d{{1,3}}(?:[.,]\d\d?)? ?(?:{'|'.join(_MULTIPLES)})(?![a-zа-я])\.?"
    r"|\d{1,3}(?:[,. ]\d{3}){1,2}(?!\d)|\d{1,9})"
)
_ANY_NUMBER = re.compile(_NUMBER)
_REVIEWS = rf"{any_word('labels.review_count')}(?:\((?:s|en)\))?"
_COUNT_FIRST = re.compile(
    rf"(?=\d)(?<![\w.,/])({_NUMBER})\+?(?:\s?\))?(?: ?|\n(?=[\w()]+\n)){_REVIEWS}(?!\w|\s?\(\d)"
)
_BRACKETED = rf"\(\s?({_NUMBER})\s?\)"
_COUNT = re.compile(rf"{_COUNT_FIRST.pattern}|(?=[^(]{{2,40}}+\(){_REVIEWS}\s?{_BRACKETED}")
_LABELLED_COUNT = re.compile(rf"\n{any_word('labels.number_of_reviews')}[\s:]{{1,3}}({_NUMBER})(?=\n)")
_SCORE_AND_COUNT = re.compile(rf"\n([1-4][.,]\d\d?|5[.,]00?)\s?\(\s?({_NUMBER})\s?\)(?=\n)")
_BARE_COUNT = re.compile(rf"{_BRACKETED}\n")
_SCORE = re.compile(
    rf"(?<![\d.,/])(\d{{1,2}}(?:[.,]\d+)?)\s?(?:{any_word('stars.out_of')}|/)\s?(5|10)(?![\d/]|[.,][1-9])"
)
_BARE_SCORE = re.compile(r"\(?([1-4][.,]\d+|5[.,]0+)\)?")
_NO_WIDTH = re.compile(r"width: ?0(?:\.0+)?(?![\d.])")
_FIVE = re.compile(r"5|10|five", re.IGNORECASE)
_LABELLED_ZERO = re.compile(r'(?:label|title|alt)="\D{0,12}0(?:[.,]0+)? ')
_NO_REVIEWS = re.compile(any_word("reviews.none", "labels.unrated"))
_ID = re.compile(r' id="[^"]*"')  # the number in `rating-30` is the product's
_WIDGETS = ", ".join(word_list("selectors.rating"))
_COUNT_ATTRIBUTES = word_list("product_names.count_attributes")
_NO_RATING = re.compile(any_word("product_names.no_rating"))
_ONE_REVIEW = re.compile(rf"\b{any_word('review_names.one')}(?:s? {any_word('review_names.item')})?$")
_WORD = re.compile(r"[^\W\d]{3}")
_SUMMARY = re.compile(rf"\b{any_word('labels.review_count', 'stars.label')}\b")
_WORDED_LINK = re.compile(r"<a\b[^<>]*>[^<>]*[^\W\d]{3}[^<>]*</a>|(?<=</a>)[\s/|]+")

# Distances are in characters of visible text.
_ABOVE, _BELOW = 100, 600  # the summary of the ratings stands by the heading
_BY_THE_COUNT = 60  # or beside the number of reviews
_COUNT_REACH = 900
_LABEL_REACH = 10_000  # a labelled number may follow the description
_LONGEST_SUMMARY = 120  # an element with more text is a section, or a review
_SHORTEST_REVIEW = 25
_LONGEST_MARKUP = 12_000
_LEVELS = 5  # from a review's stars up to the review
_SHORTEST_ROW = 3  # of icons
_PARTS_OF_A_STAR = 3  # elements: a wrapper, a fill and an outline
_MOST_TITLES = 100


def count_in(text: str) -> int | None:
    """From `1,234`, `(2)`, `1.2k` or `2,3 mil`."""
    if not (found := _ANY_NUMBER.search(text.lower())):
        return None
    digits = re.split(r"[^\d., ]", found[0])[0]
    if word := found[0].removeprefix(digits).rstrip("."):
        return round(float(digits.replace(",", ".")) * _MULTIPLES[word])
    return int(re.sub(r"\D", "", digits))


class Ratings:
    def __init__(self, area: Area) -> None:
        self._area = area
        self._flow = area.view.flow

    @cached_property
    def rating(self) -> float | None:
        if self.count == 0:
            return None
        if self._score_and_count:
            return float(self._score_and_count[1].replace(",", "."))
        for found in self._area.matches(_SCORE, _BELOW, unless=zones.OVERLAY | zones.HIDDEN):
            is_exact = re.search(r"\d[.,]\d|out of", found[0])  # "1/5" may number a picture
            if is_exact and not self._is_in_a_review(self._flow.element_at(found.start())):
                score, best = float(found[1].replace(",", ".")), int(found[2])
                return round(score * 5 / best, 2) if 0 < score <= best else None
        for widget in self._widgets():
            if len(markup := _ID.sub("", widget.html or "")) > _LONGEST_MARKUP:
                continue
            if _LABELLED_ZERO.search(markup) or _NO_REVIEWS.search(self._flow.text_in(widget).lower()):
                return None
            if rating := _drawn(widget, markup):
                return None if rating == 5 and self._may_be_unrated(markup) else rating
        return None

    def _may_be_unrated(self, markup: str) -> bool:
        """An unrated product has five like stars too: under a layer of no width, or just unfilled."""
        return bool(_NO_WIDTH.search(markup)) or not (
            self.count or FILLED.search(markup) or _FIVE.search(markup)
        )

    @cached_property
    def count(self) -> int | None:
        if self._count:
            return self._count[0]
        if self._score_and_count:
            return count_in(self._score_and_count[2])
        for widget in self._widgets():
            if stated := next(filter(None, map(widget.attributes.get, _COUNT_ATTRIBUTES)), None):
                return count_in(stated)
            start, end = self._flow.span(widget)
            text = self._flow.lower
            if found := _BARE_COUNT.search(text, start, end) or _BARE_COUNT.match(text, end):
                return count_in(found[1])
        return None

    def written_reviews(self) -> int | None:
        """The count, if it is of reviews. One of ratings includes those that have no text."""
        if self._count is None:
            return None
        count, start = self._count
        return count if mentions_reviews(self._flow.lower[start : start + _SHORTEST_REVIEW]) else None

    @cached_property
    def _score_and_count(self) -> re.Match[str] | None:
        """`4.5 (415)`"""
        return next(self._area.matches(_SCORE_AND_COUNT, _BELOW, unless=zones.OVERLAY | zones.HIDDEN), None)

    @cached_property
    def _count(self) -> tuple[int | None, int] | None:
        """The number of reviews, and where it stands."""
        area, flow = self._area, self._flow
        name = flow.text_in(area.view.heading).lower() if area.view.heading else ""
        titles = (flow.span(each) for each in area.document.tree.tags("h2")[:_MOST_TITLES])
        # The words are slow to try at every place, and most pages have no number in brackets.
        count = _COUNT if re.search(_BRACKETED, flow.lower) else _COUNT_FIRST
        for found in chain(
            area.matches(count, _COUNT_REACH, unless=zones.OVERLAY),
            filter(None, (count.search(flow.lower, a, min(b, a + _LONGEST_SUMMARY)) for a, b in titles)),
            area.matches(_LABELLED_COUNT, _LABEL_REACH, unless=zones.OVERLAY),
        ):
            # In "Phone 12 reviews" the number is the end of the product's name.
            if not (
                found[1] and name.endswith(f" {found[1]}") and flow.lower.endswith(name, 0, found.end(1))
            ):
                return count_in(found[found.lastindex or 0]), found.start()
        return None

    def _widgets(self) -> Iterator[LexborNode]:
        """The rows of stars that could be the product's, outermost first."""
        area = self._area
        for element in area.in_summary(_WIDGETS, unless=zones.OVERLAY):
            start, end = self._flow.span(element)
            by_count = self._count and abs(start - self._count[1]) < _BY_THE_COUNT
            if not (by_count or -_ABOVE <= start - area.top < _BELOW) or end - start > _LONGEST_SUMMARY:
                continue
            if _NO_RATING.search(zones.names(element)) or element.css_first("input, select"):
                continue
            # One star of a row says nothing that its row did not.
            if not _is_one_of_a_row(element) and not self._is_in_a_review(element):
                yield element

    def _is_in_a_review(self, element: LexborNode) -> bool:
        """By its name, or else by its standing in a list of things that are each rated."""
        for box in zones.ancestors(element, _LEVELS):
            if box.mem_id in self._area.around_heading:
                break
            start, end = self._flow.span(box)
            names = (box.attributes.get(key) or "" for key in ("class", "itemprop"))
            is_named = any(_ONE_REVIEW.search(zones.as_words(each)) for each in " ".join(names).split())
            text = self._flow.lower[start : min(end, start + _LONGEST_SUMMARY)]
            has_own_words = _WORD.search(_SCORE.sub("", text)) and not mentions_reviews(text)
            is_an_entry = box.tag in ("li", "article", "blockquote") and end - start > _SHORTEST_REVIEW
            if has_own_words and (is_named or is_an_entry) and not _SUMMARY.search(text):
                return True
            if end > start and any(twin.css_first(_WIDGETS) for twin in zones.twins(box)):
                return True
        return False


def _is_one_of_a_row(element: LexborNode) -> bool:
    """Whether it is a wordless icon, or in one, that stands among several like it."""
    for box in zones.ancestors(element, zones.IN_ITS_WRAPPER):
        siblings = box.parent.iter() if box.parent else ()
        if sum(each.tag == box.tag and not each.text().strip() for each in siblings) >= _SHORTEST_ROW:
            return (
                not box.text().strip()
                and box.tag not in ("div", "p")
                and len(box.css("*")) <= _PARTS_OF_A_STAR
            )
    return False


def _drawn(widget: LexborNode, markup: str) -> float | None:
    """Without the links that themes put beside the stars: "23 reviews / Write a review"."""
    if average := out_of_five(widget.attributes.get("data-average-rating")):
        return average  # the stars beside it are rounded
    lines = widget.text(separator="\n").split()
    if lines and (score := _BARE_SCORE.fullmatch(lines[0])) and not _SCORE.search(" ".join(lines)):
        return round(float(score[1].replace(",", ".")), 2)
    if sum(map(str.isdigit, lines)) >= 5:  # a chart of the votes for each number of stars
        return None
    return read_widget(_WORDED_LINK.sub("", markup))[0] or read_widget(markup)[0]
