"""Reads a page of reviews by the templates of its shop, and leaves the rest to the general reader.

The page's HTML is cut wherever a review begins. If templates read every piece and the frame around them is
known, the page is not parsed at all. Otherwise the pieces that templates read are taken out, and the general
reader gets what is left, which always has the first review and the last: so it checks the templates, and
teaches new ones. It gets the whole page if anything does not add up, and for a sample of the others.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from crawler.extract.document import Document
from crawler.extract.limits import exceeded_limit
from crawler.extract.page import Answer, Route
from crawler.extract.reviews import ids
from crawler.extract.reviews.blocks import VisibleReviews
from crawler.extract.reviews.embedded import may_hold_reviews
from crawler.extract.reviews.merge import merge
from crawler.extract.reviews.roles import Attributes
from crawler.extract.templates.frames import Frame, Frames
from crawler.extract.templates.lessons import Lesson, Teach, is_sampled
from crawler.extract.templates.reviews import ReviewTemplates
from crawler.items import Comment

_FEWEST_REVIEWS = 3
_LONGEST_PAGE = 500_000  # a longer one may be past a limit, which its remainder would not show
_MOST_MISFITS = 5  # pages in a row that did not add up
_UP_TO_A_NUMBER = re.compile(r"<\w+[^\d>]{0,80}")
_TAG_BREAK = re.compile(r'.(?=[" ]|$)')

Review = tuple[Comment, Attributes]  # with those of its element that may hold its id


class Parsed(NamedTuple):
    document: Document
    visible: VisibleReviews


class GeneralReader(NamedTuple):
    """Of one page."""

    parse: Callable[[str], Parsed]
    answer: Callable[[Parsed], Answer]  # the document may lack reviews that `visible.lists` has


class Layout(NamedTuple):
    opening: str = ""  # how the HTML of each review begins
    language: str | None = None
    needs_tidying: bool = False  # the HTML is not written as a parser would write it

    def pieces(self, html: str) -> tuple[str, list[str]]:
        """What comes before the first review, and each review up to the next or the page's end."""
        head, *rest = html.split(self.opening) if self.opening else [html]
        return head, [self.opening + piece for piece in rest]


class ReviewLists:
    """One shop's."""

    def __init__(self, teach: Teach) -> None:
        self._teach = teach
        self._layout = Layout()
        self._templates = ReviewTemplates(teach)
        self._frames = Frames(teach)
        self._misfits = 0
        self._uses = 0  # pages

    def adopt(self, lesson: Lesson) -> None:
        if lesson[0] == "layout":
            self._layout = Layout(*lesson[1:])
        self._templates.adopt(lesson)
        self._frames.adopt(lesson)

    def read(self, html: str, route: Route, product_url: str, general: GeneralReader) -> Answer:
        if len(html) > _LONGEST_PAGE or self._misfits >= _MOST_MISFITS:
            return general.answer(general.parse(html))
        if self._layout.needs_tidying and not exceeded_limit(html):
            html = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS).html or ""
        head, pieces = self._layout.pieces(html)
        language = self._layout.language
        read, tail = self._templates.read(pieces, product_url, language)
        comments = None if self._frames.is_refuted else _whole_list(read)
        is_all = comments and not (may_hold_reviews(head) or may_hold_reviews(tail))
        frame = Frame(head, tail, route.url, f"{route.source} {language}") if is_all else None
        next_url = frame and self._frames.next_url(frame)
        unparsed = (
            Answer(comments=comments, routes=[Route(route.source, next_url)])
            if comments and next_url
            else None
        )
        self._uses += any(read)
        is_checked = any(read) and is_sampled(self._uses)
        if unparsed and not is_checked:
            return unparsed
        parsed = None if is_checked else self._with_both_ends(head, pieces, read, general)
        parsed = parsed or self._whole(html, general)
        answer = general.answer(parsed)
        has_agreed = answer == Answer(comments=comments or [], routes=answer.routes[:1])
        if unparsed and answer != unparsed:
            self._frames.refute()
        elif frame and has_agreed and answer.routes and parsed.visible.language == language:
            self._frames.learn(frame, answer.routes[0].url)
        return answer

    def _whole(self, html: str, general: GeneralReader) -> Parsed:
        parsed = general.parse(html)
        visible = parsed.visible
        if len(visible.found) >= _FEWEST_REVIEWS and _is_one_list(visible):
            layout = self._layout._replace(opening=_opening(html, visible), language=visible.language)
            if len(pieces := layout.pieces(html)[1]) == len(visible.found):
                self._templates.learn(pieces, visible)
            if not self._templates and (visible.found[0][0].html or "") not in html:
                layout = layout._replace(needs_tidying=True)
            self._layout = layout
            if self._templates:
                self._teach(["layout", *layout])
        return parsed

    def _with_both_ends(
        self, head: str, pieces: list[str], read: list[Review | None], general: GeneralReader
    ) -> Parsed | None:
        if not any(read[1:-1]):
            return None
        read = [None, *read[1:-1], None]
        left = [piece for piece, review in zip(pieces, read, strict=True) if not review]
        parsed = general.parse("".join([head, *left]))
        visible = parsed.visible
        if visible.language != self._layout.language:  # in which the templates have read the dates
            return None
        if len(visible.found) == len(left) and _is_one_list(visible):
            found = ((comment, block.attributes) for block, comment in visible.found)
            reviews = [review or next(found) for review in read]
            if not _has_teaser(reviews[0][0], read) and self._templates.learn(left, visible):
                self._misfits = 0
                visible.lists = [_with_ids(reviews)]
                return parsed
        self._misfits += 1
        return None


def _has_teaser(first: Comment, read: list[Review | None]) -> bool:
    """Beside a first review that is dated, the general reader may take an undated one for a teaser."""
    return bool(first.published) and not all(review[0].published for review in read if review)


def _with_ids(reviews: list[Review]) -> list[Comment]:
    comments = [comment for comment, _ in reviews]
    ids.assign(comments, [attributes for _, attributes in reviews])
    return comments


def _whole_list(read: list[Review | None]) -> list[Comment] | None:
    """None unless templates have read every review, and nothing else on the page can change them."""
    reviews = [review for review in read if review]
    if len(reviews) < max(len(read), _FEWEST_REVIEWS) or _has_teaser(reviews[0][0], read):
        return None
    # A title that all of them share may be the product's name, which only the page's heading tells.
    is_shared = reviews[0][0].title and len({comment.title for comment, _ in reviews}) == 1
    return None if is_shared else merge([_with_ids(reviews)])


def _is_one_list(visible: VisibleReviews) -> bool:
    return len(visible.lists) == 1 and len(visible.named_lines) == len(visible.found) and not visible.others


def _opening(html: str, visible: VisibleReviews) -> str:
    """The longest start of the first review's tag that the page has once for each review."""
    tag = _UP_TO_A_NUMBER.match(visible.found[0][0].html or "")
    starts = [tag.string[: found.end()] for found in _TAG_BREAK.finditer(tag[0])] if tag else []
    return next((start for start in reversed(starts) if html.count(start) == len(visible.found)), "")
