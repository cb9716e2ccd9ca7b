"""From what a rule selects to a field's value, by the same parsing as the automatic readers use."""

import re
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from decimal import Decimal
from html import escape
from itertools import islice
from typing import Any

from lxml.html import HtmlElement

from crawler import fields
from crawler.extract.document import Document
from crawler.extract.finish import Markup
from crawler.extract.product.fields import code, image_urls
from crawler.extract.product.gtin import gtin
from crawler.extract.product.statements import availability_word
from crawler.extract.reviews import ids
from crawler.extract.reviews.byline import read_byline
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.stars import out_of_five, rating_in, read_widget
from crawler.extract.rules.selectors import lines_in, markup_of
from crawler.extract.values import money
from crawler.extract.values.long_text import long_text
from crawler.extract.values.text import plain
from crawler.extract.words import any_word
from crawler.items import Type

Found = list[Any]

_LONGEST_WIDGET = 12_000
_MOST_AMOUNTS = 20
_STRIKING_LEVELS = 3  # of elements around an amount
_STRUCK = re.compile(any_word("price_names.struck"), re.IGNORECASE)
_FORMER_BEFORE = re.compile(rf"{any_word('prices.former')}\W{{0,4}}(?:[a-z]{{3}} )?\Z")  # as in "was: USD $9"
_FORMER_NAME = re.compile(
    rf"\b(?!{any_word('price_names.regular')}){any_word('price_names.former')}(?:price)?\b"
)


def _text(found: Any, *attributes: str) -> str:
    if isinstance(found, HtmlElement):
        stated = next(filter(None, map(found.get, (*attributes, "content"))), None)
        return plain(stated or lines_in(found) or found.get("value") or "")
    if isinstance(found, float) and found.is_integer():
        return str(int(found))
    return plain(str(found)) if isinstance(found, str | int | float) else ""


def line(found: Found, document: Document) -> str | None:
    return next(filter(None, map(_text, found)), None)


def _long_text(found: Found, document: Document) -> str | None:
    """Every match is a paragraph, so that `.text p` gives them all."""
    if all(isinstance(each, str) for each in found):
        return long_text("\n".join(found))
    parts = (each.get("content") or markup_of(each) for each in found if isinstance(each, HtmlElement))
    return Markup(markup) if (markup := "<br>".join(parts)) else None


def _printed(
    found: Any, document: Document, *, is_current: bool = False
) -> tuple[Decimal | None, str | None]:
    """An amount and its sign. An element keeps its markup, since that may set the cents apart."""
    if isinstance(found, HtmlElement) and not found.get("content") and found.text_content().strip():
        markup = markup_of(found)[:_LONGEST_WIDGET]
    elif re.fullmatch(r"\d+(\.\d+)?", text := _text(found)):
        return money.amount(text), None
    else:
        markup = escape(text)
    view = Document(f'<div class="price">{markup}</div>', document.url).view
    if not view.prices:
        return money.amount(_text(found)), None
    words = view.flow.lower
    current = (each for each in view.prices if not _FORMER_BEFORE.search(words[: each.start][-40:]))
    price = next(current, view.prices[0]) if is_current else view.prices[0]
    return price.amount, price.sign


def _first_amount(
    found: Iterable[Any], document: Document, *, is_current: bool = False
) -> tuple[Decimal | None, str | None]:
    printed = (_printed(each, document, is_current=is_current) for each in islice(found, _MOST_AMOUNTS))
    return next((each for each in printed if each[0] is not None), (None, None))


def _selling_price(found: Found, document: Document) -> tuple[Decimal | None, str | None]:
    """On a day of sale, the place of the price often has the former one first."""
    standing = (_less_former(each) for each in found if not is_former(each))
    current = _first_amount(standing, document, is_current=True)
    return current if current[0] is not None else _first_amount(found, document)


def is_former(found: Any) -> bool:
    """Whether it is crossed out, or has a class such as `old-price`."""
    if not isinstance(found, HtmlElement):
        return False
    return bool(_FORMER_NAME.search(re.sub("[^a-z]+", " ", found.get("class", "").lower()))) or any(
        each.tag in ("del", "s", "strike") or _STRUCK.search(f"{each.get('class')} {each.get('style')}")
        for each in (found, *islice(found.iterancestors(), _STRIKING_LEVELS))
    )


def _less_former(found: Any) -> Any:
    if isinstance(found, HtmlElement) and any(map(is_former, found.iterdescendants())):
        found = deepcopy(found)
        for each in list(filter(is_former, found.iterdescendants())):
            each.drop_tree()
    return found


def currency_of_price(found: Found, document: Document) -> str | None:
    sign = _selling_price(found, document)[1]
    return sign and money.currency_of_sign(sign, document.html, document.host, document.language or "")


