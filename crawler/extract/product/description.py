"""The product's description, as the visible page gives it."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from crawler.extract.product.area import Area
from crawler.extract.values.long_text import long_text
from crawler.extract.visible import zones
from crawler.extract.visible.flow import Span
from crawler.extract.words import any_word, word_list

_DESCRIPTIONS = ":is(div, section, p, span, td, article):is([itemprop=description], .desc, {})".format(
    ", ".join(f'[id*="{stem}"], [class*="{stem}"]' for stem in word_list("product_names.description"))
)
_TITLE = re.compile(rf"\n{any_word('labels.description')}:?\n(?:{any_word('labels.details')}\n)?")
_OWN_TITLE = re.compile(rf"(?is)<(h\d)[^<>]{{0,200}}>\s*{any_word('labels.description')}:?\s*</\1>")
_OF_SOMETHING_ELSE = re.compile(any_word("product_names.other_description"))
_TEASER = re.compile(any_word("product_names.teaser"))
_LONG_LINE = re.compile(r"\n(.{60,})")
_ASIDE = zones.OVERLAY | zones.HIDDEN | zones.SIDE
_NOTICE_WORDS = re.compile(any_word("labels.shop_notice", "reviews.none"))

# Sizes and distances are in characters of visible text.
_SHORTEST = 35
_SHORTEST_PARAGRAPH = 60  # with no name or title to vouch for it
_TEXT_FOR_EACH_LINK = 60  # with less, it is a menu
_LONGEST_TITLE = 25
_ABOVE = 3_000  # a description in the left column comes before the heading
_TITLE_REACH = 10_000
_PARAGRAPH_REACH = 1_500
_LONGEST_NOTICE = 400


def named_descriptions(area: Area) -> Iterator[tuple[str | None, str]]:
    """What the page names or titles as a description, best first: each one's markup and its text."""
    named = _longest_named(area)
    is_a_teaser = named and _TEASER.search(
        " ".join(map(zones.names, zones.ancestors(named, zones.IN_ITS_WRAPPER)))
    )
    if named and not is_a_teaser:
        yield _texts(area, named)
    if titled := _titled(area):
        yield _texts(area, titled)
    if named and is_a_teaser:
        yield _texts(area, named)


def first_paragraph(area: Area) -> Iterator[tuple[str | None, str]]:
    """The first prose after the heading."""
    flow = area.view.flow
    paragraphs = [
        each for each in area.in_summary("p", unless=_ASIDE) if _is_prose(area, each, flow.span(each))
    ]
    for paragraph in [each for each in paragraphs if flow.start(each) > area.top][:1]:
        yield _texts(area, paragraph)
    # Older shop programs print the text with no element of its own.
    for found in area.matches(_LONG_LINE, _PARAGRAPH_REACH, unless=_ASIDE):
        start, end = found.span(1)
        element = flow.element_at(start)
        has_more = flow.span(element) != (start, end + 1) or element.css_first("img")
        if (
            start > area.top
            and element.tag in ("div", "td")
            and has_more
            and _is_prose(area, element, (start, end))
        ):
            yield long_text(flow.text[start:end]), flow.text[start:end]
            return


def _longest_named(area: Area) -> LexborNode | None:
    flow = area.view.flow
    elements = area.in_page(_DESCRIPTIONS, unless=zones.OVERLAY)
    spans = [(flow.span(each), each) for each in elements if _may_describe(area, each)]
    below = [each for each in spans if each[0][0] > area.top or not area.view.heading]
    spans = below or [each for each in spans if area.top - _ABOVE < each[0][1] <= area.top]
    # Of its wrappers the innermost, which leaves out the "Description" heading.
    longest = max((end - start for (start, end), _ in spans), default=0)
    return next((each for (start, end), each in spans[::-1] if end - start >= longest - _LONGEST_TITLE), None)


def _titled(area: Area) -> LexborNode | None:
    flow = area.view.flow
    for title in area.matches(_TITLE, _TITLE_REACH):
        if title.end() < len(flow.text) and len(flow.lines[flow.line_at(title.end())]) > _SHORTEST:
            boxes = zones.ancestors(flow.element_at(title.end()), zones.IN_ITS_BLOCK)
            if after := [box for box in boxes if flow.start(box) >= title.end()]:
                return after[-1]
    return None


def _is_prose(area: Area, element: LexborNode, span: Span) -> bool:
    start, end = span
    return (
        abs(start - area.top) < _PARAGRAPH_REACH
        and end - start > _SHORTEST_PARAGRAPH
        and not area.view.count_prices(span)
        and _may_describe(area, element)
        and not is_shop_notice(area.view.flow.text[start:end])
    )


def is_shop_notice(text: str, *, is_named: bool = False) -> bool:
    """A few lines on delivery, returns or where to get help. A named description may touch on one."""
    return len(text) < _LONGEST_NOTICE and len(_NOTICE_WORDS.findall(text.lower())) > is_named


def _may_describe(area: Area, element: LexborNode) -> bool:
    start, end = area.view.flow.span(element)
    if end - start <= max(_SHORTEST, _TEXT_FOR_EACH_LINK * len(element.css("a"))):
        return False
    own = (
        box for box in zones.ancestors(element, zones.IN_ITS_WRAPPER) if box.mem_id not in area.around_heading
    )
    return not any(_OF_SOMETHING_ELSE.search(zones.names(box)) for box in own)


def _texts(area: Area, element: LexborNode) -> tuple[str | None, str]:
    return without_its_title(element), area.view.flow.text_in(element)


def without_its_title(element: LexborNode) -> str | None:
    return long_text(_OWN_TITLE.sub("", element.html or "", count=1))
