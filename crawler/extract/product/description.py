"""The product's description, as the visible page gives it."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from crawler.extract.product.area import Area
from crawler.extract.product.fields import long_text
from crawler.extract.visible import zones
from crawler.extract.words import any_word, word_list

_DESCRIPTIONS = ":is(div, section, p, span, td, article):is([itemprop=description], .desc, {})".format(
    ", ".join(f'[id*="{stem}"], [class*="{stem}"]' for stem in word_list("product_names.description"))
)
_TITLE = re.compile(rf"\n{any_word('labels.description')}:?\n")
_OWN_TITLE = re.compile(rf"(?is)<(h\d)[^<>]{{0,200}}>\s*{any_word('labels.description')}:?\s*</\1>")
_OF_SOMETHING_ELSE = re.compile(any_word("product_names.other_description"))
_SHOP_S_WORDS = re.compile(any_word("labels.shop_notice"))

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
    flow = area.view.flow
    spans = [
        (flow.span(element), element)
        for element in area.in_page(_DESCRIPTIONS, unless=zones.OVERLAY)
        if _may_describe(area, element)
    ]
    below = [each for each in spans if each[0][0] > area.top or not area.view.heading]
    if spans := below or [each for each in spans if area.top - _ABOVE < each[0][1] <= area.top]:
        # The longest, and of its wrappers the innermost, which leaves out the "Description" heading.
        longest = max(end - start for (start, end), _ in spans)
        yield _texts(
            area, [each for (start, end), each in spans if end - start >= longest - _LONGEST_TITLE][-1]
        )
    for title in area.matches(_TITLE, _TITLE_REACH):
        if title.end() < len(flow.text) and len(flow.lines[flow.line_at(title.end())]) > _SHORTEST:
            boxes = zones.ancestors(flow.element_at(title.end()), 4)
            if after := [box for box in boxes if flow.start(box) >= title.end()]:
                yield _texts(area, after[-1])
                return


def first_paragraph(area: Area) -> Iterator[tuple[str | None, str]]:
    """The first prose after the heading, or else the last before it in the same block."""
    flow = area.view.flow
    paragraphs = [
        (flow.start(each) - area.top, each)
        for each in area.in_summary("p", unless=zones.OVERLAY | zones.HIDDEN | zones.SIDE)
        if abs(flow.start(each) - area.top) < _PARAGRAPH_REACH
        and len(flow.text_in(each)) > _SHORTEST_PARAGRAPH
        and not area.view.count_prices(flow.span(each))
        and _may_describe(area, each)
        and not is_shop_notice(flow.text_in(each))
    ]
    below = [each for distance, each in paragraphs if distance > 0]
    above = [each for _, each in paragraphs[::-1] if _shares_a_block_with_the_heading(area, each)]
    for paragraph in (below or above)[:1]:
        yield _texts(area, paragraph)


def is_shop_notice(text: str, *, is_named: bool = False) -> bool:
    """A few lines on delivery, returns or where to get help. A named description may touch on one."""
    return len(text) < _LONGEST_NOTICE and len(_SHOP_S_WORDS.findall(text.lower())) > is_named


def _may_describe(area: Area, element: LexborNode) -> bool:
    start, end = area.view.flow.span(element)
    if end - start <= max(_SHORTEST, _TEXT_FOR_EACH_LINK * len(element.css("a"))):
        return False
    own = (box for box in zones.ancestors(element, 2) if box.mem_id not in area.around_heading)
    return not any(_OF_SOMETHING_ELSE.search(zones.names(box)) for box in own)


def _shares_a_block_with_the_heading(area: Area, element: LexborNode) -> bool:
    return any(box.mem_id in area.around_heading and box.tag != "main" for box in zones.ancestors(element, 3))


def _texts(area: Area, element: LexborNode) -> tuple[str | None, str]:
    return long_text(_OWN_TITLE.sub("", element.html or "", count=1)), area.view.flow.text_in(element)
