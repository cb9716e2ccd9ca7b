"""Telling a product's reviews from what looks like them: questions, testimonials, other products' reviews."""

import re
from functools import lru_cache
from urllib.parse import unquote, urljoin, urlsplit

from selectolax.lexbor import LexborNode

from crawler.extract.reviews import words
from crawler.extract.reviews.roles import names_of, words_of

_OTHER_NAME = re.compile(
    r"\b(?:testimonials?|questions?|quest|qn?a|faqs?|related|similar|recommended|recommendations|up ?sells?"
    r"|cross ?sells?|recently|cloned|duplicate"
    r"|(?:shop|store|site|seller|company|other|recent) (?:reviews?|feedback))\b"
)
_HEADINGS = ("h1", "h2", "h3", "h4")
_FURTHEST_HEADING = 6


class Surroundings:
    """What the elements around a block say of it. Blocks share ancestors, so each is looked at once."""

    def __init__(self) -> None:
        self._known: dict[int, bool | None] = {}

    def about_reviews(self, element: LexborNode | None) -> bool | None:
        """True within a section of reviews, False within one on another topic, None where nothing says."""
        path: list[LexborNode] = []
        while (
            element is not None and element.mem_id not in self._known and element.tag not in ("body", "html")
        ):
            path.append(element)
            element = element.parent
        verdict = self._known.get(element.mem_id) if element else None
        for each in reversed(path):
            if verdict is not False and (own := _topic(each)) is not None:
                verdict = own
            self._known[each.mem_id] = verdict
        return verdict


def _topic(element: LexborNode) -> bool | None:
    if element.tag == "footer":
        return False
    attributes = element.attributes
    if not element.is_element_node:
        return None
    if attributes.get("itemprop") in ("isRelatedTo", "isSimilarTo", "seller"):
        return False
    topics = topic_of_names(names_of(attributes)), topic_of_names(attributes.get("id") or "")
    if False in topics:
        return False
    # A heading speaks only for what has no name of its own: reviews may follow a list of questions.
    return True if True in topics else _heading_topic(element)


def _heading_topic(element: LexborNode) -> bool | None:
    """What the nearest heading before an element, among its siblings, is about."""
    sibling = element.prev
    for _ in range(2 * _FURTHEST_HEADING):
        if sibling is None:
            break
        if sibling.tag in _HEADINGS:
            return _topic_of_heading(sibling.text().strip()[:120].lower(), is_main=sibling.tag == "h1")
        sibling = sibling.prev
    return None


def _topic_of_heading(text: str, *, is_main: bool) -> bool | None:
    """The main heading is mostly the product's name, which may hold any word."""
    if not is_main and words.OTHER_TOPIC.search(text):
        return False
    if words.mentions_reviews(text):
        return True
    return False if not is_main and words.QUESTIONS.search(text) else None


@lru_cache(maxsize=4096)
def topic_of_names(names: str) -> bool | None:
    phrases = [
        " ".join(words_of(name)) for name in names.split()[:20] if not name.startswith(("has-", "with-"))
    ]
    for phrase in phrases:
        other = _OTHER_NAME.search(phrase)
        if other and not (other[0].startswith("q") and re.search(r"reviews (?:and )?q|and reviews", phrase)):
            return False
    return True if any(map(words.mentions_reviews, phrases)) else None


def is_another_product(link: str, product_url: str) -> bool:
    """Whether a link has the shape of this product's address, with another name in it."""
    try:
        theirs, ours = _ending(urljoin(product_url, link)), _ending(product_url)
    except ValueError:
        return False
    return len(theirs) == len(ours) > 0 and theirs[:-1] == ours[:-1] and theirs[-1] != ours[-1]


def _ending(url: str) -> list[str]:
    return unquote(urlsplit(url).path).lower().strip("/").split("/")[-2:]
