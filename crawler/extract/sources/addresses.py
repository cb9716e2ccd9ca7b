"""What a link's address says, seen from the product page that holds it."""

import re
from enum import IntEnum
from urllib.parse import unquote

from crawler.extract.document import Document
from crawler.extract.reviews.belonging import is_another_product
from crawler.extract.reviews.words import mentions_reviews
from crawler.urls import without_tracking

NOT_FOR_READING = re.compile(
    r"(?i)(?<![a-z])(?:write|writing|add|new|create|submit|post|leave|edit|form|log-?in|sign-?in|account"
    r"|report|abuse|vote|helpful|guidelines?|polic(?:y|ies)|terms|feed|rss|schreiben|verfassen|abgeben"
    r"|anmelden|melden|richtlinien|[ée]crire|r[ée]diger|donne[rz]|laisse[rz]|d[ée]poser|escrib\w+|dej\w+"
    r"|scrivi|lascia|escrev\w+|schrijf|dodaj|napisz|replytocom|share|sharer|jpe?g|png|webp|pdf)(?![a-z])"
    r"|(?:write|add|new|create|submit)_?review"
)
_FILTERED = re.compile(
    r"(?i)[?&][\w\[\]]{0,30}(?:filter|stars?|rating|score|sterne)[\w\[\]]{0,30}=(?!all|&|$)"
)
_TOKEN = re.compile(r"[^/?&=;,.]+")
_EXTENSIONS = ("html", "htm", "php", "aspx")
_LONGEST_URL = 2000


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
    return None if NOT_FOR_READING.search(_beyond(url, document)) else url


def names_reviews(url: str, document: Document) -> bool:
    return mentions_reviews(_beyond(url, document))


def is_filtered(url: str) -> bool:
    """Only the five-star reviews, say."""
    return bool(_FILTERED.search(url))


def subject(url: str, document: Document) -> Subject:
    own, tokens = without_tracking(document.url), _tokens(url)
    if ids := re.findall(r"(?i)[?&](?:\w*id|sku|product|item)=([^&]+)", own):
        if any(each in tokens for each in ids):
            return Subject.THIS
        if url.partition("?")[0] == own.partition("?")[0]:
            return Subject.ANOTHER
    if _has_name_or_number(tokens, own):
        return Subject.THIS
    address = url.partition("?")[0].rstrip("/")
    parent, _, last = address.rpartition("/")
    if not mentions_reviews(last):
        parent = address
    if (parent == address or parent.count("/") > 3) and is_another_product(parent, own):
        return Subject.ANOTHER
    is_numbered = re.search(r"\d", re.sub(r"(?i)\b(?:page|p) \d+", "", " ".join(tokens)))
    return Subject.SOME if is_numbered and len(tokens) <= 8 else Subject.NONE


def _has_name_or_number(tokens: list[str], own: str) -> bool:
    path = [token for token in _tokens(own.partition("?")[0]) if token not in _EXTENSIONS]
    if not path or (path[-1] == "index" and "?" in own):
        return False
    # Some shops add a word to the product's name: blue-shirt_reviews.html.
    endings = [token.removeprefix(path[-1]) for token in tokens if token.startswith(path[-1])]
    if any(not ending or (len(ending) < 22 and mentions_reviews(ending)) for ending in endings):
        return True
    number = max(re.findall(r"\d{4,}", " ".join(path)), key=len, default=None)
    return number in re.findall(r"\d{4,}", " ".join(tokens))


def _site(url: str) -> str:
    return url.partition("//")[2].partition("/")[0].partition("?")[0].lower().removeprefix("www.")


def _tokens(url: str) -> list[str]:
    return _TOKEN.findall(unquote(url.partition("//")[2].partition("/")[2].partition("#")[0]))


def _beyond(url: str, document: Document) -> str:
    """The parts of an address that the product's own lacks, less any long name: a name may hold any word."""
    own = set(_tokens(document.url))
    return " ".join(
        token if token.count("-") < 3 else token.rpartition("-")[2]
        for token in _tokens(url)
        if token not in own
    )
