"""A rating that is drawn as a row of icons, and that no text or attribute states."""

import re
from functools import lru_cache
from itertools import takewhile

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.visible.zones import ancestors
from crawler.extract.words import any_word, word_list

STARS = 5

_MOST_ROWS = 40  # elements of a widget that are tried as the row
_LONGEST_GLYPH = 2  # a star and its variation selector
_UNLIT = re.compile(f"{any_word('star_names.unlit')}|☆", re.IGNORECASE)
_LIT = re.compile(any_word("star_names.lit"))
_HALF = re.compile(any_word("star_names.half"), re.IGNORECASE)
# What tells an icon's place in its row, and not whether it is lit.
_POSITION = re.compile(
    r'\b(?:id|aria-label|title)="[^"]*"|url\(#[^)]*\)|(?<!\d)[0-5](?!\d)|\b(?:first|last)\b'
)
_SPARE_SPACE = re.compile(r'\s+(?=[\s"<>])|(?<=[">])\s+')
_NUMBERS = word_list("star_names.numbers")
_RATING = any_word("star_names.rating")
_NUMBER_CLASS = re.compile(
    rf"(?:[\w-]*{_RATING}|{any_word('star_names.value')})?[-_]{{0,2}}"
    rf"(?:(?P<word>{'|'.join(_NUMBERS)})|(?P<digit>[1-5]))(?P<half>[-_.]?5|[-_]?(?:and-a-)?half)?(?:[-_]?stars?)?"
)
_UNKNOWN_NUMBER_CLASS = re.compile(rf"(?!{any_word('star_names.utility')}[-_\d])[a-z]+[-_]{{0,2}}[0-5]")
_UNKNOWN_WORD_CLASS = re.compile(
    rf"(?:[\w-]*{_RATING}[-_]{{1,2}})?(?![a-z]*(?:{_RATING}|{any_word('star_names.layout')}))[^\W\d_]{{3,}}"
)
FILLED = re.compile(f"{any_word('star_names.filled')}|[★⭐]", re.IGNORECASE)


@lru_cache(maxsize=1024)
def rating_of_wrapper(markup: str) -> float | None:
    """Five like icons, which a style sheet lights by a class around them: `Four`, `r4`, `four-stars`."""
    tree = LexborHTMLParser(markup)
    row, looks = _row(tree)
    if row is None:
        # The style sheet may draw the icons too.
        row = None if re.search(r"\d", tree.text()) else tree.css_first("body > *")
    elif len(looks) < STARS or len(set(looks)) > 1:
        return None
    for name in _classes_around(row):
        if found := _NUMBER_CLASS.fullmatch(name):
            whole = _NUMBERS.index(found["word"]) + 1 if found["word"] else int(found["digit"])
            return min(whole + bool(found["half"]) / 2, STARS)
    return None


def lit_icons(markup: str) -> float | None:
    """The lit stars of a row are those that look like the first, whatever the theme calls them."""
    tree = LexborHTMLParser(markup)
    row, looks = _row(tree)
    if row is None:
        return 1.0 if is_one_star(tree) else None
    if _is_unlit(looks[0]) and not _is_unlit(looks[-1]):
        looks.reverse()  # a style sheet turns the row round
    lit = len(list(takewhile(looks[0].__eq__, looks)))
    if lit < len(looks):
        return 0.5 if _HALF.search(looks[0]) else lit + bool(_HALF.search(looks[lit])) / 2
    is_unknown = lit == STARS and _may_be_lit_by_class(row, looks[0])
    return None if is_unknown or _is_unlit(looks[0]) else float(lit)


def is_one_star(widget: LexborHTMLParser | LexborNode) -> bool:
    icons = [each.html or "" for each in widget.css(":is(i, svg, img)")]
    return bool(
        len(icons) == 1 and _LIT.search(icons[0]) and not _is_unlit(icons[0]) and not widget.text().strip()
    )


def _may_be_lit_by_class(row: LexborNode, look: str) -> bool:
    """Whether a class that we cannot read, such as `grp-2` or `stars good`, may say how many are lit."""
    if any(map(_UNKNOWN_NUMBER_CLASS.fullmatch, _classes_around(row))):
        return True
    wrappers = ((node.attributes.get("class") or "").lower() for node in ancestors(row, -1))
    beside = (each for names in wrappers if re.search(_RATING, names) for each in names.split())
    return not FILLED.search(look) and any(map(_UNKNOWN_WORD_CLASS.fullmatch, beside))


def _row(tree: LexborHTMLParser) -> tuple[LexborNode | None, list[str]]:
    """The outermost element whose children are stars, and what each of them looks like."""
    for row in tree.css("body, body *")[:_MOST_ROWS]:
        icons = [each for each in row.iter() if len(each.text().strip()) <= _LONGEST_GLYPH]
        if (
            row.tag == "svg"
            or not 1 < len(icons) <= STARS
            or any(re.search(r"\d", each.text()) for each in icons)
        ):
            continue
        looks = [_look(icon) for icon in icons]
        is_row = len(looks) == STARS or (
            len(set(looks[:-1])) == 1 and (looks[-1] == looks[0] or _HALF.search(looks[-1]))
        )
        if is_row and "★★" not in looks[0]:
            return row, looks
    return None, []


def _look(icon: LexborNode) -> str:
    return _SPARE_SPACE.sub("", _POSITION.sub("", icon.html or ""))


def _is_unlit(look: str) -> bool:
    """A lit star may be a full icon stacked on an empty one."""
    layers = re.findall(r"<(?:i|img) [^>]*>", look)
    return all(_UNLIT.search(layer) for layer in (layers if len(layers) > 1 else [look]))


def _classes_around(element: LexborNode | None) -> list[str]:
    """Those that may hold a rating. Beside `column`, and not `stars`, `four` and `is-4` are widths."""
    names = []
    while element is not None and element.is_element_node:
        classes = (element.attributes.get("class") or "").lower()
        if len(classes.split()) == 1 or re.search(_RATING, classes):
            names += classes.split()
        element = element.parent
    return names
