"""The elements that may each hold one review, in groups of look-alikes, the likeliest group first."""

import re
from collections import Counter
from functools import lru_cache

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.reviews import words
from crawler.extract.reviews.roles import names_of, words_of

MAX_CANDIDATES = 5000

Group = list[LexborNode]

_MARKED = '[itemprop="review" i], [itemprop="reviews"], [itemtype$="/Review" i], [typeof$="Review"]'
# Each selector costs a pass over the page, so only the page's own language adds to the English ones.
_STEMS = {
    "de": ("bewertung", "rezension", "kommentar"),
    "fr": ("avis",),
    "es": ("opinion", "resena", "comentario", "valoracion"),
    "it": ("recension", "opinion"),
    "pt": ("avalia", "comentario", "opinia"),
    "nl": ("beoordeling",),
    "pl": ("opini", "recenzj"),
}
_ONE_REVIEW = re.compile(
    r"\b(?:h?review|rev|comment|bewertung|kundenbewertung|rezension|kommentar|avis|commentaire|opinion|opinione"
    r"|resena|comentario|valoracion|recensione|commento|avaliacao|opiniao|beoordeling|opinia|recenzja)"
    r"(?:(?:s|en|es)?(?: list)? (?:item|card|entry|single|tile|row)|(?P<loose> (?:container|wrapper|wrap|block|box)))?$"
)
_CUES = ", ".join(
    (
        'time, [class*="star" i], [class*="rating" i], [data-rating], [aria-label*="5"], [title*="5"], [alt*="5"]',
        "svg + svg + svg + svg + svg",
        *(f':lexbor-contains("{text}")' for text in ("★", "⭐", "5", "20")),
    )
)
_CUE_TEXT = re.compile(
    r"[★⭐]|\d ?(?:/|[a-z]{1,3} ?(?:of )?) ?(?:5|10)\b|\b20[0-3]\d(?!\d)|\d ?(?:st[ae]|étoi|estr)", re.I
)
_CUE_NAME = re.compile(r"(?<![a-z])(?:stars?|rating)(?![a-z])|Stars?(?![a-z])|Rating")
_NO_CUES = frozenset(("script", "style", "option", "title", "meta", "html", "body"))
_HEADINGS = frozenset(("h1", "h2", "h3"))


def marked_groups(document: Document) -> list[Group]:
    """Elements that schema.org markup calls a review."""
    return [group] if (group := document.tree.css(f":is({_MARKED})")[:MAX_CANDIDATES]) else []


def named_groups(document: Document) -> list[Group]:
    """Elements named like `review`, `review-item` or `commentCard`."""
    stems = ("rev", "comment", *_STEMS.get((document.language or "")[:2].lower(), ()))
    selectors = [f'[class*="{stem}" i]' for stem in stems]
    selectors += ["[data-review-id]", '[data-hook="review"]', '[data-testid*="review" i]']
    groups: dict[tuple[int, str], Group] = {}
    for element in document.tree.css(f":is({', '.join(selectors)}):not(span, a, p, body, h2, h3, h4, time)")[
        :MAX_CANDIDATES
    ]:
        attributes = element.attributes
        key = _review_name(names_of(attributes)) or (
            (0, element.tag or "") if "data-review-id" in attributes else None
        )
        if key:
            groups.setdefault(key, []).append(element)
    # Of two single elements the inner is the review and the outer its section; of two lists, the outer has more fields.
    ranked = [
        ((-len(group), key[0], order if len(group) > 1 else -order), group)
        for order, (key, group) in enumerate(groups.items())
    ]
    return [group for _, group in sorted(ranked, key=lambda each: each[0])]


@lru_cache(maxsize=4096)
def _review_name(names: str) -> tuple[int, str] | None:
    for name in names.split()[:20]:
        phrase = " ".join(words_of(name))
        if found := _ONE_REVIEW.search(phrase):
            is_part = bool(found["loose"]) or len(re.findall("rev|comment", phrase)) > 1
            return int(is_part), phrase
    return None


def repeated_groups(document: Document) -> list[Group]:
    """With no names to go by: the elements that hold stars or a date and stand beside others that do."""
    holders: dict[int, tuple[LexborNode, int]] = {}
    branches: Counter[int] = Counter()
    cues = [cue for cue in document.tree.css(f"body :is({_CUES})")[:MAX_CANDIDATES] if _is_cue(cue)]
    for cue in cues:
        element = cue
        while (
            element.mem_id not in holders and (parent := element.parent) is not None and element.tag != "body"
        ):
            holders[element.mem_id] = element, parent.mem_id
            branches[parent.mem_id] += 1
            element = parent
    groups: dict[tuple[int, str | None], Group] = {}
    for identity, (element, parent_id) in holders.items():
        if identity in branches:
            groups.setdefault((parent_id, element.tag), []).append(element)
    several = sorted((group for group in groups.values() if len(group) > 1), key=len, reverse=True)
    return several + [group for group in groups.values() if len(group) == 1 and _stands_alone(group[0])]


def _is_cue(element: LexborNode) -> bool:
    tag = element.tag
    if tag in _NO_CUES:
        return False
    if tag in ("time", "svg"):
        return True
    text = element.text(deep=False)
    if len(text) < 300 and _CUE_TEXT.search(text):
        return True
    return any(
        value and (name == "data-rating" or (_CUE_NAME if name == "class" else _CUE_TEXT).search(value[:200]))
        for name, value in element.attributes.items()
        if name in ("class", "data-rating", "aria-label", "title", "alt")
    )


def _stands_alone(element: LexborNode) -> bool:
    """A list's only item, or what follows the heading "Reviews"."""
    if element.tag in ("li", "article", "tr", "blockquote"):
        return True
    parent = element.parent
    if parent is None or parent.tag == "body":
        return element.tag in ("div", "section")
    siblings = list(zip(range(8), parent.iter(), strict=False))
    headed = any(each.tag in _HEADINGS and words.REVIEWS.search(each.text()[:120]) for _, each in siblings)
    return headed or (len(siblings) == 1 and element.tag == "div")
