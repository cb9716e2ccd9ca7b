"""A rules file, checked in full before anything is fetched."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from crawler.errors import WrongUsage
from crawler.extract.rules.access import ACCESS_TABLES, Access, parse_access
from crawler.extract.rules.checks import check_known, lower_case, mistake, parse_rule, table_at
from crawler.extract.rules.overrides import Rules
from crawler.extract.rules.selectors import CONSTANT, Rule
from crawler.extract.rules.values import PRODUCT_FIELDS, REVIEW_FIELDS
from crawler.items import Product, shop_of
from crawler.urls import page_address

VERSION = 3
MAX_SIZE = 65_536
GUESS_ON_MISS = 'on_miss = "guess"\n'

KEYS: dict[str, Collection[str]] = {
    "product": PRODUCT_FIELDS,
    "listing": ("products", "next"),
    "reviews": ("link", "next", "block", *REVIEW_FIELDS),
    "extra": (),  # any new name
}
_LONGEST_NAME = 64
_TABLES = (*KEYS, *ACCESS_TABLES)
_PORT = re.compile(r":\d+$")

_RuleTables = dict[str, dict[str, Rule]]


@dataclass(frozen=True)
class RulesFile:
    common: Rules  # those outside any shop's section
    rules: dict[str, Rules]  # by shop, laid over the common ones
    access: dict[str, Access]  # by shop
    on_miss: str | None

    @property
    def has_common_rules(self) -> bool:
        return bool(self.common.product or self.common.listing or self.common.reviews or self.common.extra)

    def section_for(self, url: str) -> str | None:
        """The shop whose section applies. One that is written with no port stands for every port."""
        shop = shop_name(url) if self.rules else None
        return next((name for name in (shop, _PORT.sub("", shop or "")) if name in self.rules), None)


def parse(text: str, url: str = "") -> Rules:
    """The rules for a page of this URL's shop. Raises WrongUsage, naming the key at fault."""
    file = parse_file(text)
    section = file.section_for(url)
    return file.rules[section] if section else file.common


@lru_cache(maxsize=32)
def parse_file(text: str) -> RulesFile:
    """Cached, as every page of a job brings the same text."""
    if len(text.removeprefix(GUESS_ON_MISS)) > MAX_SIZE:
        raise WrongUsage(f"the rules file is longer than the limit of {MAX_SIZE:,} characters")
    try:
        document = tomllib.loads(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))
    except (ValueError, RecursionError) as error:
        raise WrongUsage(f"the rules file is not valid TOML: {error}") from None
    tables = lower_case(document, "")
    _check_version(tables.pop("version", VERSION))
    on_miss = _on_miss(tables, "")
    for name in tables:
        if name in ACCESS_TABLES:
            raise mistake(name, f'belongs to one shop: write [shop."HOST".{name}]')
        check_known(name, (*KEYS, "shop", "on_miss"), "", elsewhere=KEYS)
    common = _tables_of_rules(tables, "")
    rules, access = {}, {}
    for shop, section in _sections(tables.get("shop", {})).items():
        prefix = f'shop."{shop}".'
        own, its_on_miss = _tables_of_rules(section, prefix), _on_miss(section, prefix)
        optional = _keys_of(common) - _keys_of(own) if (its_on_miss or on_miss) == "guess" else set()
        rules[shop] = _rules(common, own, prefix, optional | _keys_of(own if its_on_miss == "guess" else {}))
        access[shop] = parse_access(section, prefix)
    return RulesFile(
        _rules(common, {}, "", _keys_of(common if on_miss == "guess" else {})), rules, access, on_miss
    )


def shop_name(url: str) -> str:
    """As `shop_of`, and the same with or without the scheme's usual port."""
    return shop_of(url).removesuffix(":80").removesuffix(":443")


def check_extra_name(name: str, prefix: str = "") -> None:
    if name.lower() in (each.name for each in fields(Product)):
        raise mistake(prefix + name, "is one of a product's own fields; choose a new name")
    if not (name.strip() and name.isprintable() and len(name) <= _LONGEST_NAME):
        raise mistake(prefix + name[:_LONGEST_NAME], f"must be a name of 1 to {_LONGEST_NAME} characters")


def _on_miss(tables: dict[str, Any], prefix: str) -> str | None:
    on_miss: str | None = tables.get("on_miss")
    if on_miss not in (None, "null", "guess"):
        raise mistake(f"{prefix}on_miss", 'must be "null" or "guess"')
    return on_miss


def _keys_of(tables: _RuleTables) -> set[tuple[str, str]]:
    return {(name, key) for name in tables for key in tables[name]}


def _check_version(version: object) -> None:
    if type(version) is not int or version < 1:
        raise mistake("version", f"must be the number {VERSION}")
    if version > VERSION:
        raise mistake("version", f"is {version}, and this crawler reads version {VERSION}; upgrade it")


def _sections(shops: object) -> dict[str, dict[str, Any]]:
    if not isinstance(shops, dict) or not all(isinstance(section, dict) for section in shops.values()):
        raise mistake("shop", 'holds a table for each shop, such as [shop."shop.example".product]')
    sections: dict[str, dict[str, Any]] = {}
    for written, section in shops.items():
        prefix = f'shop."{written}".'
        address = page_address(written if "://" in written else f"http://{written.strip()}")
        if address is None or urlsplit(address)[2:4] != ("/", "") or written.lower() in _TABLES:
            raise mistake(prefix[:-1], 'must name a host, as [shop."shop.example".product] does')
        if (shop := shop_name(address)) in sections:
            raise mistake(prefix[:-1], "is given twice")
        sections[shop] = lower_case(section, prefix)
        for name, table in sections[shop].items():
            if "." not in written and name not in _TABLES and isinstance(table, dict):
                raise mistake(f"shop.{written}.{name}", 'needs quotes: [shop."shop.example".product]')
            check_known(name, (*_TABLES, "on_miss"), prefix, elsewhere=KEYS)
    return sections


def _tables_of_rules(tables: dict[str, Any], prefix: str) -> _RuleTables:
    rules: _RuleTables = {}
    for name in KEYS.keys() & tables.keys():
        rules[name] = {}
        table = table_at(tables, name, prefix)
        lowered = lower_case(table, f"{prefix}{name}.")
        for key, value in (table if name == "extra" else lowered).items():
            if name == "extra":
                check_extra_name(key, f"{prefix}extra.")
            else:
                check_known(key, KEYS[name], f"{prefix}{name}.", elsewhere=KEYS)
            is_within_review = name == "reviews" and key in REVIEW_FIELDS
            rules[name][key] = parse_rule(f"{prefix}{name}.{key}", value, is_within_review=is_within_review)
    return rules


def _rules(common: _RuleTables, own: _RuleTables, prefix: str, optional: set[tuple[str, str]]) -> Rules:
    tables = {name: common.get(name, {}) | own.get(name, {}) for name in KEYS}
    reviews = tables["reviews"]
    is_json = "block" in reviews and reviews["block"].language == "jmespath"
    for key in REVIEW_FIELDS:
        selectors = reviews[key].alternatives if key in reviews else []
        if any((each.language == "jmespath") != is_json for each in selectors if each.language != CONSTANT):
            raise mistake(f"{prefix}reviews.{key}", "and reviews.block must both be jmespath, or neither")
    return Rules(**tables, optional=frozenset(optional))
