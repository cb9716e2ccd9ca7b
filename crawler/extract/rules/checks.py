"""Checks on the tables of a rules file. A mistake is one line that names its key, and never a value."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from crawler.errors import WrongUsage
from crawler.extract.rules.selectors import CONSTANT, LANGUAGES, Rule, compile_rule
from crawler.extract.values.text import squeeze

_MOST_ALTERNATIVES = 20
_CUTS = ("after", "before")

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
    "host": "shop",
    "hosts": "shop",
    "site": "shop",
    "sites": "shop",
    "form": "fields",
    "data": "fields",
    "success": "logged_in",
}


def mistake(key: str, reason: str) -> WrongUsage:
    return WrongUsage(f"in the rules file, {key if key.isprintable() else repr(key)} {reason}")


def lower_case(table: dict[str, Any], prefix: str) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise mistake(prefix + key, "is given twice")
        lowered[key.lower()] = value
    return lowered


def table_at(tables: dict[str, Any], name: str, prefix: str) -> dict[str, Any]:
    table = tables.get(name, {})
    if not isinstance(table, dict):
        raise mistake(prefix + name, f"must be a table: write [{prefix}{name}] on a line of its own")
    return table


def check_known(
    key: str, known: Collection[str], prefix: str, *, elsewhere: Mapping[str, Collection[str]] | None = None
) -> None:
    """`elsewhere` holds other tables' keys, in case this one is only misplaced."""
    if key in known:
        return
    guess = _USUAL_GUESSES.get(key)
    close = [guess] if guess in known else get_close_matches(key, known, n=1)
    misplaced = [f"{name}.{key}" for name, keys in (elsewhere or {}).items() if key in keys]
    if meant := misplaced[:1] or [f"{prefix}{each}" for each in close]:
        raise mistake(prefix + key, f"is not a known key; did you mean {meant[0]}?")
    raise mistake(prefix + key, f"is not a known key; choose from {', '.join(known)}")


def parse_rule(key: str, value: object, *, is_within_review: bool = False) -> Rule:
    """A selector, or a list of them of which the first that matches counts."""
    written = value if isinstance(value, list) and value else [value]
    if len(written) > _MOST_ALTERNATIVES:
        raise mistake(key, f"has more than {_MOST_ALTERNATIVES} selectors")
    *earlier, rule = (_one_rule(key, each, is_within_review) for each in written)
    for each in reversed(earlier):
        rule = replace(each, otherwise=rule)
    return rule


def _one_rule(key: str, value: object, is_within_review: bool) -> Rule:
    if isinstance(value, str):
        value = {"xpath" if value.lstrip().startswith(("/", "./", "(")) else "css": value}
    if not isinstance(value, dict):
        raise mistake(key, 'must be a selector in quotes, { xpath = "..." } or { jmespath = "..." }')
    given = lower_case(value, f"{key}.")
    for language in given:
        check_known(language, (*LANGUAGES, *_CUTS), f"{key}.")
    after, before = (given.pop(name, "") for name in _CUTS)
    if not (isinstance(after, str) and isinstance(before, str)):
        raise mistake(key, "needs words in quotes for after and before")
    if len(given) != 1:
        raise mistake(key, "needs exactly one of css, xpath, jmespath and value")
    [(language, expression)] = given.items()
    if not isinstance(expression, str) or not expression.strip():
        raise mistake(key, f"needs a {'text' if language == CONSTANT else 'selector'} in quotes")
    if language == "xpath" and is_within_review and expression.lstrip("( ").startswith("/"):
        raise mistake(key, "would search the whole page, not one review; begin it with a dot: .//")
    try:
        return replace(compile_rule(language, expression), after=squeeze(after), before=squeeze(before))
    except ValueError as error:
        raise mistake(key, f"is not valid {language}: {error}") from None
