"""The arguments of `teach`: each address, and the values that its page shows."""

import re
from collections.abc import Sequence

from crawler.domains import same_shop
from crawler.errors import WrongUsage
from crawler.extract.document import Document
from crawler.extract.page import Page
from crawler.extract.rules.checks import check_known
from crawler.extract.rules.file import KEYS, check_extra_name
from crawler.extract.rules.teaching.specimen import Field, Specimen
from crawler.extract.values import money
from crawler.extract.values.text import MAX_LINE, squeeze, storable
from crawler.items import shop_of
from crawler.urls import start_url

_URL = re.compile(r"\s*https?://", re.IGNORECASE)
_TABLES = {"review": "reviews"} | {name: name for name in KEYS}
_CURRENCY = Field("product", "currency")
_MOST_PAGES = 6

Examples = dict[str, dict[Field, str]]  # by address


def parse_examples(words: Sequence[str], constants: Sequence[str]) -> tuple[Examples, dict[Field, str]]:
    """Also the constants. A currency is one, since no page spells out which `$` it means."""
    if not (words and _URL.match(words[0])):
        raise WrongUsage(
            "give a page's URL and a value on it, as in: teach https://shop.example/kettle price=21.99"
        )
    examples: Examples = {}
    fixed = dict(map(_pair, constants))
    for word in words:
        if _URL.match(word):
            typed = examples.setdefault(start_url(word), {})
            continue
        field, value = _pair(word)
        if field in typed:
            raise WrongUsage(f"{field} is given twice; a second example follows its own page's URL")
        (fixed if field == _CURRENCY else typed)[field] = value
    first, *others = examples
    if not (fixed or examples[first]) or not all(examples[url] for url in others):
        raise WrongUsage("each URL must be followed by a value on its page, such as price=21.99")
    if len(examples) > _MOST_PAGES or any(shop_of(url) != shop_of(first) for url in others):
        raise WrongUsage(f"the examples must be on at most {_MOST_PAGES} pages of one shop")
    return examples, {field: _constant(field, value, examples) for field, value in fixed.items()}


def start_of_sample(url: str | None, examples: Examples) -> str | None:
    if url and not same_shop(start_url(url), next(iter(examples))):
        raise WrongUsage("--from must be a page of the same shop as the examples")
    return url and start_url(url)


def _pair(word: str) -> tuple[Field, str]:
    name, _, value = (squeeze(storable(part)) for part in word.partition("="))
    if not (name and value):
        raise WrongUsage(f"{word[:60]!r} is not FIELD=VALUE; put a value with spaces in quotes")
    if len(value) > MAX_LINE:
        raise WrongUsage(
            f"the value of {name} is longer than {MAX_LINE:,} characters; its first words will do"
        )
    return _field(name), value


def _field(name: str) -> Field:
    prefix, _, key = name.partition(".")
    table = _TABLES.get(prefix.lower()) if key else None
    if table is None:
        key = name
        table = next((each for each in ("product", "listing") if name.lower() in KEYS[each]), "extra")
    if table == "extra":
        check_extra_name(key)
        return Field(table, key)
    check_known(key.lower(), [each for each in KEYS[table] if each != "block"], f"{table}.")
    return Field(table, key.lower())


def _constant(field: Field, value: str, examples: Examples) -> str:
    if field.is_link or any(field in typed for typed in examples.values()):
        raise WrongUsage(f"{field} cannot be a constant{'' if field.is_link else ' and have an example too'}")
    if field == _CURRENCY:
        if not (code := money.currency_code(value)):
            raise WrongUsage(f"currency must be a code such as EUR or USD, not {value!r}")
        return code
    if Specimen.of(Document("", next(iter(examples))), Page()).value(field, [value]) is None:
        raise WrongUsage(f"{value!r} cannot be read as {field}")
    return value
