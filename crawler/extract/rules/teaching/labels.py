"""The words that a page prints before a value, to say what it is."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from lxml import etree
from lxml.html import HtmlElement

from crawler.extract.rules.selectors import lines_in
from crawler.extract.rules.teaching.specimen import Specimen
from crawler.extract.values.text import squeeze

_COLONS = (":", "：")
_LABEL = re.compile(r'(?=.*[^\W\d_])(?!(?:\D*\d){4})[^"]{2,50}')  # a few digits may be a rate of tax
_LINE = re.compile(r"(.{2,50}?)(?::\s|：|:(?=[^\d/]))\s*(.+)")
_BEFORE = etree.XPath(
    'preceding-sibling::node()[not(self::comment())][normalize-space(translate(., ":", ""))][1]'
)
_AS_XPATH_HAS_IT = etree.XPath("normalize-space()")  # which keeps no-break spaces
_CONTENT = etree.XPath(
    "//body//*[not(ancestor-or-self::*[self::nav or self::footer or self::select or self::script"
    " or self::style or self::template or self::noscript or self::svg or self::button])]"
)
_NO_LABELS = ("script", "style", "a", "button", "nav", "ul", "select", "h1")
_LEVELS = 3  # from a value up to its cell
_LONGEST_VALUE = 200
_MOST_VALUES = 100
_MOST_ELEMENTS = 10_000


class Label(NamedTuple):
    text: str
    path: str  # an XPath to the value, less its opening slashes
    is_firm: bool  # it is surely a label, and not just what comes before


def label_of(element: HtmlElement) -> Label | None:
    cell, down = element, ""
    for _ in range(_LEVELS):
        if (row := cell.getparent()) is None or not cell.tag.isalnum():
            return None
        if (before := next(iter(_BEFORE(cell)), None)) is not None:
            return _label(before, cell, down)
        cell, down = row, f"/{cell.tag}[1]{down}"
    return None


def _label(before: HtmlElement | str, cell: HtmlElement, down: str) -> Label | None:
    if isinstance(before, str):
        tag, text = "text()", re.sub(r"[ \t\r\n]+", " ", before).strip(" ")
    else:
        tag, text = before.tag, str(_AS_XPATH_HAS_IT(before))
    if not _LABEL.fullmatch(text) or tag in _NO_LABELS or ":" in tag:
        return None
    if not isinstance(before, str) and len(before.findall(".//a")) > 1:  # a menu
        return None
    row = cell.getparent()
    is_a_pair = len(row) == 2 and tag != "text()" and row.find(".//button") is None
    is_firm = is_a_pair or tag in ("th", "td", "dt", "label") or text.endswith(_COLONS)
    between = takewhile(_is_blank, cell.itersiblings("*", preceding=True))  # such as a cell for the colon
    steps = 1 if tag == "text()" else 1 + len(list(between))
    path = f'{tag}[normalize-space()="{text}"]/following-sibling::*[{steps}]{down}'
    return Label(squeeze(text).rstrip(" :："), path, is_firm and not re.search(r"\d[.,]\d\d", text))


def _is_blank(element: HtmlElement) -> bool:
    return not element.text_content().strip(": \t\r\n")


def labelled_values(specimen: Specimen) -> list[tuple[str, str]]:
    """Each label on the page with its value, for a user to choose among."""
    root = specimen.scope.element
    elements = islice(_CONTENT(root), _MOST_ELEMENTS) if root is not None else ()
    pairs = dict.fromkeys(pair for each in elements for pair in _pairs_at(each))
    name = specimen.page.product and specimen.page.product.name
    return [pair for pair in pairs if pair[0].isprintable() and pair[0] != name][:_MOST_VALUES]


def _pairs_at(element: HtmlElement) -> Iterator[tuple[str, str]]:
    if len(squeeze(element.text_content())) > _LONGEST_VALUE * (1 + len(element.findall("br"))):
        return
    if element.find(".//button") is not None:
        return
    lines = lines_in(element).splitlines()
    stated = [(found[1].strip(), found[2]) for found in map(_LINE.fullmatch, lines) if found]
    # A line of several statements has an element for each.
    yield from (pair for pair in stated if _LABEL.fullmatch(pair[0]) and not _LINE.fullmatch(pair[1]))
    if len(lines) == 1 and not stated and not lines[0].endswith(_COLONS):
        label = label_of(element)
        # The cell stands for all that is in it, and what follows a value in a list is the next label.
        if (
            label
            and label.is_firm
            and "]/" not in label.path.partition("::")[2]
            and element.tag not in ("th", "dt", "li", "a")
        ):
            yield label.text, lines[0]
