"""The reviews that a page carries as data: in JSON-LD, or in the state of its scripts."""

import re
from collections.abc import Iterator
from typing import Any

from crawler.extract import structured
from crawler.extract.decoding.loose_json import object_at
from crawler.extract.document import Document
from crawler.extract.reviews.belonging import is_another_product, topic_of_names
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.records import details, long_text, read_records
from crawler.extract.structured import Node
from crawler.items import Comment

_DEEPEST_OBJECT = 16
_NAME_REACH = 40  # characters between a variable's name and its value
_MOST_ASSIGNMENTS = 3  # each is parsed, and the reviews are in one of the last before their mention

_NOT_PRODUCTS = (
    "Organization",
    "LocalBusiness",
    "Store",
    "OnlineStore",
    "OnlineBusiness",
    "WebSite",
    "Corporation",
)
_OTHERS = ("isRelatedTo", "isSimilarTo", "isAccessoryOrSparePartFor", "isConsumableFor", "seller", "brand")
_STATE_HINT = re.compile(r'eviews?\w{0,8}"?\s?[:=]\s?[\[{]')
_RATED = re.compile(r'(?:ating|core|tars|rade|alue)"?:\s?"?[1-5]')
_STATE_OPENING = re.compile(r"^\s*(?=[\[{])|=\s*(?=[\[{]\s*[\"{\w])")
_NAMES = ("url", "handle", "slug", "urlKey", "url_key")


def jsonld_reviews(document: Document, product_url: str, language: str | None) -> list[Comment]:
    owned = list(_owned_reviews(document.jsonld))
    owners = {id(owner): owner for owner, _ in owned if owner}
    ours = {
        key for key, owner in owners.items() if _is_this_product(owner, product_url, document, len(owners))
    }
    comments = [
        _read(review, product_url, language) for owner, review in owned if not owner or id(owner) in ours
    ]
    return [
        each
        for each in comments
        if each.body or each.title or (each.rating and each.author and each.published)
    ]


def _owned_reviews(roots: list[Node]) -> Iterator[tuple[Node | None, Node]]:
    """Each review, with the node that it is a review of."""
    seen: set[int] = set()
    pending: list[tuple[Node | None, str, Node]] = [(None, "", root) for root in reversed(roots)]
    while pending:
        owner, key, node = pending.pop()
        if id(node) in seen or key in _OTHERS:
            continue
        seen.add(id(node))
        if key in ("review", "reviews") or structured.is_a(node, "Review", "UserReview"):
            yield (
                (
                    owner
                    if key in ("review", "reviews")
                    else next(iter(structured.children(node, "itemReviewed")), None)
                ),
                node,
            )
            continue
        nesting = [name for name, value in node.items() if type(value) is not str]
        inner = [(node, name, child) for name in nesting for child in structured.children(node, name)]
        pending += reversed(inner)


def _is_this_product(owner: Node, product_url: str, document: Document, owners: int) -> bool:
    if structured.is_a(owner, *_NOT_PRODUCTS):
        return False
    link = structured.markup(owner.get("url")) or ""
    heading = document.tree.css_first("h1") if link or owners > 1 else None
    name = (structured.text(owner.get("name")) or "").casefold()
    if heading and name and name in " ".join(heading.text().split()).casefold():
        return True
    if is_another_product(link, product_url) and is_another_product(link, document.url):
        return False
    return owners == 1 or bool(link) or not name or not heading


def _read(review: Node, product_url: str, language: str | None) -> Comment:
    replies = structured.children(review, "comment")
    return Comment(
        product_url=product_url,
        author=structured.text(review.get("author")),
        rating=structured.rating(review.get("reviewRating") or review.get("ratingValue")),
        title=structured.text(review.get("headline") or review.get("name")),
        body=long_text(
            structured.markup(review.get("reviewBody") or review.get("description") or review.get("text"))
        ),
        published=read_date(
            structured.markup(review.get("datePublished") or review.get("dateCreated")), language
        ),
        reply=long_text(structured.markup(replies[0].get("text"))) if replies else None,
        **details(review, product_url),
    )


def state_reviews(document: Document, product_url: str, language: str | None) -> list[list[Comment]]:
    lists = []
    for _, source, _ in document.scripts_with("eview"):
        hint = _STATE_HINT.search(source)
        if hint and _RATED.search(source, hint.start()):
            for state in _states(source, hint.end()):
                lists += reviews_in(state, product_url, language)
    return lists


def _states(source: str, hint: int) -> Iterator[Any]:
    """The script's JSON, or the last few values that it assigns before the mention of reviews."""
    for opening in list(_STATE_OPENING.finditer(source, 0, hint + _NAME_REACH))[-_MOST_ASSIGNMENTS:]:
        name = re.findall(r"\w+", source[max(0, opening.start() - _NAME_REACH) : opening.start()])[-1:]
        yield {"".join(name): object_at(source, opening.end())}


def reviews_in(
    data: Any, product_url: str, language: str | None, *, named: bool = False
) -> list[list[Comment]]:
    """The lists of reviews under keys such as `reviews`; with `named`, under any key."""
    lists = []
    pending = [(data, named, 0)]
    while pending:
        value, is_named, depth = pending.pop()
        if isinstance(value, list):
            if is_named and (comments := read_records(value, product_url, language)):
                lists.append(comments)
            elif depth < _DEEPEST_OBJECT:
                items = [each for each in value if isinstance(each, dict)]
                ours = [each for each in items if len(items) == 1 or not _is_another(each, product_url)]
                pending += [(each, is_named, depth + 1) for each in ours]
        elif isinstance(value, dict) and depth < _DEEPEST_OBJECT:
            for key, inner in value.items():
                if inner and isinstance(inner, dict | list) and (topic := topic_of_names(key)) is not False:
                    pending.append((inner, is_named or bool(topic), depth + 1))
    return lists


def _is_another(item: dict[str, Any], product_url: str) -> bool:
    """In a list of products, all but the one whose address is this page's."""
    names = [name for key in _NAMES if isinstance(name := item.get(key), str)]
    if names:
        return not any(name.strip("/") in product_url for name in names)
    return "price" in item or "sku" in item
