"""The description, pictures and rating, as the visible page gives them."""

import re
from itertools import chain

from selectolax.lexbor import LexborNode

from crawler.extract.product.area import Area
from crawler.extract.product.fields import image_urls, long_text
from crawler.extract.text import share_in
from crawler.extract.visible import zones
from crawler.extract.words import any_word, word_list

_DESCRIPTIONS = ":is(div, section, p, span, td, article):is([itemprop=description], .desc, {})".format(
    ", ".join(f'[id*="{stem}"], [class*="{stem}"]' for stem in word_list("product_names.description"))
)
_DESCRIPTION_TITLE = re.compile(rf"\n{any_word('labels.description')}:?\n")
_GALLERY = re.compile(any_word("product_names.gallery"))
_NOT_A_PHOTO = re.compile(any_word("product_names.not_a_photo"))
_STARS = re.compile(
    rf"(?<![\d.,/])(\d{{1,2}}(?:[.,]\d{{1,2}})?)\s?(?:{any_word('stars.out_of')}|/)"
    r"\s?(5|10)(?![\d/]|[.,][1-9])"
)
_REVIEWS = any_word("labels.review_count")
_COUNT = re.compile(
    rf"(?<![\w.,/])(\d{{1,3}}(?:[,. ]\d{{3}}){{1,2}}|\d{{1,7}})(?: ?|\n(?=\w+\)?\n)){_REVIEWS}\b(?!\s?\(\d)"
    rf"|{_REVIEWS}\s?\(\s?(\d{{1,3}}(?:[,. ]\d{{3}}){{1,2}}|\d{{1,7}})\s?\)"
)
_RATED = '[class*="rating" i], [class*="stars" i], [data-rating], [role="img"][aria-label]'
_OF_THE_SELLER = re.compile(any_word("product_names.seller_rating"))


def shown_description(area: Area) -> str | None:
    flow = area.view.flow
    heading = area.top if area.view.heading else -1
    sized = []
    for element in area.in_page(_DESCRIPTIONS, unless=zones.OVERLAY):
        start, end = flow.span(element)
        if end - start > 35 and start > heading and 60 * len(element.css("a")) < end - start:
            sized.append((start, end, element))
    if sized:
        # The longest, and of its wrappers the innermost, which leaves out the "Description" heading.
        longest = max(end - start for start, end, _ in sized)
        return _markup([element for start, end, element in sized if end - start >= longest - 25][-1])
    for title in area.matches(_DESCRIPTION_TITLE, 10_000):
        if title.end() < len(flow.text) and len(flow.lines[flow.line_at(title.end())]) > 30:
            boxes = zones.ancestors(flow.element_at(title.end()), 4)
            after = [box for box in boxes if flow.start(box) >= title.end()]
            if after:
                return _markup(after[-1])
    return None


def _markup(element: LexborNode) -> str | None:
    markup = element.html or ""
    return long_text(
        re.sub(r"(?is)<(h\d)[^<>]{0,200}>\s*\w*(?:descri|beschr)\w*:?\s*</\1>", "", markup, count=1)
    )


def first_paragraph(area: Area) -> str | None:
    """The first prose after the heading."""
    flow = area.view.flow
    for paragraph in area.in_summary("p", unless=zones.OVERLAY | zones.HIDDEN | zones.SIDE):
        start, end = span = flow.span(paragraph)
        if 0 < start - area.top < 1_500 and end - start > 60 and not area.view.count_prices(span):
            return _markup(paragraph)
    return None


def shown_images(area: Area, name: str) -> list[str]:
    """The pictures in a gallery, and those that are captioned with the product's name."""
    addresses = []
    flow = area.view.flow
    for image in area.document.tree.tags("img")[:500]:
        attributes = image.attributes
        keys = ("data-zoom-image", "data-large_image", "data-old-hires", "data-src", "src")
        address = next(filter(None, map(attributes.get, keys)), "")
        if _NOT_A_PHOTO.search(address.lower()) or abs(flow.start(image) - area.top) > 4_000:
            continue
        in_gallery = any(_GALLERY.search(zones.names(node)) for node in zones.ancestors(image, 4))
        if (in_gallery or share_in(name, attributes.get("alt") or "") >= 0.8) and area.owns(image):
            addresses.append(address)
    return image_urls(area.document, addresses)


def shown_rating(area: Area) -> float | None:
    """A score such as "4.5 out of 5" just under the heading, in text or in the label of a row of stars."""
    flow = area.view.flow
    for element in area.in_summary(_RATED, unless=zones.OVERLAY):
        if not -100 <= flow.start(element) - area.top < 600 or _OF_THE_SELLER.search(zones.names(element)):
            continue
        attributes = element.attributes
        said = [attributes.get("aria-label"), attributes.get("title"), flow.text_in(element, 80)]
        if found := _STARS.search(" | ".join(filter(None, said)).lower()):
            return _out_of_five(found)
    for found in area.matches(_STARS, 500, unless=zones.OVERLAY | zones.HIDDEN):
        if re.search(r"\d[.,]\d|out of", found[0]):
            return _out_of_five(found)
    return None


def _out_of_five(found: re.Match[str]) -> float | None:
    score, best = float(found[1].replace(",", ".")), int(found[2])
    return round(score * 5 / best, 2) if 0 < score <= best else None


def shown_review_count(area: Area) -> int | None:
    flow = area.view.flow
    name = flow.text_in(area.view.heading).lower() if area.view.heading else ""
    titles = (flow.text_in(title, 100).lower() for title in area.document.tree.tags("h2")[:100])
    for found in chain(
        area.matches(_COUNT, 900, unless=zones.OVERLAY), filter(None, map(_COUNT.search, titles))
    ):
        # In "Phone 12 reviews" the number is the end of the product's name.
        if not (found[1] and name.endswith(f" {found[1]}") and found.string.endswith(name, 0, found.end(1))):
            return int(re.sub(r"\D", "", found[1] or found[2]))
    return None
