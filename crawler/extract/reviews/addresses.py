"""What a link's address says, seen from the product page that holds it."""

import re
from enum import IntEnum
from urllib.parse import unquote

from crawler.extract.addresses import url_parts
from crawler.extract.document import Document
from crawler.extract.reviews.belonging import is_another_product
from crawler.extract.reviews.words import mentions_reviews
from crawler.extract.words import any_word
from crawler.urls import without_tracking

_ACTS = any_word("review_links.acts")
_ON_A_REVIEW = r"(?:write|add|new|create|submit|save|report|vote)_?(?:review|comment)"
_WRITES = any_word("review_links.not_for_reading")
_CHANGES_STATE = re.compile(rf"(?i)(?<![a-z]){_ACTS}(?![a-z])|{_ON_A_REVIEW}")
NOT_FOR_READING = re.compile(rf"{_CHANGES_STATE.pattern}|(?<![a-z]){_WRITES}(?![a-z])")
# These two take lower-case text.
ALL = re.compile(any_word("review_links.all"))
MORE = re.compile(any_word("review_links.more"))
_ONE_REVIEW = re.compile(r"(?i)[?&](?:review|comment)s?_?id=\d")
_NUMBERED_REVIEW = re.compile(r"(?i)(?:review|comment)s?(?:[/_-]|_?id=|[\w/]{0,20}/id/)\d")
_ONLY_SHOWS = re.compile(
    r"(?:review|comment|product|detail)s?(?:id)?|info|view|show|read|id|index|main|page|php|html?"
)
_ID_NAMES = ("product_id", "products_id", "productId", "id_product", "product")
_ID_FIELDS = f"input:is({', '.join(f'[name={name}]' for name in _ID_NAMES)})"
_PRODUCT_ID = re.compile(r"(?i)(?:[?&/](?:products?_?id|id_product)[=/]|/product/\w{1,12}/id/)(\d+)")
_ANY_ID = re.compile(r"(?i)[?&](?:\w*id|sku|product|item)=([^&]+)")
_FILTER = re.compile(r"(?i)filter|star(?!t)|rating|score|sterne")
# A sort order, a page's number or its size.
_ARRANGEMENT = re.compile(r"(?i)(?<=[?&])(?:[^=&]*(?:sort|order)[^=&]*=[^&]*|[^=&]*page[^=&]*=\d+)")
_NO_FILTER = ("", "0", "all")
_TOKEN = re.compile(r"[^/?&=;,.]+")
_EXTENSIONS = ("html", "htm", "php", "aspx")
_LONGEST_URL = 2000
_MOST_TOKENS = 8  # a longer address is likely to hold some number by chance
_LONGEST_SUFFIX = 21  # as in blue-shirt_customer-reviews.html
_WORDS_OF_A_NAME = 4


class Subject(IntEnum):
    """Which product an address is about."""

    ANOTHER = -1
    NONE = 0
    SOME = 1  # it has a number, which may be this product's id
    THIS = 2


def usable(document: Document, link: str | None) -> str | None:
    """The link's URL, if it leads to another page of this site that is there to be read."""
    url = (document.absolute(link) or "").partition("#")[0]
    if not url or len(url) > _LONGEST_URL or _site(url) != _site(document.url) or "{" in url:
        return None
    if without_tracking(url).rstrip("/") == without_tracking(document.url).rstrip("/"):
        return None
    return None if url_parts.changes_state(url) or NOT_FOR_READING.search(_beyond(url, document)) else url


def own_url(document: Document, link: str | None) -> str | None:
    """As `usable`, if it is also about this product and leaves no reviews out."""
    url = usable(document, link)
    if not url or is_filtered(url):
        return None
    about = subject(url, document)
    return url if about is Subject.THIS or (about is Subject.SOME and names_reviews(url, document)) else None


def changes_state(url: str, document: Document) -> bool:
    """Whether fetching it may vote, report, or fill a basket. Some shops do that on a plain GET."""
    return url_parts.changes_state(url) or bool(_CHANGES_STATE.search(_beyond(url, document)))


