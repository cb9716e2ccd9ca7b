"""Patterns for what shops call a review and its parts.

Those that are searched for take lower-case text: that is several times faster than IGNORECASE, and they run
on every link and line.
"""

import re

from crawler.extract.words import any_word

_REVIEWS = re.compile(any_word("reviews.mentions"))


def mentions_reviews(text: str) -> bool:
    return _REVIEWS.search(text.lower()) is not None


QUESTIONS = re.compile(any_word("reviews.questions"))
# Headings over things that look like this product's reviews and are not.
OTHER_TOPIC = re.compile(any_word("reviews.other_topic"))

VERIFIED = re.compile(any_word("reviews.verified"))
NEGATION = re.compile(rf"\b{any_word('reviews.negation')}$")
PURCHASE = re.compile(rf"(?i)\b{any_word('reviews.purchase')}\b")

_SHOP = f"(?:the )?{any_word('replies.shop')}"
_ANSWER = any_word("replies.answer")
_FROM = any_word("replies.from")
REPLY_LABEL = re.compile(
    rf"(?i)\W{{0,3}}(?:(?:(?:{_SHOP}(?: owner)?(?:['’]s)?[ -]?|{any_word('replies.our')} ){_ANSWER}"
    rf"|{any_word('replies.label')}|{_ANSWER}(?: {_FROM}\b[^:.!?]{{0,50}})?)\s*(?::|$)"
    rf"|[^:.!?]{{1,40}} {any_word('replies.answered')}(?:[^:.!?]{{0,30}}:|$)"
    rf"|{any_word('replies.unspaced_label')}[:：]?)\s*"
)

_HELPFUL = any_word("reviews.helpful")
# Whole lines that belong to the page's furniture.
FURNITURE = re.compile(
    rf"(?i){any_word('reviews.furniture')}|(?:\d|one person).{{3,50}}{_HELPFUL}\W?"
    rf"|.{{0,50}}{_HELPFUL}(?: to you)? ?\?.{{0,40}}|[\W\d]{{1,12}}(?<=[\d)|·•:,–—-])"
)

_WROTE = any_word("bylines.written")
BY = re.compile(
    rf"(?:(?i:{_WROTE} {any_word('bylines.written_by')}|{any_word('bylines.by')})"
    rf"|{any_word('bylines.by_in_lower_case')})(?:[:\s]+|$)"
)
HONORIFIC = re.compile(rf"\s+{any_word('bylines.honorifics')}$")
# What stands around a name in a byline.
BYLINE_FILLER = re.compile(
    rf"\b(?:(?i:{_WROTE}\b(?: {any_word('bylines.written_on')}\b)?"
    rf"|{any_word('bylines.says', 'bylines.filler')})"
    rf"|{any_word('bylines.written_on', 'bylines.filler_in_lower_case')})\b"
    r"|\b\d\d?:\d\d(?::\d\d)?(?: ?[APap][Mm]| Uhr)?"
)
