"""Ordinary links to more reviews: "see all reviews", a pager under the reviews, "load more"."""

import re
from urllib.parse import unquote, urlsplit

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.page import Route
from crawler.extract.paging import next_url
from crawler.extract.reviews import words
from crawler.extract.reviews.belonging import Surroundings, is_another_product
from crawler.extract.sources.clues import in_language
from crawler.extract.text import text_of
from crawler.urls import without_tracking

MAX_LINKS = 3000

_URL_ATTRIBUTES = (
    "data-next-url",
    "data-next",
    "data-load-more-url",
    "data-reviews-url",
    "data-url",
    "data-href",
    "hx-get",
)
_LOADERS = ", ".join(f"[{name}]" for name in _URL_ATTRIBUTES)
_NOT_FOR_READING = re.compile(
    r"(?<![a-z])(?:write|writing|add|new|create|submit|post|leave|edit|form|log-?in|sign-?in|account|report|abuse"
    r"|vote|helpful|guidelines?|polic(?:y|ies)|terms|feed|rss|schreiben|verfassen|abgeben|anmelden|melden|richtlinien"
    r"|[ée]crire|r[ée]diger|donne[rz]|laisse[rz]|d[ée]poser|escrib\w+|dej\w+|scrivi|lascia|escrev\w+|schrijf|dodaj|napisz"
    r"|replytocom|share|sharer)(?![a-z])|(?:write|add|new|create|submit)_?review|\.(?:jpe?g|png|webp|pdf)\b",
    re.IGNORECASE,
)
_ALL = re.compile(
    r"\b(?:all[ea]?|tou(?:s|tes)|tod[ao]s|tutt[ei]|wszystkie|все|všechny)\b|すべて|全部", re.IGNORECASE
)
_MORE = re.compile(
    r"\b(?:more|older|next|mehr|weitere|plus|m[áa]i?s|altr[ei]|più|meer|więcej|fler|ещ[её])\b|もっと|更多",
    re.IGNORECASE,
)
_FILTERED = re.compile(r"(?i)[?&][\w\[\]]*(?:filter|stars?|rating|score|sterne)[\w\[\]]*=(?!all)")
_PAGED = re.compile(r"(?i)(?:pag[ei]\w*|seite|\bp|offset|start|cursor)[=/_-]\w")
_TOKEN = re.compile(r"[^/?&=;,.]+")
_SECTIONS = '[id*="review" i], [class*="review" i], [id*="comment" i], h2, h3'


def html_routes(document: Document) -> list[Route]:
    """A page of all the reviews is preferred to the product page's own pager, which repeats the product."""
    surroundings = Surroundings()
    routes = [Route("html", url) for url in (_all_reviews(document, surroundings), _pager(document)) if url]
    for element in document.tree.css(_LOADERS)[:200]:
        if (url := loader_url(document, element)) and _loads_reviews(element, url, document, surroundings):
            routes.append(Route(in_language("html", document), url))
            break
    return list({route.url: route for route in routes}.values())


def loader_url(document: Document, element: LexborNode) -> str | None:
    """The address from which a script would load more."""
    attributes = element.attributes
    link = next(
        (value for name in _URL_ATTRIBUTES if re.search("[/?]", value := attributes.get(name) or "")), None
    )
    return _usable(document, link)


def load_more(document: Document, within: LexborNode) -> str | None:
    for element in within.css(_LOADERS)[:200]:
        url = loader_url(document, element)
        if url and _PAGED.search(url) and (_says_more(element) or "data-next-url" in element.attributes):
            return url
    return None


def _says_more(element: LexborNode) -> bool:
    text = text_of(element)
    return len(text) < 60 and bool(_MORE.search(f"{text} {element.attributes.get('class')}"))


def _loads_reviews(element: LexborNode, url: str, document: Document, surroundings: Surroundings) -> bool:
    topic = surroundings.about_reviews(element)
    if topic is False or _FILTERED.search(url) or _is_anothers(url, document):
        return False
    if _says_more(element):
        return bool(topic and _PAGED.search(url)) or _names_reviews(url, document)
    is_list = element.tag not in ("a", "button", "span", "form")
    return bool(topic) and is_list and _names_reviews(url, document) and _identifies(url, document) > 0


def _usable(document: Document, link: str | None) -> str | None:
    """The link, if it leads to another page of this site that is there to be read."""
    url = document.absolute(link)
    if not url or _site(url) != _site(document.url) or "{" in url:
        return None
    url = url.partition("#")[0]
    if without_tracking(url).rstrip("/") == without_tracking(document.url).rstrip("/"):
        return None
    return None if _NOT_FOR_READING.search(_beyond(url, document)) else url


def _site(url: str) -> str:
    return url.partition("//")[2].partition("/")[0].partition("?")[0].lower().removeprefix("www.")


