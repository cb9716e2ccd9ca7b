"""A rules file, checked in full before anything is fetched."""

import tomllib
from collections.abc import Collection
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from crawler.errors import WrongUsage
from crawler.extract.rules.overrides import Rules
from crawler.extract.rules.selectors import LANGUAGES, Rule, compile_rule
from crawler.extract.rules.values import PRODUCT_FIELDS, REVIEW_FIELDS

VERSION = 1
MAX_SIZE = 65_536

_KEYS: dict[str, Collection[str]] = {
    "product": PRODUCT_FIELDS,
    "listing": ("products", "next"),
    "reviews": ("link", "next", "block", *REVIEW_FIELDS),
}
# Names that people try, and that are spelt nothing like the right one.
_USUAL_GUESSES = {
    "date": "published",
    "text": "body",
    "stars": "rating",
    "title": "name",
    "stock": "availability",
    "links": "products",
    "item": "block",
    "id": "review_id",
    "comments": "reviews",
    "search": "listing",
}


@lru_cache(maxsize=32)
def parse(text: str) -> Rules:
    """Raises WrongUsage, naming the key at fault. Cached, as every page of a job brings the same text."""
    if len(text) > MAX_SIZE:
        raise WrongUsage(f"the rules file is longer than the limit of {MAX_SIZE:,} characters")
    try:
        tables = _lower_case(
            tomllib.loads(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")), ""
        )
    except (ValueError, RecursionError) as error:
        raise WrongUsage(f"the rules file is not valid TOML: {error}") from None
    _check_version(tables.pop("version", VERSION))
    rules: dict[str, dict[str, Rule]] = {name: {} for name in _KEYS}
    for name, table in tables.items():
        _check_known(name, _KEYS, "")
        if not isinstance(table, dict):
            raise _mistake(name, f"must be a table: write [{name}] on a line of its own")
        for key, value in _lower_case(table, f"{name}.").items():
            _check_known(key, _KEYS[name], f"{name}.")
            rules[name][key] = _rule(f"{name}.{key}", value)
    _check_review_languages(rules["reviews"])
    return Rules(**rules)


def _mistake(key: str, reason: str) -> WrongUsage:
    return WrongUsage(f"in the rules file, {key if key.isprintable() else repr(key)} {reason}")


def _lower_case(table: dict[str, Any], prefix: str) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise _mistake(prefix + key, "is given twice")
        lowered[key.lower()] = value
    return lowered


def _check_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise _mistake("version", f"must be the number {VERSION}")
    if version > VERSION:
        raise _mistake("version", f"is {version}, and this crawler reads version {VERSION}; upgrade it")


def _check_known(key: str, known: Collection[str], prefix: str) -> None:
    if key in known:
        return
    guess = _USUAL_GUESSES.get(key)
    close = [guess] if guess in known else get_close_matches(key, known, n=1)
    elsewhere = [f"{name}.{key}" for name, keys in _KEYS.items() if key in keys and prefix.count(".") < 2]
    if meant := elsewhere[:1] or [f"{prefix}{each}" for each in close]:
        raise _mistake(prefix + key, f"is not a known key; did you mean {meant[0]}?")
    raise _mistake(prefix + key, f"is not a known key; choose from {', '.join(known)}")


def _rule(key: str, value: object) -> Rule:
    if isinstance(value, str):
        value = {"xpath" if value.lstrip().startswith(("/", "./", "(")) else "css": value}
    if not isinstance(value, dict):
        raise _mistake(key, 'must be a selector in quotes, { xpath = "..." } or { jmespath = "..." }')
    given = _lower_case(value, f"{key}.")
    for language in given:
        _check_known(language, LANGUAGES, f"{key}.")
    if len(given) != 1:
        raise _mistake(key, "needs exactly one of css, xpath and jmespath")
    [(language, expression)] = given.items()
    if not isinstance(expression, str) or not expression.strip():
        raise _mistake(key, "needs a selector in quotes")
    is_within_review = key.startswith("reviews.") and key.removeprefix("reviews.") in REVIEW_FIELDS
    if language == "xpath" and is_within_review and expression.lstrip("( ").startswith("/"):
        raise _mistake(key, "would search the whole page, not one review; begin it with a dot: .//")
    try:
        return compile_rule(language, expression)
    except ValueError as error:
        raise _mistake(key, f"is not valid {language}: {error}") from None


def _check_review_languages(rules: dict[str, Rule]) -> None:
    is_json = "block" in rules and rules["block"].language == "jmespath"
    for key in REVIEW_FIELDS:
        if key in rules and (rules[key].language == "jmespath") != is_json:
            raise _mistake(f"reviews.{key}", "and reviews.block must both be jmespath, or neither")
