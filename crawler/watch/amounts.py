"""Prices as people type them into a sheet: `39.90`, `1.299,50 €`, `CHF 1'299.–`."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache

from crawler.extract.values.money import CODES, NUMBER, SIGNS, written_amount

_SIGNS = {sign.casefold(): codes for sign, codes in SIGNS.items()} | {
    code.casefold(): (code,) for code in CODES
}
_TYPED = re.compile(
    rf"'?(?P<before>[^\d(-]*?) ?(?P<number>{NUMBER}|[.,]\d\d)(?:[.,:] ?[-–—]+|[.,])? ?(?P<after>\D*)"
)
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_LONGEST = 40  # characters


@dataclass(frozen=True, slots=True)
class TypedPrice:
    readings: tuple[Decimal, ...]  # two for "1.299", whose mark may part thousands or decimals
    sign: str | None

    @property
    def currencies(self) -> tuple[str, ...]:
        """The currencies that its sign may mean."""
        return _currencies(self.sign or "")

    def beside(self, other: Decimal | None) -> Decimal | None:
        """The amount. If it reads two ways, as "1.299" does, the one nearer to the other price."""
        if len(self.readings) == 1:
            return self.readings[0]
        return min(self.readings, key=lambda each: max(each / other, other / each)) if other else None


@lru_cache(maxsize=4096)
def typed_price(cell: str) -> TypedPrice | None:
    """Reads a cell that has one amount, with at most a currency beside it. None for any other."""
    if len(cell) > _LONGEST:
        return None
    if not (parts := _TYPED.fullmatch(" ".join(unicodedata.normalize("NFKC", cell).split()))):
        return None
    signs = [sign for each in (parts["before"], parts["after"]) if (sign := each.strip(" *"))]
    number = parts["number"] if parts["number"][0].isdigit() else f"0{parts['number']}"
    if not all(map(_currencies, signs)) or not (amount := written_amount(number)):
        return None
    readings = (amount, amount / 1000) if _EITHER_WAY.fullmatch(number) else (amount,)
    return TypedPrice(readings, min(signs, key=lambda sign: len(_currencies(sign)), default=None))


def currencies_in(heading: str) -> tuple[str, ...]:
    """Such as ("GBP",) for "Our price (£)". A word that is also a code must be in capitals."""
    parts = re.findall(r"[^\s()\[\],_/]+", heading)
    return next((_currencies(each) for each in reversed(parts) if each in SIGNS or each in CODES), ())


def _currencies(sign: str) -> tuple[str, ...]:
    return SIGNS.get(sign) or _SIGNS.get(sign.casefold().rstrip("."), ())
