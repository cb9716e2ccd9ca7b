"""What an element of a review is for, going by its schema.org property, its names and its tag."""

import re
from enum import IntEnum, auto
from functools import lru_cache

from crawler.extract.words import any_word, word_list

Attributes = dict[str, str | None]


class Role(IntEnum):
    """When an element's names disagree, the later role wins."""

    PLAIN = 0
    TEXT = auto()  # named only "text" or "content"
    HEADING = auto()
    BODY = auto()
    TITLE = auto()
    AUTHOR = auto()
    RATING = auto()
    DATE = auto()
    VERIFIED = auto()
    ASIDE = auto()  # may state a rating or a date, but is neither the review's text nor its author
    VARIANT = auto()
    PRODUCT = auto()
    NOISE = auto()
    REPLY = auto()
    MARKED_AUTHOR = auto()
    MARKED_TITLE = auto()
    MARKED_BODY = auto()


# Before Python 3.12, looking a member up on its enum took a tenth of the time that a review takes to read.
PLAIN = Role.PLAIN
TEXT = Role.TEXT
HEADING = Role.HEADING
BODY = Role.BODY
TITLE = Role.TITLE
AUTHOR = Role.AUTHOR
RATING = Role.RATING
DATE = Role.DATE
VERIFIED = Role.VERIFIED
ASIDE = Role.ASIDE
VARIANT = Role.VARIANT
PRODUCT = Role.PRODUCT
NOISE = Role.NOISE
REPLY = Role.REPLY
MARKED_AUTHOR = Role.MARKED_AUTHOR
MARKED_TITLE = Role.MARKED_TITLE
MARKED_BODY = Role.MARKED_BODY

# These bound the work on a hostile class attribute.
MOST_CLASSES = 20
_LONGEST_NAME = 80


def _table(words: dict[Role, str]) -> dict[str, Role]:
    return {word: role for role, listed in words.items() for word in listed.split()}


_BY_PROPERTY = _table(
    {
        MARKED_AUTHOR: "author creator",
        MARKED_TITLE: "name headline",
        MARKED_BODY: "reviewbody description text",
        RATING: "reviewrating ratingvalue",
        DATE: "datepublished datecreated",
        REPLY: "comment",
        PRODUCT: "itemreviewed",
        NOISE: "publisher aggregaterating datemodified bestrating worstrating",
    }
)
_BY_TAG = _table(
    {
        NOISE: "script style noscript template form fieldset select textarea nav button iframe -comment",
        HEADING: "h2 h3 h4 h5 h6",
        DATE: "time relative-time",
        AUTHOR: "cite address",
        RATING: "meter",
    }
)
_BY_WORD = {
    word: role
    for role in (TEXT, BODY, TITLE, AUTHOR, RATING, DATE, VERIFIED, ASIDE, VARIANT, NOISE, REPLY)
    for word in word_list(f"review_roles.{role.name.lower()}")
}
_NEUTRAL = frozenset(word_list("review_names.neutral"))
_STATES = frozenset(word_list("review_names.styles"))
_SHOP = frozenset(word_list("review_names.shop"))
_REVIEW = frozenset(word_list("review_names.owner"))
_WORD = re.compile(r"[A-Z]?[a-z]+(?:11y)?|[A-Z]+(?![a-z])")
# The suffixes that CSS modules and BEM put after a name.
_SUFFIX = re.compile(r"--.*|_+(?=[\w-]{0,7}\d|[\w-]{1,6}[A-Z][\w-]{0,3}[A-Z])[\w-]{5,8}$|_(?=\w*[A-Z])\w{5}$")
# A reply may have a review's own class, and differ only by a state such as `is-answer` or `review--reply`.
_IS_A_REPLY = re.compile(rf"(?:^is[-_]+|(?<!has)(?<!with)(?<!no)--(?:is-)?){any_word('replies.answer')}$")
_NAMING = re.compile(r"class|data-(?:hook|test-?id|test|qa|ui|automation(?:-id)?|role|cy)")
_RATED = re.compile(r"data-(?:[\w-]*-)?(?:rating|rated|score|stars)")


