"""Which of a list's columns hold the user's own price, and the name and the codes of each product."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from crawler.seeds.url_lists.headings import Role, mentions_price, role_of

Cells = Mapping[str, str]  # by heading

_SAMPLE = 200  # rows
_PRICES = (Role.OUR_PRICE, Role.SELLING_PRICE, Role.PRICE)  # the likeliest to be the user's first
_EAN_DIGITS = 13


@dataclass(frozen=True, slots=True)
class ListedProduct:
    """What a row says of its product."""

    name: str = ""  # with any size or colour from other columns
    brand: str = ""
    mpn: str = ""
    typed_gtin: str = ""

    @property
    def gtin(self) -> str | None:
        """The typed GTIN, mended if a spreadsheet has dropped its leading zeros or grouped its digits."""
        if not self.typed_gtin:
            return None
        from crawler.extract.product.gtin import gtin  # its package is slow to load, and few commands need it

        digits = re.sub(r"[.,]0{1,2}$|[.,'’\"=\s-]", "", self.typed_gtin)
        return gtin(digits) or (gtin(digits.zfill(_EAN_DIGITS)) if len(digits) > 9 else None)


class Columns:
    def __init__(self, rows: Sequence[Cells], our_price: str | None = None) -> None:
        """`our_price` is the heading of the user's own price, if they have named it."""
        self._rows = rows[:_SAMPLE]
        self._headings = list(dict.fromkeys(name for row in rows for name, text in row.items() if text))
        named = [each for each in self._headings if is_named(each, our_price)]
        known = next(filter(None, map(self._headed, _PRICES)), [])
        candidates = named if our_price else known
        self.price = candidates[0] if len(candidates) == 1 else None
        self.tied_prices = candidates if len(candidates) > 1 else []  # price columns with no clear winner
        self._gtins, self._variants = self._headed(Role.GTIN), self._headed(Role.VARIANT)
        self._brands = self._headed(Role.BRAND)
        self._mpns = sorted(self._headed(Role.MPN), key=self._words_in)
        self.name = self._name()

    @property
    def prices(self) -> list[str]:
        """The headings that may be those of the user's own price."""
        return [each for each in self._headings if each == self.price or mentions_price(each)]

    def product(self, cells: Cells) -> ListedProduct:
        def first(headings: Sequence[str]) -> str:
            return next(filter(None, map(cells.get, headings)), "")

        name = ", ".join(filter(None, (cells.get(each) for each in (self.name or "", *self._variants))))
        codes = [ListedProduct(typed_gtin=cells.get(each, "")) for each in self._gtins]
        code = next((each.typed_gtin for each in codes if each.gtin), "") or first(self._gtins)
        return ListedProduct(name, first(self._brands), first(self._mpns), code)

    def _headed(self, role: Role) -> list[str]:
        return [each for each in self._headings if role_of(each) is role]

    def _name(self) -> str | None:
        """The heading of the products' names. Cells decide too, since "Item" may head a column of codes."""
        names = sorted(self._headed(Role.NAME), key=self._words_in, reverse=True)
        unknown = sorted(
            (each for each in self._headings if not role_of(each)), key=self._words_in, reverse=True
        )
        worded = [each for each in (*names, *self._headed(Role.DESCRIPTION)) if self._words_in(each) >= 1]
        return next(iter(worded or names or [each for each in unknown if self._words_in(each) > 1]), None)

    def _words_in(self, heading: str) -> float:
        """How many words a filled cell has on average, not counting numbers and codes."""
        texts = [text for row in self._rows if (text := row.get(heading))]
        words = sum(not re.search(r"\d", word) for text in texts for word in text.split())
        return words / (len(texts) or 1)


def is_named(heading: str | None, typed: str | None) -> bool:
    return bool(heading and typed and heading.casefold().split() == typed.casefold().split())
