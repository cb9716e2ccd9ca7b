"""The specification table: each property's label and value."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from crawler.extract import structured
from crawler.extract.product.area import Area
from crawler.extract.structured import Node, children, text
from crawler.extract.values.text import MAX_LINE, storable
from crawler.extract.visible import zones
from crawler.extract.words import any_word, word_list

MAX_SPECS = 200

_TABLES = ", ".join(["table", "dl", *word_list("selectors.specs")])
_NAME = re.compile(any_word("product_names.specs"))
_NO_SPECS = re.compile(any_word("product_names.no_specs"))
_TABS = re.compile(any_word("product_names.tabs"))
_TITLE = re.compile(rf"\n{any_word('labels.specs')}:?\n")

_LONGEST_LABEL = 60
_TITLE_REACH = 60  # characters of text from a title to its table
_FEWEST_ROWS = 2  # one pair is a specification only in a table that is named as one
_MOST_TABLES = 100
_MOST_CELLS = 9
_LEVELS = 3

Pair = tuple[str | None, str | None]


def declared_specs(node: Node) -> dict[str, str]:
    properties = children(node, "additionalProperty")[:MAX_SPECS]
    return _as_dict((text(each.get("name")), _declared_value(each)) for each in properties)


def shown_specs(area: Area) -> dict[str, str]:
    """From the tables that are named or titled as such, or else from those that are laid out like one."""
    named: list[Pair] = []
    plain: list[Pair] = []
    for table in area.document.body.css(_TABLES)[:_MOST_TABLES]:
        around = [each for each in zones.ancestors(table, _LEVELS) if each.mem_id not in area.around_heading]
        names = " ".join(map(zones.names, around))
        if (
            not around
            or _TABS.search(zones.names(table))
            or _NO_SPECS.search(names)
            or len(named) >= MAX_SPECS
        ):
            continue
        start = area.view.flow.start(table)
        lower = area.view.flow.lower
        title = _TITLE.search(lower, max(0, start - _TITLE_REACH), lower.find("\n", start) + 1)
        is_named = title or _NAME.search(names)
        is_laid_out = not named and start > area.top and table.css_first("th + td, dt")
        if not (is_named or is_laid_out) or not area.owns(table, unless=zones.OVERLAY):
            continue
        rows = list(islice(_pairs(area, table), MAX_SPECS))
        if is_named and (len(rows) >= _FEWEST_ROWS or table.tag in ("table", "dl")):
            named += rows
        elif len(rows) >= _FEWEST_ROWS and not area.view.count_prices(area.view.flow.span(table)):
            plain += rows
    return _as_dict(named or plain)


def _declared_value(node: Node) -> str | None:
    values = ", ".join(filter(None, map(text, structured.values(node.get("value")))))
    return f"{values} {text(node.get('unitText')) or ''}".strip() if values else None


def _pairs(area: Area, table: LexborNode) -> Iterator[Pair]:
    flow = area.view.flow
    if table.tag == "dl":
        for term in table.css("dt"):
            if values := [flow.text_in(each, MAX_LINE) for each in _definitions(term)]:
                yield flow.text_in(term), ", ".join(values)
        return
    for row in table.css("tr") if table.tag == "table" else table.iter():
        cells = [each for each in islice(row.iter(), _MOST_CELLS) if flow.text_in(each) not in ("", ":")]
        if row.css_first("select, input, table") or (row.parent and row.parent.tag == "thead"):
            continue
        if len(cells) == 2 and not row.text(deep=False).strip(" :\n\t"):
            yield flow.text_in(cells[0]), flow.text_in(cells[1], MAX_LINE)
        elif row.tag == "li":
            label, _, value = flow.text_in(row, MAX_LINE).partition(":")
            yield label, value


def _definitions(term: LexborNode) -> Iterator[LexborNode]:
    after = term.next
    while after is not None and (after.tag == "dd" or not after.is_element_node):
        if after.tag == "dd" and not after.css_first("select, input, table, h2, h3"):
            yield after
        after = after.next


def _as_dict(pairs: Iterable[Pair]) -> dict[str, str]:
    specs: dict[str, str] = {}
    for label, value in pairs:
        label, value = storable(label or "").strip(" :："), storable(value or "").strip()
        if value and 0 < len(label) <= _LONGEST_LABEL and len(specs) < MAX_SPECS:
            specs.setdefault(label, value.replace(" ,", ","))
    return specs
