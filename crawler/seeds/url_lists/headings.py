"""What a column of a watch list holds, told from its heading."""

import re
import tomllib
from enum import Enum, auto
from functools import cache, lru_cache
from importlib.resources import files

from crawler.extract.values.text import words
from crawler.extract.words import any_word

_LONGEST = 60  # characters; a longer text is no heading
_ADDRESS_WORD = re.compile(r"(?i)^(?:url|link)[\s:_-]+|[\s:_(-]+(?:url|link)s?\)?$")


class Role(Enum):
    OUR_PRICE = auto()
    SELLING_PRICE = auto()
    PRICE = auto()
    OUR_SHOP = auto()
    ANY_SHOP = auto()  # such as "Product URL"
    GTIN = auto()
    MPN = auto()
    BRAND = auto()
    NAME = auto()
    DESCRIPTION = auto()
    VARIANT = auto()


@lru_cache(maxsize=4096)
def role_of(heading: str) -> Role | None:
    if not 0 < len(heading) <= _LONGEST:
        return None
    folded = " ".join(words(heading))
    for role, pattern in _patterns().items():
        if pattern.fullmatch(folded):
            return role
    label = heading.replace("_", " ").strip(" .:*")
    return next((role for role, pattern in _labels().items() if pattern.search(label)), None)


@lru_cache(maxsize=4096)
def mentions_price(heading: str) -> bool:
    """Any price, such as a cost or a competitor's."""
    text = " ".join(words(heading))
    return bool(
        re.search(
            rf"{_any('price', 'selling_price', whole=True)}|pric|preis|prijs|cost|rrp|msrp|uvp|\bek\b", text
        )
    )


def shop_name(heading: str) -> str | None:
    """What the heading of a column of addresses calls their shop: "Kettle King" for "Kettle King URL"."""
    if role_of(heading) in (Role.ANY_SHOP, Role.NAME):
        return None
    return heading if role_of(heading) is Role.OUR_SHOP else _ADDRESS_WORD.sub("", heading)


@cache
def _patterns() -> dict[Role, re.Pattern[str]]:
    """Each asks for certain words and allows some others, with or without spaces between them."""
    from crawler.extract.values.money import SIGNS  # every command imports this module, and few read a list

    currency = "|".join(sorted({word for sign in SIGNS for word in words(sign)}))
    prices = ("price", "selling_price")
    of_a_price = rf"(?:{_any('own', 'beside_price', 'name', *prices)}|\b(?:{currency})\b|[\d ])+"

    def has(*lists: str) -> str:
        return f"(?=.*{_any(*lists, whole=True)})"

    def only(*lists: str) -> str:
        return f"(?:{_any(*lists)}| )+"

    patterns = {
        Role.OUR_PRICE: f"(?={_any('own')}|.*{_any('own', whole=True)}){has(*prices)}{of_a_price}",
        Role.SELLING_PRICE: has("selling_price") + of_a_price,
        Role.PRICE: has("price") + of_a_price,
        Role.NAME: f"(?=.*{_any('name')})" + only("own", "name"),
        Role.OUR_SHOP: f"(?={_any('own')}\\b|.*{_any('own', whole=True)})" + only("own", "page", "name"),
        Role.ANY_SHOP: only("page", "rival", "name") + r"\d*",
        Role.DESCRIPTION: only("description", "name"),
        Role.VARIANT: only("variant", "name"),
        Role.BRAND: _any("brand"),
        Role.MPN: _any("mpn"),
    }
    return {role: re.compile(pattern) for role, pattern in patterns.items()}


@cache
def _labels() -> dict[Role, re.Pattern[str]]:
    """A sheet heads these as a product's page labels them."""
    return {
        Role.GTIN: re.compile(rf"(?i)\b{any_word('labels.gtin')}\b"),
        Role.MPN: re.compile(rf"(?i)^{any_word('labels.mpn')}$|\bmpn\b"),
        Role.BRAND: re.compile(rf"(?i)^{any_word('labels.brand')}$"),
    }


@cache
def _any(*lists: str, whole: bool = False) -> str:
    """A pattern for any word of these lists. A short one in Latin letters may be asked to stand alone."""
    entries = sorted({" ".join(words(entry)) for name in lists for entry in _words()[name]}, reverse=True)
    alone = (rf"\b{each}\b" if whole and each.isascii() and len(each) < 5 else each for each in entries)
    return f"(?:{'|'.join(alone)})"


@cache
def _words() -> dict[str, list[str]]:
    return tomllib.loads((files(__package__) / "headings.toml").read_text("utf-8"))
