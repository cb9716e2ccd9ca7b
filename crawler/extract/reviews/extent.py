"""Where a review ends, when the element that was found for it may be too small or too large.

A lone review has no neighbour to show that, and a class such as `review-row` may be on the text alone.
"""

from collections.abc import Callable

from selectolax.lexbor import LexborNode

from crawler.extract.decoding.limits import MAX_DEPTH
from crawler.extract.document import Document
from crawler.extract.reviews import roles
from crawler.extract.reviews.candidates import cues_within, repeated_groups
from crawler.extract.reviews.columns import take_headings_as_authors
from crawler.extract.reviews.cut_texts import is_cut, whole_text_link
from crawler.extract.reviews.evidence import Evidence, Setting, is_review, is_small
from crawler.extract.reviews.fields import read_block
from crawler.extract.reviews.lines import HEADING_TAGS, LONGEST_FACT, Line
from crawler.extract.reviews.words import mentions_reviews
from crawler.extract.values.text import text_of
from crawler.extract.visible.zones import ancestors
from crawler.items import Comment

_SETTING = Setting(Evidence.REPEATED, in_section=True, alone=False)
_LINES_APART = 5  # a text, a title and a few details may stand before a byline

Found = tuple[LexborNode, Comment]


def widest(
    found: Found,
    around: list[LexborNode],
    lines_of: Callable[[LexborNode], list[Line]],
    document: Document,
    language: str | None,
) -> Found:
    """Of a block and these elements around it, the smallest with the most fields."""
    for element in around:
        if not is_small(element):
            break
        lines, narrower = _without_section_heading(lines_of(element)), found[1]
        comment = read_block(element.attributes, lines, narrower.product_url, language)
        take_headings_as_authors([(comment, lines)])
        if not any(line.text == comment.title and _may_be_a_title(line) for line in lines):
            comment.title = narrower.title  # any other line that has come in is the section's
        if _gains((element, comment), found, document) and is_review(comment, lines, _SETTING):
            found = element, comment
    return found


def narrowest(found: Found, lines_of: Callable[[LexborNode], list[Line]], language: str | None) -> Found:
    """The innermost review with the same text or a likelier, as a part of the layout may pass for one."""
    block, comment = found
    texts = [line.text for line in lines_of(block)]
    for group in reversed(repeated_groups(cues_within(block), block)):
        for element in group:
            lines = lines_of(element)
            inner = read_block(element.attributes, lines, comment.product_url, language)
            take_headings_as_authors([(inner, lines)])
            if not (inner.author and inner.body and is_review(inner, lines, _SETTING)):
                continue
            if inner.body == comment.body or (
                inner.published and _is_far_above(comment.body, lines[0].text, texts)
            ):
                return element, inner
    return found


def _is_far_above(body: str | None, first: str, texts: list[str]) -> bool:
    """Whether what passed for the text stands well before the review's first line, as a description does."""
    opening = (body or "").partition("\n")[0]
    place = next((place for place, text in enumerate(texts) if text.startswith(opening)), len(texts))
    return first in texts[place + _LINES_APART :]


def parents(element: LexborNode, limit: int = MAX_DEPTH) -> list[LexborNode]:
    return list(ancestors(element, limit + 1))[1:]


def _gains(wider: Found, narrower: Found, document: Document) -> bool:
    """Whether the wider reading adds a field, or the link to the whole text, and contradicts nothing."""
    (outer, new), (inner, old) = wider, narrower
    # With no author found, the name may have been taken for the text.
    fields = ("author", "rating", "published", "title", "reply", *(("body",) if old.author else ()))
    pairs = [(getattr(old, name), getattr(new, name)) for name in fields]
    if any(before and before != after for before, after in pairs):
        return False
    if is_cut(new.body or ""):
        pairs.append((whole_text_link([inner], document), whole_text_link([outer], document)))
    return any(after and not before for before, after in pairs)


def _without_section_heading(lines: list[Line]) -> list[Line]:
    def heads_it(line: Line) -> bool:
        heading = next((each for each in _with_parent(line) if each.tag in HEADING_TAGS), None)
        text = text_of(heading) if heading else line.text if line is lines[0] else ""
        return len(text) < LONGEST_FACT and mentions_reviews(text)

    return [line for line in lines if not heads_it(line)]


def _may_be_a_title(line: Line) -> bool:
    return line.role is roles.HEADING or any(each.tag == "dt" for each in _with_parent(line))


def _with_parent(line: Line) -> list[LexborNode]:
    return [each for each in (line.element, line.element.parent) if each]