def is_one_review(url: str, document: Document) -> bool:
    """By a parameter, or by a number after the product's own path, as in /kettle/reviews/7."""
    own = document.url.partition("?")[0].rstrip("/")
    return bool(_ONE_REVIEW.search(url) or re.fullmatch(r"/reviews?/\d+/?", url.removeprefix(own)))


def shows_one_review(url: str, document: Document) -> bool:
    """Whether it names a review by its number, and has no word that could make it a vote."""
    said = re.findall(r"[^\W\d_]+", _beyond(url, document).lower())
    return bool(_NUMBERED_REVIEW.search(url)) and all(map(_ONLY_SHOWS.fullmatch, said))


def names_reviews(url: str, document: Document) -> bool:
    return mentions_reviews(_beyond(url, document))


def is_filtered(url: str) -> bool:
    """Only the five-star reviews, say."""
    return any(
        _FILTER.search(name) and value not in _NO_FILTER
        for name, value in url_parts.parameters(_ARRANGEMENT.sub("", url)).items()
    )


def subject(url: str, document: Document) -> Subject:
    own = without_tracking(document.url)
    tokens = _tokens(_ARRANGEMENT.sub("", url))
    named, own_id = _PRODUCT_ID.search(url), _own_id(document)
    if named and own_id:
        return Subject.THIS if named[1] == own_id else Subject.ANOTHER
    if ids := _ANY_ID.findall(own):
        if any(each in tokens for each in ids):
            return Subject.THIS
        if url.partition("?")[0] == own.partition("?")[0]:
            return Subject.ANOTHER
    if _has_name_or_number(tokens, own):
        return Subject.THIS
    if _is_beside(url, own):
        return Subject.ANOTHER
    is_numbered = re.search(r"\d", re.sub(r"(?i)\b(?:page|p) \d+", "", " ".join(tokens)))
    return Subject.SOME if named or (is_numbered and len(tokens) <= _MOST_TOKENS) else Subject.NONE


def _own_id(document: Document) -> str | None:
    """From the address, or else from the form that buys it, unless other products have forms too."""
    if found := _PRODUCT_ID.search(document.url):
        return found[1]
    values = {field.attrs.get("value") or "" for field in document.select(_ID_FIELDS)}
    return value if len(values) == 1 and (value := values.pop()).isdecimal() else None


def _is_beside(url: str, own: str) -> bool:
    """Whether it is another product's address, perhaps with `/reviews` after it."""
    address = url.partition("?")[0].rstrip("/")
    parent, _, last = address.rpartition("/")
    if mentions_reviews(last):
        return len(url_parts.segments(parent)) > 1 and is_another_product(parent, own)
    return not last.startswith("index.") and is_another_product(address, own)


def _has_name_or_number(tokens: list[str], own: str) -> bool:
    path = [token for token in _tokens(own.partition("?")[0]) if token not in _EXTENSIONS]
    if not path or (path[-1] == "index" and "?" in own):
        return False
    # Some shops add a word to the product's name: blue-shirt_reviews.html.
    endings = [token.removeprefix(path[-1]) for token in tokens if token.startswith(path[-1])]
    if any(not ending or (len(ending) <= _LONGEST_SUFFIX and mentions_reviews(ending)) for ending in endings):
        return True
    number = max(re.findall(r"\d{4,}", " ".join(path)), key=len, default=None)
    return number in re.findall(r"\d{4,}", " ".join(tokens))


def _site(url: str) -> str:
    return url.partition("//")[2].partition("/")[0].partition("?")[0].lower().removeprefix("www.")


def _tokens(url: str) -> list[str]:
    return _TOKEN.findall(unquote(url.partition("//")[2].partition("/")[2].partition("#")[0]))


def _beyond(url: str, document: Document) -> str:
    """The parts of an address that the product's own lacks. A long name or a sort order may hold any word."""
    own = set(_tokens(document.url))
    return " ".join(
        token if len(token.split("-")) < _WORDS_OF_A_NAME else token.rpartition("-")[2]
        for token in _tokens(_ARRANGEMENT.sub("", url))
        if token not in own
    )
