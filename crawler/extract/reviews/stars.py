"""A rating out of 5, from the many ways of drawing or writing one."""

import re
from functools import lru_cache
from math import fsum

from selectolax.lexbor import LexborHTMLParser

from crawler.extract.reviews.icons import STARS, lit_icons, rating_of_wrapper
from crawler.extract.values.text import plain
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
    rf'(?:data-(?![\w-]{{0,30}}\b(?:max|min|best|worst|total)\b)(?:[\w-]{{0,30}}-)?{any_word("star_names.data")}|(?<![\w-])(?:rating|value))="{_NUMBER}"'
    rf"|--(?:rating|stars?|score|value): ?{_NUMBER}"
)
_SCALE = re.compile(r'[ -](?:max|best|scale)(?:-rating|-score|-stars|-value)?="(10|100)"')
_NAMED = re.compile(
    rf"{any_word('star_names.rating')}[-_]{{0,2}}(\d[-_.]\d|[1-5][05]?)(?![\w-])"
    r"|(?<![\w-])([1-5])[-_]?stars?\b",
    re.IGNORECASE,
)
_WIDTH = re.compile(rf'(?:(?<![\w-])width|--percent|--fill): ?{_NUMBER}\d*%|title="{_NUMBER}%')
# Some icon fonts draw a star for its name.
_LIGATURE = re.compile(r">\s*(star(?:_[a-z]+)?|grade)\s*<(?=/(?:i|span|mat-icon)>)")
_CHECKED = re.compile(r'<input\b(?=[^>]*\schecked\b)[^>]*\svalue="(\d)')
_UNLIT_GROUP = re.compile(any_word("star_names.unlit_group"))
_MOST_ON_ANY_SCALE = 100


def out_of_five(score: object, best: object = 5) -> float | None:
    """Zero, and anything off the scale, stands for "not rated"."""
    try:
        value, top = (float(str(each).replace(",", ".").rstrip("%")) for each in (score, best))
    except ValueError:
        return None
    return round(value * 5 / top, 2) if 0 < value <= top <= _MOST_ON_ANY_SCALE else None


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
    markup = _LIGATURE.sub(r'><b class="\1"></b><', markup)
    text = plain(markup)
    alone = not re.search(r"[^\W\d]|\d\d[./-]\d", _STAR_WORDS.sub("", PHRASE.sub("", text)))
    if "ratingValue" in markup and (marked := _marked(markup)):
        return marked, alone or not re.search(
            r'itemprop="(?:author|name|date|desc|reviewB)|<time|<p\b', markup
        )
    drawn = _labelled(markup) or _written(text) or _in_data(markup) or _named(markup) or _filled_width(markup)
    drawn = drawn or _checked(markup) or rating_of_wrapper(markup)
    if not drawn and alone:
        drawn = lit_icons(markup) or _lit_glyphs(markup)
    return drawn or rating_in(text) or out_of_five(text), alone


def _one(values: list[float] | list[float | None]) -> float | None:
    """Five stars that each carry their own number say nothing; one more, around them, does."""
    return values[0] if values and (len(values) != STARS or len(set(values)) == 1) else None


def _labelled(markup: str) -> float | None:
    return _one([rating for label in _LABEL.findall(markup) if (rating := rating_in(label))])


def _written(text: str) -> float | None:
    return rating_in(re.sub("[★⭐]{2,}", "", text)) if re.search(r"\d", text) else None


def _checked(markup: str) -> float | None:
    """Some themes show a rating with the review form's own radio buttons."""
    return out_of_five(found[1]) if (found := _CHECKED.search(markup)) else None


def _in_data(markup: str) -> float | None:
    best = found[1] if (found := _SCALE.search(markup)) else 5
    return _one([out_of_five(first or second, best) for first, second in _DATA.findall(markup)])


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
    if len(widths) == STARS:  # each star has its own
        return out_of_five(fsum(widths) / STARS, 100)
    return out_of_five(min(widths), 100) if widths else None


def _lit_glyphs(markup: str) -> float | None:
    """From ★★★<span class="off">★★</span>."""
    tree = LexborHTMLParser(markup)
    for element in tree.css("body [class]"):
        if _UNLIT_GROUP.search(element.attributes["class"] or ""):
            element.inner_html = ""
            return rating_in(tree.text())
    return None
