"""A rating out of 5, from the many ways of drawing or writing one."""

import re
from functools import lru_cache
from itertools import takewhile
from math import fsum

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.text import plain
from crawler.extract.words import any_word

_NUMBER = r"(\d{1,3}(?:[.,]\d{1,4})?)"
_STARS = rf"{any_word('stars.stars')}\b"
PHRASE = re.compile(
    rf"(?<![\d/.,]){_NUMBER}\s?(?:{_STARS} )?(?:/|{any_word('stars.out_of')})"
    rf"\s?(5|10|100)(?:[.,]0)?(?![\d/]|[.,]\d)(?: {_STARS})?"
    rf"|(?<![\d/.,]){_NUMBER}[ -]?(?:{_STARS}|★(?!★)|{any_word('stars.unspaced_after')})"
    rf"|{any_word('stars.unspaced_before')}\s?{_NUMBER}"
    rf"|\b{any_word('stars.label')} ?:? {_NUMBER}$"
    r"|((?:[★⭐]\ufe0f? ?){1,5})(½?)[☆✩ ]{0,9}",
    re.IGNORECASE,
)
_STAR_WORDS = re.compile(rf"{_STARS}|{any_word('stars.filler')}", re.I)
_LABEL = re.compile(r'\b(?:aria-label|title|alt)="([^"]{1,80})"')
_DATA = re.compile(
    rf'\b(?:data-(?:[\w-]{{0,30}}-)?{any_word("star_names.data")}|rating|value)="{_NUMBER}"'
    rf"|--(?:rating|stars?|score|value): ?{_NUMBER}"
)
_NAMED = re.compile(
    rf"{any_word('star_names.rating')}[-_]{{0,2}}(\d[-_.]\d|[1-5][05]?)(?![\w-])"
    r"|(?<![\w-])([1-5])[-_]?stars?\b",
    re.IGNORECASE,
)
_WIDTH = re.compile(rf'(?:(?<![\w-])width|--percent|--fill): ?{_NUMBER}\d*%|title="{_NUMBER}%')
_UNLIT = re.compile(f"{any_word('star_names.unlit')}|☆", re.IGNORECASE)
_UNLIT_GROUP = re.compile(any_word("star_names.unlit_group"))
_LIT = re.compile(any_word("star_names.lit"))
_HALF = re.compile(any_word("star_names.half"), re.IGNORECASE)
_POSITION = re.compile(
    r'\b(?:id|aria-label|title)="[^"]*"|url\(#[^)]*\)|(?<!\d)[0-5](?!\d)|\b(?:first|last)\b|\s'
)


def out_of_five(score: object, best: object = 5) -> float | None:
    """Zero, and anything off the scale, stands for "not rated"."""
    try:
        value, top = (float(str(each).replace(",", ".").rstrip("%")) for each in (score, best))
    except ValueError:
        return None
    return round(value * 5 / top, 2) if 0 < value <= top <= 100 else None


def rating_in(text: str) -> float | None:
    """From words or glyphs: "4 von 5", "4 stars", "★★★★☆"."""
    found = PHRASE.search(text)
    if not found:
        return None
    if found[6]:
        return found[6].count("★") + found[6].count("⭐") + len(found[7]) / 2
    return out_of_five(found[1], found[2]) if found[1] else out_of_five(found[3] or found[4] or found[5])


@lru_cache(maxsize=1024)
def read_widget(markup: str) -> tuple[float | None, bool]:
    """The rating that this HTML shows, and whether that is all it says. A shop has few distinct widgets."""
    text = plain(markup)
    alone = not re.search(r"[^\W\d]|\d\d[./-]\d", _STAR_WORDS.sub("", PHRASE.sub("", text)))
    if "ratingValue" in markup and (marked := _marked(markup)):
        return marked, alone or not re.search(
            r'itemprop="(?:author|name|date|desc|reviewB)|<time|<p\b', markup
        )
    drawn = _labelled(markup) or _written(text) or _in_data(markup) or _named(markup) or _filled_width(markup)
    return drawn or (_lit_icons(markup) if alone else None) or rating_in(text) or out_of_five(text), alone


def _one(values: list[float] | list[float | None]) -> float | None:
    """Five stars that each carry their own number say nothing; one more, around them, does."""
    return values[0] if values and (len(values) != 5 or len(set(values)) == 1) else None


def _labelled(markup: str) -> float | None:
    return _one([rating for label in _LABEL.findall(markup) if (rating := rating_in(label))])


def _written(text: str) -> float | None:
    return rating_in(re.sub("[★⭐]{2,}", "", text)) if re.search(r"\d", text) else None


def _in_data(markup: str) -> float | None:
    return _one([out_of_five(first or second) for first, second in _DATA.findall(markup)])


def _marked(markup: str) -> float | None:
    """Several marked ratings, one for each criterion, give their mean."""
    tree = LexborHTMLParser(markup)
    best = next(iter(_numbers(tree, "bestRating")), "5")
    ratings = [rating for score in _numbers(tree, "ratingValue") if (rating := out_of_five(score, best))]
    return round(fsum(ratings) / len(ratings), 2) if ratings else None


def _numbers(tree: LexborHTMLParser, name: str) -> list[str]:
    elements = tree.css(f"[itemprop~={name}], [property$={name}]")
    found = (re.search(_NUMBER, each.attributes.get("content") or each.text()) for each in elements)
    return [number[0] for number in found if number]


def _named(markup: str) -> float | None:
    """From a class or an image's name: `stars-4`, `rating-45`, `star_4-5.png`."""
    digits = [re.sub(r"\D", "", first or second) for first, second in _NAMED.findall(markup)]
    return _one([out_of_five(f"{each[0]}.{each[1:]}") for each in digits])


def _filled_width(markup: str) -> float | None:
    widths = [float((first or second).replace(",", ".")) for first, second in _WIDTH.findall(markup)]
    if len(widths) == 5:
        return out_of_five(fsum(widths) / 5, 100)
    return out_of_five(min(widths), 100) if widths else None


def _lit_icons(markup: str) -> float | None:
    """In a row of stars, the lit ones are those that look like the first, whatever the theme calls them."""
    tree = LexborHTMLParser(markup)
    for row in tree.css("body, body *")[:40]:
        icons = [_look(icon) for icon in row.iter() if len(icon.text().strip()) <= 2]
        if row.tag != "svg" and 2 <= len(icons) <= 5 and not re.search(r"\d", row.text()):
            lit = len(list(takewhile(icons[0].__eq__, icons)))
            if _UNLIT.search(icons[0].replace("><", " ")) and lit == len(icons):
                return None
            if "★★" not in icons[0] and (len(icons) == 5 or lit == len(icons) or _HALF.search(icons[-1])):
                return lit + (0.5 if lit < len(icons) and _HALF.search(icons[lit]) else 0.0)
    for element in tree.css("body [class]"):
        if _UNLIT_GROUP.search(element.attributes["class"] or ""):
            element.inner_html = ""
            return rating_in(tree.text())
    icons = [each.html or "" for each in tree.css(":is(i, svg, img)")]
    return 1.0 if len(icons) == 1 and _LIT.search(icons[0]) and not tree.text().strip() else None


def _look(icon: LexborNode) -> str:
    return _POSITION.sub("", icon.html or "")