def words_of(name: str) -> list[str]:
    """`["review", "author"]` from `ReviewAuthor_3xK9q`."""
    return [word.lower() for word in _WORD.findall(_SUFFIX.sub("", name[:_LONGEST_NAME]))]


def names_of(attributes: Attributes) -> str:
    """An element's classes, and the names that it has for its shop's own tests."""
    naming = _kinds(tuple(attributes))[0]
    if len(naming) == 1:
        return attributes[naming[0]] or ""
    return " ".join([attributes[name] or "" for name in naming])


def role_of(tag: str, attributes: Attributes) -> Role:
    if not attributes:
        return _BY_TAG.get(tag, PLAIN)
    if len(attributes) == 1 and "class" in attributes:
        return _named_role(tag, attributes["class"] or "")
    if (marked := attributes.get("itemprop") or attributes.get("property")) and (
        role := _marked_role(marked)
    ):
        return role
    return _named_role(tag, names_of(attributes)) or _kinds(tuple(attributes))[1]


def label_of(attributes: Attributes) -> str | None:
    return attributes.get("aria-label") or attributes.get("title") or attributes.get("alt")


@lru_cache(maxsize=2048)
def _kinds(attributes: tuple[str, ...]) -> tuple[tuple[str, ...], Role]:
    """Which of these attributes hold names, and the role that the others suggest."""
    role = PLAIN
    for name in attributes:
        if _RATED.fullmatch(name):
            role = RATING
        elif name.startswith("data-") and name.endswith(("-date", "-time", "username", "author")):
            role = _BY_WORD.get(name.rpartition("-")[2], role)
    return tuple(filter(_NAMING.fullmatch, attributes)), role


@lru_cache(maxsize=256)
def _marked_role(properties: str) -> Role:
    roles = (_BY_PROPERTY.get(name.rpartition(":")[2], PLAIN) for name in properties.lower().split())
    return max(roles, default=PLAIN)


@lru_cache(maxsize=8192)
def _named_role(tag: str, names: str) -> Role:
    by_tag = _BY_TAG.get(tag, PLAIN)
    role = max(map(_role_in, names.split()[:MOST_CLASSES]), default=PLAIN)
    if by_tag is NOISE:
        return role if tag == "button" and role in (AUTHOR, RATING) else by_tag
    return by_tag if tag == "time" or (by_tag and role <= TEXT) else role


@lru_cache(maxsize=8192)
def _role_in(name: str) -> Role:
    """The last word that says anything decides: `review-title-text` is a title."""
    if _IS_A_REPLY.search(name):
        return REPLY
    words = words_of(name)
    if not words or words[0] in _STATES or {"has", "with", "no"} & set(words) or re.search(r"[:\[]", name):
        return PLAIN
    if "text" in words[:2] and len(words) > 1 and words[0] != "review" and words[-1] != "text":
        return PLAIN  # a style, such as text-body or ui-text-title
    while len(words) > 1 and words[-1] in _NEUTRAL:
        words.pop()
    role = _BY_WORD.get(words[-1], PLAIN)
    before = words[-2] if len(words) > 1 else ""
    earlier = _BY_WORD.get(before, PLAIN)
    if (words[-1] == "product" and before) or (before == "product" and role in (AUTHOR, TITLE)):
        return PRODUCT
    if role is BODY and before in _SHOP:
        return REPLY
    if role in (TEXT, BODY) and earlier > BODY and before not in ("customer", "user", "rating"):
        return earlier
    if role is TEXT and (earlier is BODY or before in _REVIEW):
        return BODY
    if earlier is VERIFIED or (role is PLAIN and earlier is RATING and words[-1] != "list"):
        return earlier
    return role
