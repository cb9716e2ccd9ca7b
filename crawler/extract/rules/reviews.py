"""The reviews of a page, under the rules for their block and fields."""

from typing import Any

from lxml.html import HtmlElement

from crawler.extract.document import Document
from crawler.extract.reviews.blocks import VisibleReviews, with_ids
from crawler.extract.reviews.comments import with_embedded
from crawler.extract.reviews.date_order import settle_date_order
from crawler.extract.reviews.fields import read_block
from crawler.extract.reviews.lines import lines_of
from crawler.extract.reviews.records import read_record
from crawler.extract.rules.selectors import Rule, Scope, as_node
from crawler.extract.rules.values import REVIEW_FIELDS
from crawler.items import Comment


def overrides_reviews(rules: dict[str, Rule]) -> bool:
    return any(key == "block" or key in REVIEW_FIELDS for key in rules)


def reviews_and_blocks(
    rules: dict[str, Rule], page: Scope, document: Document, product_url: str, *, expected: bool
) -> tuple[list[Comment], list[tuple[Scope, Comment]]]:
    """The page's reviews before any field's rule, and those of them that have a block to apply one to."""
    if "block" in rules:
        blocks = _blocks(rules["block"].select(page), document, product_url)
        return [comment for _, comment in blocks], blocks
    visible = VisibleReviews(document, product_url, document.language, expected=expected)
    comments = with_embedded(visible, document, product_url, document.language)
    return comments, [(Scope(block), comment) for block, comment in visible.found]


def ruled_comments(
    rules: dict[str, Rule], page: Scope, document: Document, product_url: str, *, expected: bool
) -> list[Comment]:
    comments, blocks = reviews_and_blocks(rules, page, document, product_url, expected=expected)
    for scope, comment in blocks:
        for field in REVIEW_FIELDS.keys() & rules.keys():
            found = rules[field].select(scope)
            setattr(comment, field, REVIEW_FIELDS[field](found, document) if found else None)
        comment.images = comment.images or []
    settle_date_order(comments, document.facts, product_url)
    return [comment for comment in comments if comment.body or comment.title or comment.rating]


def _blocks(found: list[Any], document: Document, product_url: str) -> list[tuple[Scope, Comment]]:
    """Each block, with what the automatic reader makes of it."""
    language = document.language
    if rows := [each for each in found if isinstance(each, dict)]:
        return [(Scope(row), read_record(row, product_url, language)) for row in rows]
    elements = [(each, node) for each in found if isinstance(each, HtmlElement) and (node := as_node(each))]
    comments = with_ids(
        [(node, read_block(node.attributes, lines_of(node), product_url, language)) for _, node in elements]
    )
    return [(Scope(element), comment) for (element, _), comment in zip(elements, comments, strict=True)]
