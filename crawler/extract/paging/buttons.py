"""Paging without links: "load more" buttons, scroll sentinels and pagers made of form controls."""

import re
from urllib.parse import urlencode

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.addresses import page_numbers
from crawler.extract.document import Document
from crawler.extract.paging.words import MORE, MORE_NAME, NEXT, NEXT_NAME, NOT_A_PAGER, PAGE, PAGER_NAME
from crawler.extract.values.text import text_of
from crawler.extract.visible import zones

_CONTROLS = (
    'button, a[href^="#"], a[href^="javascript"], [hx-get], [data-next], [data-next-url], [data-next-page], '
    '[data-url], [class*="more" i], [class*="infinite"], [class*="sentinel"], [id*="more" i], '
    '[id*="infinite"], [id*="sentinel"], [data-infinite-scroll], input[id*="next"]'
)
_ADDRESS = re.compile(r"(?:https?://|/|\?|[\w.-]+\?)[^\s{}<>]*")
_IN_A_HANDLER = re.compile(r"""['"]((?:https?://|/|\?)[^\s'"]+)['"]""")
_MAX_CONTROLS = 3_000


def more_controls(root: LexborHTMLParser | LexborNode) -> list[LexborNode]:
    """The elements, other than plain links, that bring the next results."""
    return [element for element in root.css(f":is({_CONTROLS})")[-_MAX_CONTROLS:] if _brings_more(element)]


def _brings_more(element: LexborNode) -> bool:
    attributes = element.attributes
    if "disabled" in attributes or attributes.get("aria-disabled") == "true":
        return False
    named = zones.names(element)
    if "disabled" in named.split() or NOT_A_PAGER.search(named):
        return False
    if MORE_NAME.search(named) or any(key.startswith(("data-next", "data-infinite")) for key in attributes):
        return True
    if "revealed" in (attributes.get("hx-trigger") or ""):
        return True
    if element.tag not in ("a", "button", "input"):
        return False
    # An arrow or an icon says less than the label that screen readers are given.
    label = (attributes.get("aria-label") or text_of(element) or attributes.get("title") or "")[:60].lower()
    if MORE.fullmatch(label):
        return True
    says_next = NEXT.fullmatch(label) or NEXT_NAME.search(named)
    around = " ".join(zones.names(node) for node in zones.ancestors(element, 4)) if says_next else ""
    in_pager = PAGER_NAME.search(around) or "name" in attributes or PAGE.search(label)
    return bool(says_next and in_pager) and not (NOT_A_PAGER.search(around) or "disabled" in around.split())


def control_url(document: Document, control: LexborNode) -> str | None:
    """The address that a control asks for, when the page states it."""
    attributes = control.attributes
    loads = re.search("load ?more", zones.names(control))
    for name, value in attributes.items():
        value = (value or "").strip()
        if name == "onclick" and (quoted := _IN_A_HANDLER.search(value)):
            value = quoted[1]
        elif not (name.startswith(("data-", "hx-get")) and _ADDRESS.fullmatch(value)):
            continue
        url = document.absolute(value)
        if (
            url
            and "prev" not in name
            and (page_numbers.is_paged(url) or "next" in name or (loads and re.search(r"\d", value)))
        ):
            return url
    return _submitted_url(document, control)


def _submitted_url(document: Document, control: LexborNode) -> str | None:
    """Where a button of a GET form leads, or a radio button such as Shopware's `p`."""
    if control.tag == "input":
        name, value = control.attributes.get("name") or "", control.attributes.get("value") or ""
        paged = page_numbers.is_paged(f"?{name}={value}")
        return page_numbers.with_parameter(document.url, name, value) if paged else None
    form = next((node for node in zones.ancestors(control, 5) if node.tag == "form"), None)
    if not form or control.tag != "button" or (form.attributes.get("method") or "get").lower() != "get":
        return None
    fields = [field.attributes for field in (*form.css('input[type="hidden"]'), control)]
    query = urlencode([(key, field.get("value") or "") for field in fields if (key := field.get("name"))])
    action = document.absolute(form.attributes.get("action")) or document.url
    url = f"{action.partition('#')[0].partition('?')[0]}?{query}"
    return url if page_numbers.is_paged(url) else None
