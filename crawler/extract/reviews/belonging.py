"""Telling a product's reviews from what looks like them: questions, testimonials, other products' reviews."""

import re
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote, urljoin, urlsplit

from selectolax.lexbor import LexborNode

from crawler.extract.reviews import words
from crawler.extract.reviews.roles import MOST_CLASSES, names_of, words_of
from crawler.extract.visible.zones import previous_element
from crawler.extract.words import any_word

_OTHER_NAME = re.compile(rf"\b{any_word('review_names.other')}\b")
_PLUGIN = re.compile(any_word("review_names.plugin"))
_HEADINGS = ("h1", "h2", "h3", "h4")
_PAGE = ("body", "html", "-document")
_FURTHEST_HEADING = 12  # siblings back, counting the white space between elements
_LONGEST_HEADING = 120


class Surroundings:
    """What the elements around a block say of it. Blocks share ancestors, so each is looked at once."""

    def __init__(self) -> None:
        self._verdicts: dict[int, bool | None] = {}
        self._headings: dict[int, bool | None] = {}

    def about_reviews(self, element: LexborNode | None) -> bool | None:
        """True within a section of reviews, False within one on another topic, None where nothing says."""
        path: list[LexborNode] = []
        while element is not None and element.mem_id not in self._verdicts and element.tag not in _PAGE:
            path.append(element)
            element = element.parent
        verdict = self._verdicts.get(element.mem_id) if element else None
        for each in reversed(path):
            if verdict is not False and (own := self._topic(each)) is not None:
                verdict = own or bool(verdict and _PLUGIN.search(names_of(each.attributes)))
            self._verdicts[each.mem_id] = verdict
        return verdict

    def _topic(self, element: LexborNode) -> bool | None:
        attributes = element.attributes
        if element.tag == "footer" or attributes.get("itemprop") in ("isRelatedTo", "isSimilarTo", "seller"):
            return False
        names = names_of(attributes)
        if (name := attributes.get("id")) and not name[-1].isdigit():
            names = f"{names} {name}"
        named, headed = topic_of_names(names), self._heading_topic(element)
        if named is False or headed is None:
            return named
        return headed or bool(named and _begins_a_section(element))

    def _heading_topic(self, element: LexborNode) -> bool | None:
        """What the nearest heading before an element, among its siblings, is about."""
        topic, sibling = None, element.prev
        for _ in range(_FURTHEST_HEADING):
            if sibling is None:
                break
            if heading := _heading_in(sibling):
                topic = topic_of_heading(heading.text(), is_main=heading.tag == "h1")
                break
            if sibling.mem_id in self._headings:
                topic = self._headings[sibling.mem_id]
                break
            sibling = sibling.prev
        self._headings[element.mem_id] = topic
        return topic


def _heading_in(element: LexborNode) -> LexborNode | None:
    """The element if it is a heading, or the heading that is its only child."""
    tag = element.tag
    if tag in ("div", "header"):
        children = list(islice(element.iter(), 2))
        return children[0] if len(children) == 1 and children[0].tag in _HEADINGS else None
    return element if tag in _HEADINGS else None


def _begins_a_section(element: LexborNode) -> bool:
    """Reviews may follow related products with no heading of their own, but not straight after theirs."""
    before = previous_element(element)
    if before is None or _heading_in(before):
        return False
    return "class" not in element.attributes or names_of(before.attributes) != names_of(element.attributes)


def topic_of_heading(text: str, *, is_main: bool) -> bool | None:
    """The main heading is mostly the product's name, which may hold any word."""
    text = text.strip()[:_LONGEST_HEADING].lower()
    if not is_main and words.OTHER_TOPIC.search(text):
        return False
    if words.mentions_reviews(text):
        return True
    return False if not is_main and words.QUESTIONS.search(text) else None


@lru_cache(maxsize=4096)
def topic_of_names(names: str) -> bool | None:
    topics = [_topic_of_name(name) for name in names.split()[:MOST_CLASSES]]
    return False if False in topics else True if True in topics else None


@lru_cache(maxsize=16_384)
def _topic_of_name(name: str) -> bool | None:
    phrase = " ".join(words_of(name))
    if phrase.startswith(("is ", "has ", "with ", "tag ", "category ")):
        return None
    other = _OTHER_NAME.search(phrase)
    if other and not (other[0].startswith("q") and re.search(r"reviews (?:and )?q|and reviews", phrase)):
        return False
    return words.mentions_reviews(phrase) or None


@lru_cache(maxsize=256)
def is_another_product(link: str, product_url: str) -> bool:
    """Whether a link has the shape of this product's address, with another name in it."""
    try:
        theirs, ours = _ending(urljoin(product_url, link)), _ending(product_url)
    except ValueError:
        return False
    return len(theirs) == len(ours) > 0 and theirs[:-1] == ours[:-1] and theirs[-1] != ours[-1]


def _ending(url: str) -> list[str]:
    return unquote(urlsplit(url).path).lower().strip("/").split("/")[-2:]
