"""Values that the page prints after a label: SKU, brand and seller."""

import re
from collections.abc import Iterator
from itertools import islice
from urllib.parse import unquote

from crawler.extract.product.area import Area
from crawler.extract.product.fields import code
from crawler.extract.visible import zones
from crawler.extract.words import any_word, word_list


def _label(labels: str, value: str) -> re.Pattern[str]:
    return re.compile(rf"(?m)[\n|·•(] ?{any_word(labels)}(?![^\W\d])[\s.:：#]{{1,8}}({value})")


_SKU = _label("labels.sku", r"[a-z0-9][\w./-]{1,40}(?: \d[\w./-]{0,12}$)?")
_BRAND = _label("labels.brand", r"[^\n|·•]{2,60}")
_SELLER = _label("labels.seller", r"[^\n|·•]{2,60}")
_LABEL_END = re.compile(rf"[:：\n]|{any_word('labels.by')} $")
_NAME_END = re.compile(rf" {any_word('labels.after_seller')}|(?<!Inc)(?<!Co)(?<!Ltd)\.$")
_SKU_ELEMENTS = ", ".join(word_list("selectors.sku"))
_ID_NAME = re.compile(any_word("product_names.id_field"))


def shown_sku(area: Area) -> str | None:
    text = area.view.flow.text
    labelled = [
        value
        for found in islice(area.matches(_SKU, 30_000, unless=zones.OVERLAY), 20)
        if re.search(r"\d", value := text[found.start(1) : found.end(1)].rstrip("./-"))
        or (value.isupper() and "sku" in found[0] and text[found.end()] != ":")
    ]
    if labelled:
        # A maker's reference often comes first; the shop's own code is the one in its URL.
        return code(max(labelled, key=lambda value: len(value) > 4 and value in area.document.url))
    for element in area.in_summary(_SKU_ELEMENTS):
        attributes = element.attributes
        value = (
            attributes.get("data-product-sku") or attributes.get("content") or area.view.flow.text_in(element)
        )
        if re.fullmatch(r"[\w./-]{3,40}", value) and code(value):
            return value
    return None


def sku_in_address(area: Area) -> str | None:
    """A code in the URL that a form or an element of the page also names as the product's."""
    document = area.document
    path = unquote(document.url).partition("://")[2].partition("/")[2]
    tokens: set[str] = {
        token for token in re.findall(r"[A-Za-z0-9]{5,40}", path) if re.search(r"\d{2}|^[A-Z\d]+$", token)
    }
    tokens.update(re.findall(r"\d{7,40}", path))
    for token in sorted(tokens, key=path.rfind, reverse=True)[:4]:
        for field in document.tree.css(f'input[value="{token}"]'):
            if _ID_NAME.search((field.attributes.get("name") or field.attributes.get("id") or "").lower()):
                return token
        if any(f"{before}{token}\n" in area.view.flow.text for before in ("\n", ": ", "#")):
            return token
        for place in list(re.finditer(token, document.html))[:100]:
            key = re.search(
                r"""([\w.-]+)["']?\s*[=:]\s*["']?\Z""", document.html[place.start() - 40 : place.start()]
            )
            if key and _ID_NAME.search(key[1].lower()) and len(key[1]) > 2:
                return token
    return None


def shown_brand(area: Area) -> str | None:
    if labelled := next(_values(area, _BRAND, 8_000), None):
        return labelled
    flow = area.view.flow
    for element in area.in_summary(
        '.brand, [class*="product" i]:is([class*="brand" i], [class*="vendor" i])'
    ):
        text = flow.text_in(element)
        if 1 < len(text) <= 40 and ":" not in text and abs(flow.start(element) - area.top) < 400:
            return text
    return None


def shown_seller(area: Area) -> str | None:
    return next(_values(area, _SELLER, 4_000), None)


def _values(area: Area, label: re.Pattern[str], reach: int) -> Iterator[str]:
    flow = area.view.flow
    for found in area.matches(label, reach, unless=zones.OVERLAY | zones.HIDDEN):
        head = flow.lower[found.start() + 1 : found.start(1)]
        # Without a colon or a cell of its own, "Brand new" and "Seller information" would be values.
        if _LABEL_END.search(head):
            value = flow.text[found.start(1) : found.end(1)]
            value = _NAME_END.split(value)[0]
            is_label = value.endswith(":") or flow.element_at(found.start(1)).tag in ("th", "dt")
            if len(value) < 50 and not is_label and not label.match(f"\n{value.lower()}: xx"):
                yield value.strip()