def _currency(found: Found, document: Document) -> str | None:
    text = line(found, document) or ""
    if text in money.SIGNS:
        return money.currency_of_sign(text, document.html, document.host, document.language or "")
    return money.currency_code(text) or currency_of_price(found, document)


def _availability(found: Found, document: Document) -> str | None:
    if isinstance(found[0], bool):
        return "InStock" if found[0] else "OutOfStock"
    return availability_word(_text(found[0], "href")) or availability_word(_text(found[0]))


def _rating(found: Found, document: Document) -> float | None:
    if isinstance(found[0], HtmlElement) and not found[0].get("content"):
        return read_widget(markup_of(found[0])[:_LONGEST_WIDGET])[0]
    text = _text(found[0])
    # An attribute may be a number, a label, a class or a style.
    return out_of_five(text) or rating_in(text) or read_widget(f'<i title="{escape(text)}"></i>')[0]


def _count(found: Found, document: Document) -> int | None:
    number = re.search(r"[0-9]{1,3}(?:[., ][0-9]{3}){1,2}(?![0-9])|[0-9]{1,9}", _text(found[0]))
    return int(re.sub(r"\D", "", number[0])) if number else None


def _verified(found: Found, document: Document) -> bool:
    """That a badge is there says yes, unless its text says no."""
    text = _text(found[0])[:120]
    return text.lower() not in ("false", "0", "no") and read_byline(text).verified is not False


def _address(found: Any, *attributes: str) -> str | None:
    """From the element, or else from a link within it or around it."""
    if not isinstance(found, HtmlElement):
        return found if isinstance(found, str) else None
    for element in (found, *found.iterdescendants("a", "img"), *found.iterancestors("a")):
        if value := next(filter(None, map(element.get, attributes)), None):
            return str(value)
    return None


def links(found: Found, document: Document) -> list[str]:
    written = (_address(each, "href", "data-href", "data-url", "hx-get") for each in found)
    urls = (document.absolute(link) for link in written if link and not link.startswith("#"))
    return list(dict.fromkeys(url.partition("#")[0] for url in urls if url))


def _images(found: Found, document: Document) -> list[str]:
    return image_urls(document, (_address(each, "data-src", "src", "content", "href") for each in found))


def _gtin(found: Found, document: Document) -> str | None:
    """The first run of digits that is a barcode number, so that a label may come with it."""
    written = (each for match in found for each in re.findall(r"\d[\d -]{6,}[\dXx]", _text(match)))
    return next(filter(None, map(gtin, written)), None)


def _path(found: Found, document: Document) -> list[str]:
    """Each match is a step, or else the links in a lone match are."""
    if len(found) == 1 and isinstance(found[0], HtmlElement):
        found = list(found[0].iterdescendants("a")) or found
    return [text for text in map(_text, found) if text]


def _pairs(found: Found, document: Document) -> dict[str, str]:
    """From tables, definition lists or their rows; from lines such as `Weight: 2 kg`; or from JSON."""
    stated = ((_text(label).rstrip(": "), _text(value)) for each in found for label, value in _labelled(each))
    return {label: value for label, value in stated if label and value}


def _labelled(found: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(found, dict):
        yield from [(found["name"], found["value"])] if {"name", "value"} <= found.keys() else found.items()
    elif not isinstance(found, HtmlElement):
        yield _text(found).partition(":")[::2]
    else:
        for row in list(found.iter("tr", "dt", "li")) or [found]:
            cells = [row, row.getnext()] if row.tag == "dt" else row.findall("*")
            yield (cells[0], cells[1]) if len(cells) == 2 else _text(row).partition(":")[::2]


# Each is given at least one match.
Reader = Callable[[Found, Document], object]

_READERS: dict[Type, Reader] = {
    Type.TEXT: line,
    Type.LONG_TEXT: _long_text,
    Type.CODE: lambda found, document: code(line(found, document)),
    Type.REVIEW_ID: lambda found, document: ids.without_prefix(text := _text(found[0])) or text or None,
    Type.MONEY: lambda found, document: _first_amount(found, document)[0],
    Type.CURRENCY: _currency,
    Type.AVAILABILITY: _availability,
    Type.RATING: _rating,
    Type.INTEGER: _count,
    Type.FLAG: _verified,
    Type.DATE: lambda found, document: read_date(_text(found[0], "datetime"), document.language),
    Type.IMAGES: _images,
    Type.GTIN: _gtin,
    Type.PATH: _path,
    Type.PAIRS: _pairs,
}


def _readers(table: dict[str, Type]) -> dict[str, Reader]:
    return {name: _READERS[type_] for name, type_ in table.items() if type_ in _READERS}


# The keys of a rules file's tables.
PRODUCT_FIELDS = _readers(fields.PRODUCT_FIELDS)
PRODUCT_FIELDS["price"] = lambda found, document: _selling_price(found, document)[0]
REVIEW_FIELDS = _readers(fields.COMMENT_FIELDS)