def _tokens(url: str) -> list[str]:
    return _TOKEN.findall(unquote(url.partition("//")[2].partition("/")[2].partition("#")[0]))


def _beyond(url: str, document: Document) -> str:
    """The parts of an address that the product's own lacks, as its name may hold any word."""
    own = set(_tokens(document.url))
    extension = url.rpartition(".")[2]
    return " ".join(token for token in _tokens(url) if token not in own) + f" .{extension[:4]}"


def _names_reviews(url: str, document: Document) -> bool:
    return bool(words.REVIEWS.search(_beyond(url, document)))


def _is_anothers(url: str, document: Document) -> bool:
    """`/p/other` and `/p/other/reviews`, seen from `/p/this`."""
    if _identifies(url, document) == 2:
        return False
    address = url.partition("?")[0].rstrip("/")
    parent, _, last = address.rpartition("/")
    if words.REVIEWS.search(last):
        return parent.count("/") > 3 and is_another_product(parent, document.url)
    return is_another_product(address, document.url)


def _identifies(url: str, document: Document) -> int:
    """2 if an address has this product's name or number in it, 1 if it has some other number, or else 0."""
    own = without_tracking(document.url)
    path = [token for token in _tokens(own.partition("?")[0]) if token not in ("html", "htm", "php", "aspx")]
    numbers = set(re.findall(r"\d{3,}", " ".join(_tokens(own))))
    tokens = _tokens(url)
    theirs = " ".join(tokens)
    if "?" in own and path and path[-1] in ("index", "product", "item", "detail"):
        named = [value for value in re.findall(r"id=([^&]+)", own, re.IGNORECASE) if value in tokens]
        return 2 if named else 0
    if (
        path
        and (path[-1] in tokens or (len(path[-1]) > 5 and re.search(rf"{re.escape(path[-1])}[-_]\D", theirs)))
    ) or (numbers and max(sorted(numbers), key=len) in re.findall(r"\d{3,}", theirs)):
        return 2
    return int(bool(re.search(r"\d", theirs)))


def _all_reviews(document: Document, surroundings: Surroundings) -> str | None:
    best: tuple[int, str] | None = None
    for link in document.tree.css("a[href]:not([href^='#'], footer a)")[:MAX_LINKS]:
        text = link.text()
        if not _mentions_reviews(text) or len(text := " ".join(text.split())) > 90:
            continue
        url = _usable(document, link.attributes["href"])
        if not url or (score := _score(link, text, url, document, surroundings)) <= 0:
            continue
        if best is None or score > best[0]:
            best = score, url
    return best[1] if best else None


def _mentions_reviews(text: str) -> bool:
    return len(text) < 600 and bool(words.REVIEWS.search(text) or _ALL.search(text))


def _score(link: LexborNode, text: str, url: str, document: Document, surroundings: Surroundings) -> int:
    topic = surroundings.about_reviews(link)
    said, named = bool(words.REVIEWS.search(text)), _names_reviews(url, document)
    if (
        topic is False
        or not (said or named)
        or _NOT_FOR_READING.search(text)
        or words.OTHER_TOPIC.search(text)
    ):
        return 0
    identity = _identifies(url, document)
    is_all = bool(_ALL.search(text) or _MORE.search(text))
    if not identity or _is_anothers(url, document) or _FILTERED.search(url):
        return 0
    if identity == 1 and not (named and (is_all or topic) and re.search(r"\d|s\b|en\b|[ei]\b", text)):
        return 0
    if not named and not (is_all and (topic or urlsplit(url).path != urlsplit(document.url).path)):
        return 0
    return 4 * identity + 2 * is_all + named


def _pager(document: Document) -> str | None:
    """The next page of the reviews that the product page itself shows."""
    surroundings = Surroundings()
    tried: set[int] = set()
    for element in document.tree.css(f"body :is({_SECTIONS})")[:MAX_LINKS]:
        is_heading = element.tag in ("h2", "h3")
        if is_heading and not words.REVIEWS.search(element.text()[:120]):
            continue
        section = element.parent if is_heading else element
        if section is None or _is_within(section, tried):
            continue
        topic = surroundings.about_reviews(section)
        if topic is False or not (topic or is_heading):
            continue
        tried.add(section.mem_id)
        url = _usable(document, next_url(document, section)) if section.css_first("a[href]") else None
        if (
            url
            and not _is_anothers(url, document)
            and (_identifies(url, document) == 2 or _names_reviews(url, document))
        ):
            return url
        if len(tried) > 30:
            break
    return None


def _is_within(element: LexborNode | None, ancestors: set[int]) -> bool:
    while element is not None and element.mem_id not in ancestors:
        element = element.parent
    return element is not None
