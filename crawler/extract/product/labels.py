"""Values that the page prints after a label: codes, the brand and the seller."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import unquote

from crawler.extract.addresses.paths import is_home
from crawler.extract.product.area import Area
from crawler.extract.product.fields import code
from crawler.extract.product.gtin import gtin
from crawler.extract.visible import zones
from crawler.extract.words import any_word, word_list


def _label(labels: str, value: str) -> re.Pattern[str]:
    return re.compile(rf"(?m)[\n|·•(\[] ?{labels}(?![^\W\d])[\s.:：#°№ª]{{1,8}}(?:[-–]\s)?({value})")


# The kinds of code, each a list of labels. Where two labels begin alike, the earlier kind wins.
_KINDS = ("gtin", "mpn", "sku", "any_code", "model", "bare")
_CODE = _label(
    "(?:{})".format("|".join(f"(?P<{kind}>{any_word(f'labels.{kind}')})" for kind in _KINDS)),
    r"?P<value>[^\W_][\w./+-]{0,40}(?: \d[\w./-]{0,12}$)?",
)
_SEVERAL_WORDS = re.compile(r"(?m)[\w./+-]+(?: [\w./+-]+){0,2}$")
# Three digits in a row, and not those of "1950s".
_PLAINLY_A_CODE = re.compile(r"(?=[\w./-]*\d{3}(?![\ds]))[\w./-]{5,40}(?=\n|\Z)", re.ASCII)
_BARCODE = re.compile(r"\d[\d -]{6,18}[\dxX]")
_UPC = re.compile(r"0{0,2}(?:\d[ -]?){12}")
_SCRIPTED_SKU = re.compile(r'"sku"\s?:\s?"([^"\\]{0,64})"')
_BRAND = _label(any_word("labels.brand"), r"[^\n|·•]{2,60}")
_SELLER = _label(any_word("labels.seller"), r"[^\n|·•]{2,60}")
_LABEL_END = re.compile(rf"[:：\n]|{any_word('labels.by')} $")
_NAME_END = re.compile(rf" {any_word('labels.after_seller')}|(?<!Inc)(?<!Co)(?<!Ltd)\.$")
_SKU_ELEMENTS = ", ".join(word_list("selectors.sku"))
_BRAND_ELEMENTS = ", ".join(word_list("selectors.brand"))
_ID_NAME = re.compile(any_word("product_names.id_field"))
_KEY_BEFORE = re.compile(r"""([\w.-]{3,})["']?\s*[=:]\s*["']?\Z""")

# Distances are in characters of visible text, from the heading.
NEAR = 1_500  # in the block that has the price
_CODE_REACH = 30_000  # a table of details may end a long page
_BRAND_REACH = 8_000
_SELLER_REACH = 4_000
_BY_THE_HEADING = 400  # a brand with no label
_LONGEST_NAME = 50
_LONGEST_LABEL = 25
_SHORTEST_TELLING_CODE = 5  # a shorter one is in many a URL by chance

# These bound the work on a hostile page.
_MOST_CODES = 30
_MOST_TOKENS = 4
_MOST_MENTIONS = 100


class Code(NamedTuple):
    kind: str  # one of _KINDS, or own_upc
    value: str
    distance: int  # from the heading


def labelled(area: Area) -> list[Code]:
    codes = []
    for found in islice(area.matches(_CODE, _CODE_REACH, unless=zones.OVERLAY), _MOST_CODES):
        kind = next(kind for kind in _KINDS if found[kind])
        if value := code(_code_value(area, found, kind)):
            codes.append(Code(kind, value, abs(found.start() - area.top)))
            # Oscar calls its own code the UPC, whatever that is.
            if found[kind] == "upc" and not _UPC.fullmatch(value):
                codes.append(codes[-1]._replace(kind="own_upc"))
    return codes


def printed_sku(area: Area) -> str | None:
    codes = area.lasting(labelled)
    if skus := [each.value for each in codes if each.kind in ("sku", "any_code")]:
        # A maker's reference often comes first; the shop's own code is the one in its URL.
        url = area.document.url
        return max(skus, key=lambda value: len(value) >= _SHORTEST_TELLING_CODE and value in url)
    for element in area.in_summary(_SKU_ELEMENTS):
        attributes = element.attributes
        value = (
            attributes.get("data-product-sku") or attributes.get("content") or area.view.flow.text_in(element)
        )
        value = value.strip("()[]")
        if re.fullmatch(r"[\w./-]{3,40}", value) and code(value):
            return value
        # The element's name tells what its label says, in any language.
        label, _, last = value.rpartition(" ")
        if (
            len(label) < _LONGEST_LABEL
            and _PLAINLY_A_CODE.match(last)
            and not _CODE.match(f"\n{value.lower()}")
        ):
            return last
    return None


def shown_gtin(codes: list[Code]) -> str | None:
    """Null when the page prints several, which are those of its variants or editions."""
    numbers = set(filter(None, (gtin(each.value) for each in codes if each.kind == "gtin")))
    return numbers.pop() if len(numbers) == 1 else None


def first_code(codes: list[Code], kind: str, *, within: int = _CODE_REACH) -> str | None:
    return next((each.value for each in codes if each.kind == kind and each.distance < within), None)


def _code_value(area: Area, found: re.Match[str], kind: str) -> str | None:
    flow = area.view.flow
    start = found.start("value")
    value = flow.text[start : found.end()].rstrip("./-")
    if kind == "gtin" and (digits := _BARCODE.match(flow.text, start)) and gtin(digits[0]):
        return digits[0]
    if flow.text[found.end() : found.end() + 1] == ":":
        return None  # the next label
    if flow.element_at(start).tag == "option":
        return None  # a sort order, such as "Reference: lowest first"
    if kind == "bare":
        return value if _PLAINLY_A_CODE.match(flow.text, start) else None
    gap = flow.text[found.end(kind) : start]
    # Words are a code only where nothing else can be meant: after a colon, and to the end of the entry.
    whole = _SEVERAL_WORDS.match(flow.text, start)
    if whole and ":" in gap and kind != "any_code" and _is_one_entry(area, found.start() + 1, whole.end()):
        return whole[0].rstrip(".")
    is_code = re.search(r"\d", value) or (value.isupper() and found[kind].endswith("sku"))
    return (
        value
        if is_code and len(value) > 1 and value.isascii() and (kind != "model" or gap.strip(" "))
        else None
    )


def _is_one_entry(area: Area, start: int, end: int) -> bool:
    """Whether this text is one line, or all that one element holds."""
    flow = area.view.flow
    boxes = zones.ancestors(flow.element_at(start), zones.IN_ITS_COMPONENT)
    return "\n" not in flow.text[start:end] or any(flow.span(box) == (start, end + 1) for box in boxes)


def sku_in_address(area: Area) -> str | None:
    """A code in the URL that a form or an element of the page also names as the product's."""
    document = area.document
    path = unquote(document.url).partition("://")[2].partition("/")[2]
    tokens: set[str] = {
        token for token in re.findall(r"[A-Za-z0-9]{5,40}", path) if re.search(r"\d{2}|^[A-Z\d]+$", token)
    }
    tokens.update(re.findall(r"\d{7,40}", path))
    for token in sorted(tokens, key=lambda each: (path.rfind(each), each), reverse=True)[:_MOST_TOKENS]:
        for field in document.tree.css(f'input[value="{token}"]'):
            if _ID_NAME.search((field.attributes.get("name") or field.attributes.get("id") or "").lower()):
                return token
        if any(f"{before}{token}\n" in area.view.flow.text for before in ("\n", ": ", "#")):
            return token
        for place in islice(re.finditer(token, document.html), _MOST_MENTIONS):
            key = _KEY_BEFORE.search(document.html, max(0, place.start() - _LONGEST_NAME), place.start())
            if key and _ID_NAME.search(key[1].lower()):
                return token
    return None


def sku_in_scripts(area: Area) -> str | None:
    """The one SKU that the page's source holds. Several are those of variants or of other products."""
    found = set(_SCRIPTED_SKU.findall(area.document.html))
    return code(found.pop()) if len(found) == 1 else None


def shown_brand(area: Area) -> str | None:
    if labelled := next(_names(area, _BRAND, _BRAND_REACH), None):
        return labelled
    flow = area.view.flow
    for element in area.in_summary(_BRAND_ELEMENTS):
        text = flow.text_in(element)
        is_near = abs(flow.start(element) - area.top) < _BY_THE_HEADING
        is_the_shop_s = (link := area.document.absolute(element.attributes.get("href"))) and is_home(link)
        if is_near and 1 < len(text) < _LONGEST_NAME and ":" not in text and not is_the_shop_s:
            return text
    return None


def shown_seller(area: Area) -> str | None:
    return next(_names(area, _SELLER, _SELLER_REACH), None)


def _names(area: Area, label: re.Pattern[str], reach: int) -> Iterator[str]:
    flow = area.view.flow
    for found in area.matches(label, reach, unless=zones.OVERLAY | zones.HIDDEN):
        # Without a colon or a cell of its own, "Brand new" and "Seller information" would be values.
        if _LABEL_END.search(flow.lower[found.start() + 1 : found.start(1)]):
            value = _NAME_END.split(flow.text[found.start(1) : found.end(1)])[0]
            is_label = value.endswith(":") or flow.element_at(found.start(1)).tag in ("th", "dt")
            if len(value) < _LONGEST_NAME and not is_label and not label.match(f"\n{value.lower()}: xx"):
                yield value.strip()
