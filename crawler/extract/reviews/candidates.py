"""The elements that may each hold one review, in groups of look-alikes, the likeliest group first.

Each simple selector costs a pass over the whole page, so there are few of them. No group is ever cut: the
limits on a page's size bound the work, and a page past them fails.
"""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.reviews.roles import MOST_CLASSES, Attributes, names_of, words_of
from crawler.extract.words import any_word, word_list

Group = list[LexborNode]

_STEMS = word_list("review_names.stems", language="markup")
_ONE_REVIEW = re.compile(
    rf"\b{any_word('review_names.one')}(?:(?:s|en|es)?(?: list)?"
    rf" {any_word('review_names.item')}(?: root| container| wrapper)?"
    rf"|(?P<loose> {any_word('review_names.wrapper')}))?$"
)
_NEVER_BLOCKS = frozenset(("span", "a", "p", "body", "html", "h2", "h3", "h4", "time", "button", "form", "i"))
_CUE_TEXT = re.compile(
    r"[★⭐]|\d(?: ?(?:/|[a-z]{1,3} (?:of )?) ?(?:5|10)\b|\d{3}(?<=20\d\d)"
    rf"| ?{any_word('stars.initials')})|\w \w{{3,8}} {any_word('dates.ago_after')}$"
)
_CUE_NAME = re.compile(r"(?:star|rating)(?!t)|Star(?!t)|Rating")
_LONGEST_CUE = 300
_CUE_LABELS = ("aria-label", "title", "alt")


def marked_group(document: Document) -> Group:
    """Elements that schema.org markup calls a review."""
    if not document.is_marked_up:
        return []
    scopes = document.tree.css('[itemscope]:is([itemtype$="review" i], [itemprop$="review" i])')
    found = [each for each in scopes if _is_marked(each.attributes)]
    return found or document.tree.css('[typeof$="Review"]')


def _is_marked(attributes: Attributes) -> bool:
    name = attributes.get("itemtype") or f"/{attributes.get('itemprop')}"
    return name.lower().endswith("/review")


def named_elements(document: Document) -> list[LexborNode]:
    """Elements with a class that hints at reviews, in English or in the page's language."""
    stems = (*_STEMS, *word_list("review_names.stems", language=(document.language or "")[:2]))
    selectors = [*(f'[class*="{stem}" i]' for stem in stems), "[data-review-id]", '[data-testid*="eview"]']
    return document.select(f":is({', '.join(selectors)})")


def named_groups(elements: list[LexborNode]) -> list[Group]:
    """Those named like `review`, `review-item` or `commentCard`."""
    groups: dict[tuple[bool, str], Group] = {}
    for element in elements:
        if (tag := element.tag or "") not in _NEVER_BLOCKS:
            attributes = element.attributes
            key = _review_name(names_of(attributes))
            if key or "data-review-id" in attributes:
                groups.setdefault(key or (False, tag), []).append(element)
    # Of two single elements, the inner is the review. Of two lists, the outer has more of the fields.
    ranks = {
        key: (-len(group), key[0], order if len(group) > 1 else -order)
        for order, (key, group) in enumerate(groups.items())
    }
    return [groups[key] for key in sorted(groups, key=ranks.__getitem__)]


def is_named_as_review(element: LexborNode | None) -> bool:
    return bool(element and element.is_element_node and _review_name(names_of(element.attributes)))


@lru_cache(maxsize=4096)
def _review_name(names: str) -> tuple[bool, str] | None:
    """Whether it may be only a part or a wrapper of a review, and the name."""
    for name in names.split()[:MOST_CLASSES]:
        phrase = " ".join(words_of(name))
        if found := _ONE_REVIEW.search(phrase):
            return bool(found["loose"]) or len(re.findall("rev|comment", phrase)) > 1, phrase
    return None


def cues_within(section: LexborNode) -> list[LexborNode]:
    """The elements of a section that show stars or a date, in any way."""
    cues = []
    for element in section.traverse():
        tag = element.tag
        if tag in ("time", "svg") or (tag not in ("script", "style", "option") and _is_cue(element)):
            cues.append(element)
    return cues


def _is_cue(element: LexborNode) -> bool:
    text = element.text(deep=False)
    if len(text) < _LONGEST_CUE and _CUE_TEXT.search(text):
        return True
    for name, value in element.attributes.items():
        pattern = _CUE_NAME if name in ("class", "src") else _CUE_TEXT if name in _CUE_LABELS else None
        if name == "data-rating" or (value and pattern and pattern.search(value[:_LONGEST_CUE])):
            return True
    return False


def plain_cues(document: Document) -> list[LexborNode]:
    """The stars and dates of a whole page that are cheap to find."""
    selector = 'time, [class*="stars"], [class*="rating"]'
    if "★★" in document.view.flow.text:
        selector += ', span:lexbor-contains("★"), div:lexbor-contains("★")'
    return document.body.css(selector)


def repeated_groups(cues: list[LexborNode], within: LexborNode) -> list[Group]:
    """With no names to go by: siblings that each hold a cue, most numerous first, and then lone holders."""
    seen = {within.mem_id}
    children: dict[int, list[LexborNode]] = {}
    for element in cues:
        while element.mem_id not in seen and (parent := element.parent) is not None:
            seen.add(element.mem_id)
            children.setdefault(parent.mem_id, []).append(element)
            element = parent
    groups: list[Group] = []
    level = [within]
    while level:
        alike: dict[tuple[int, str | None], Group] = {}
        for parent in level:
            for child in children.get(parent.mem_id, ()):
                if child.mem_id in children or child.tag in ("li", "p", "div", "blockquote"):
                    alike.setdefault((parent.mem_id, child.tag), []).append(child)
        groups += alike.values()
        level = [child for group in alike.values() for child in group]
    return sorted(groups, key=len, reverse=True)
