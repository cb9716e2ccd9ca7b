"""Patterns for what shops call a review and its parts.

Those that are searched for take lower-case text: that is several times faster than IGNORECASE, and they run
on every link and line.
"""

import re

from crawler.extract.words import any_word

_REVIEWS = re.compile(any_word("reviews.mentions"))


def mentions_reviews(text: str) -> bool:
    return _REVIEWS.search(text.lower()) is not None


NONE_YET = re.compile(any_word("reviews.none"))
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

_COUNT = (  # "12", or "12 of 15"
    rf"(?<![\w.,])(\d{{1,3}}(?:[.,]\d{{3}})?|\d{{4,6}}|{any_word('reviews.one')})"
    r" ?(?:(?:out )?\w{1,3} [\d.,]{1,7} )?"
)
COUNTED_VOTES = re.compile(
    rf"{_COUNT}{any_word('reviews.votes')}|{any_word('reviews.votes')}: ?(\d{{1,6}})", re.IGNORECASE
)
_ONLY_VOTES = re.compile(
    rf"(?i)(?:\w{{1,3}} )?(?:{COUNTED_VOTES.pattern})\W{{0,3}}"
    rf"|{_HELPFUL}\W{{1,3}}\d{{1,6}}\W?|{any_word('reviews.vote_prompt')}.{{0,30}}"
)
# "Colour: Red | Size: 2 L". A value in lower case may be the author's: "Size: too small".
_CHOICE = r"[^\W\d][\w ]{0,24} ?[:：] ?[^:：|;!?]{1,40}"
VARIANT = re.compile(
    rf"^(?=(?:.{{0,80}}[|,;/·] ?)?(?i:{any_word('reviews.variant_label')}) ?[:：] ?(?:[^\sa-zß-ÿа-я]|.*\|))"
    rf"{_CHOICE}(?:(?: ?[|,;/·] ?){_CHOICE}){{0,4}}(?<![a-z]\.)$"
)

_LONGEST_DETAIL = 200


def is_detail(text: str) -> bool:
    """Whether a line is the shop's note of the variant that was bought, or of the votes."""
    if len(text) > _LONGEST_DETAIL:
        return False
    return bool(((":" in text or "：" in text) and VARIANT.match(text)) or _ONLY_VOTES.fullmatch(text))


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
