"""Barcode numbers, in one spelling: an EAN, a UPC and an ISBN of the same article come out equal."""

import re

_WRITTEN = re.compile(r"\d{8}|\d{12,14}|\d{9}[\dX]")
_BOOKLAND = "978"  # the prefix that turns an ISBN-10 into an EAN


def gtin(value: str | None) -> str | None:
    """13 digits, or 8 or 14 where the code has no other form. None unless its check digit is right."""
    if not value:
        return None
    digits = re.sub(r"[\s‐-]", "", value).upper()
    if not digits.isascii() or not _WRITTEN.fullmatch(digits):
        return None
    if len(set(digits)) == 1:  # a row of zeros fills a required field
        return None
    if len(digits) == 10:
        return _from_isbn10(digits)
    if _check_digit(digits[:-1]) != digits[-1]:
        return None
    significant = digits.lstrip("0")
    return significant.zfill(8 if len(significant) <= 8 else 13)


def _check_digit(digits: str) -> str:
    """GS1's: from the right, the digits weigh 3 and 1 in turn."""
    return str(-sum(int(digit) * (1 if place % 2 else 3) for place, digit in enumerate(digits[::-1])) % 10)


def _from_isbn10(isbn: str) -> str | None:
    if sum((10 - place) * (10 if digit == "X" else int(digit)) for place, digit in enumerate(isbn)) % 11:
        return None
    return _BOOKLAND + isbn[:9] + _check_digit(_BOOKLAND + isbn[:9])
