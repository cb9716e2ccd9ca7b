"""Candidates for the rating and the number of reviews."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from crawler.extract import structured
from crawler.extract.document import Document
from crawler.extract.product import accounts
from crawler.extract.product.evidence import Evidence
from crawler.extract.product.rating import Ratings
from crawler.extract.resolver import weights
from crawler.extract.resolver.candidates import Candidate, Slot, key_of, offered
from crawler.extract.words import any_word

_VALUE = r"""\\?["']?\s?[:=]\s?\\?["']?"""  # between a key and its value, also in JSON within a string
# It opens with fixed letters, by which megabytes of script are searched quickly.
_COUNT = re.compile(rf"ount{_VALUE}(\d{{1,9}})\b")
_COUNT_KEY = re.compile(rf"(?i){any_word('state_keys.review_count')}\Z")
_SCORE = re.compile(rf"(?i)\b{any_word('state_keys.rating')}{_VALUE}([1-4](?:\.\d+)?|5(?:\.0+)?)(?![\d.])")
# In characters of script.
_LONGEST_KEY = 20
_TO_THE_SCORE = 80
_TO_THE_NAME = 300


class _Scripted(NamedTuple):
    rating: float | None
    review_count: int
    key: str
    is_named: bool  # the product's name stands just before it


def declared(page: Evidence, name: str) -> list[Candidate]:
    found = accounts.in_markup(page, name)
    for each in found:
        each.signals += [weights.COUNTS_ONLY_ITS_OWN] * page.shared(_counts_only_its_own)
    return found


def shown(page: Evidence, name: str) -> list[Candidate]:
    ratings = page.area.lasting(Ratings)
    return offered(ratings.rating if name == "rating" else ratings.count, Slot("page", label=name))


def in_scripts(page: Evidence, name: str) -> Iterator[Candidate]:
    """What a script is to print. Several that are not named for the product are those of other products."""
    pairs = page.document.lasting(_scripted, page.value("name"))
    named = [each for each in pairs if each.is_named]
    for each in (named or pairs)[:1] if len({one[:2] for one in named or pairs}) == 1 else ():
        if name == "rating":
            signals = [weights.UNNAMED_IN_A_SCRIPT] * (not named)
            yield from offered(each.rating and round(each.rating, 2), Slot("state", each.key), *signals)
        elif each.rating and key_of(each.rating) == key_of(page.value("rating")):
            yield from offered(each.review_count, Slot("state", each.key))


def _counts_only_its_own(page: Evidence) -> bool:
    """Some markup counts and averages only the reviews that it holds, which are the first page's."""
    count = next((each.value for each in accounts.in_markup(page, "review_count")), None)
    held = {len(structured.values(node.get("review"))) for node in page.nodes}
    return bool(count and count in held and (page.area.lasting(Ratings).written_reviews() or 0) > count)


def _scripted(document: Document, name: str | None) -> list[_Scripted]:
    found = []
    for _, source, _ in document.scripts_with("ount"):
        for count in _COUNT.finditer(source):
            start = count.start()
            if not (key := _COUNT_KEY.search(source, max(0, start - _LONGEST_KEY), start + len("ount"))):
                continue
            scores = _SCORE.finditer(source, max(0, start - _TO_THE_SCORE), count.end() + _TO_THE_SCORE)
            score = min(scores, key=lambda each: abs(each.start() - start), default=None)
            is_named = bool(name and _names(source[max(0, start - _TO_THE_NAME) : start], name))
            rating = float(score[1]) if score and int(count[1]) else None
            if score or not int(count[1]):
                found.append(_Scripted(rating, int(count[1]), key[0], is_named))
    return found


def _names(before: str, name: str) -> bool:
    """Whether the name is a whole value, in an object that is still open."""
    start = before.rfind(f'"{name}"')
    return start >= 0 and before.count("}", start) <= before.count("{", start) and "},{" not in before[start:]
