"""Numbered pagers: the link whose number is one more than this page's."""

import re
from collections import defaultdict

from selectolax.lexbor import LexborNode

from crawler.extract.addresses import page_numbers
from crawler.extract.document import Document
from crawler.extract.paging.words import CURRENT_NAME, NOT_A_PAGER, PAGER_NAME
from crawler.extract.visible.zones import ancestors, names
from crawler.extract.words import any_word

_A_CHOICE = re.compile(any_word("pager_names.choice"))
_OF_ALL = re.compile(rf"(?:{any_word('paging.of')}|/)\s+\d+")
_MAX_PAGERS = 30


def numbered_next(document: Document, links: list[tuple[LexborNode, str, int]]) -> str | None:
    """`links` holds each link that is labelled with a number: its element, URL and number."""
    pagers: dict[int, list[tuple[LexborNode, str, int]]] = defaultdict(list)
    boxes: dict[int, LexborNode] = {}
    for entry in links:
        box = _box(entry[0])
        boxes[box.mem_id] = box
        pagers[box.mem_id].append(entry)
    best, best_score = None, 1
    for key, members in list(pagers.items())[:_MAX_PAGERS]:
        named = " ".join(names(node) for node in ancestors(boxes[key], 3))
        marked = _current(boxes[key], {number for _, _, number in members})
        current = marked or page_numbers.page_number(document.url) or 1
        for _, url, number in members:
            if (
                number != current + 1
                or NOT_A_PAGER.search(named)
                or page_numbers.goes_back(url, document.url)
            ):
                continue
            paged, in_pager = page_numbers.is_paged(url), bool(PAGER_NAME.search(named))
            same = page_numbers.same_run(url, document.url)
            counts_up = same and marked is not None and not _A_CHOICE.search(url.replace(document.url, ""))
            score = (paged or in_pager or counts_up) * (paged + in_pager + 2 * same + (marked is not None))
            if score > best_score and (same or marked):
                best, best_score = url, score
    return best


def _box(link: LexborNode) -> LexborNode:
    """The nearest element around a numbered link that holds more than that link."""
    label = link.text(strip=True)
    box = link
    for box in ancestors(link, 4):
        if box.mem_id != link.mem_id and (box.tag in ("ul", "ol", "nav") or box.text(strip=True) != label):
            break
    return box


def _current(box: LexborNode, linked: set[int]) -> int | None:
    """The number that is marked as current, or else the one that is no link and stands beside one."""
    for element in box.css("[aria-current], [class]")[:200]:
        if element.attributes.get("aria-current") in ("page", "true") or CURRENT_NAME.search(names(element)):
            numbers = re.findall(r"\d+", element.text()[:200])
            if len(numbers) == 1 and len(numbers[0]) < 5:
                return int(numbers[0])
    text = _OF_ALL.sub("", box.text(separator=" ")[:2000])
    unlinked = [int(number) for number in re.findall(r"\b\d{1,4}\b", text) if int(number) not in linked]
    beside = [number for number in unlinked if number + 1 in linked and (number == 1 or number - 1 in linked)]
    return next(iter(beside or [number for number in unlinked if number - 1 == max(linked)]), None)
