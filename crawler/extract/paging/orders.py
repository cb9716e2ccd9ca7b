"""The same listing in another of the sort orders that its page offers."""

import re
from collections.abc import Iterator

from crawler.extract.addresses import page_numbers
from crawler.extract.addresses.url_parts import parameters, segments, without
from crawler.extract.document import Document
from crawler.extract.words import any_word

_SORTS = re.compile(any_word("urls.sort"), re.IGNORECASE)
_FEW_TIES = re.compile(any_word("urls.strict_order"), re.IGNORECASE)
_MOST_CHOICES = 200


def in_another_order(document: Document) -> str | None:
    """The address of its first page, by name or price where that is offered, since those have few ties."""
    asked = parameters(document.url)
    others = [(name, value) for name, value in _choices(document) if value and asked.get(name) != value]
    choice = next((each for each in others if _FEW_TIES.search(each[1])), next(iter(others), None))
    if not choice:
        return None
    unpaged = without(document.url, lambda name: page_numbers.is_paged(f"?{name}=2"))
    return page_numbers.with_parameter(page_numbers.on_page_one(unpaged), *choice)


def _choices(document: Document) -> Iterator[tuple[str, str]]:
    """Each parameter and value that a menu or a link of the page sorts by."""
    addresses = [href for _, href in document.links if "sort" in href.lower() or "order" in href.lower()]
    for option in document.tree.css('select:is([name*="sort" i], [id*="sort" i], [name*="order" i]) option'):
        value, name = option.attrs.get("value") or "", option.parent and option.parent.attrs.get("name")
        if "?" in value:
            addresses.append(value)
        elif name and _SORTS.fullmatch(name) and "selected" not in option.attrs:
            yield name, value
    for href in addresses[:_MOST_CHOICES]:
        if (url := document.absolute(href)) and segments(url)[:1] == segments(document.url)[:1]:
            yield from (pair for pair in parameters(url).items() if _SORTS.fullmatch(pair[0]))
