"""Amounts and currencies, in any country's notation."""

import re
from decimal import Decimal
from functools import lru_cache

from price_parser.parser import parse_number

from crawler.extract.words import word_list

MAX_AMOUNT = 10**12

CODES = frozenset(
    re.findall(
        r"\w+",
        """AED AMD ARS AUD AZN BAM BDT BGN BHD BOB BRL BYN CAD CHF CLP CNY COP CRC CZK DKK DOP DZD EGP EUR GBP
        GEL GHS GTQ HKD HRK HUF IDR ILS INR IQD IRR ISK JOD JPY KES KRW KWD KZT LKR MAD MDL MKD MXN MYR NGN
        NOK NPR NZD OMR PEN PHP PKR PLN PYG QAR RON RSD RUB SAR SEK SGD THB TND TRY TWD TZS UAH UGX USD UYU
        UZS VND XAF XOF ZAR""",
    )
)
# Each sign with the currencies that it can mean. The page's country chooses among several.
SIGNS: dict[str, tuple[str, ...]] = {
    code: (code,) for code in CODES - {"AMD", "GEL", "PEN", "TRY", "MAD", "COP", "BOB"}
} | {
    sign: tuple(codes.split(","))
    for sign, codes in (each.split("=") for each in word_list("currencies.signs"))
}
THREE_DECIMALS = frozenset(["BHD", "JOD", "KWD", "OMR", "TND"])
NO_DECIMALS = frozenset(["CLP", "COP", "HUF", "IDR", "IRR", "ISK", "JPY", "KRW", "PYG", "VND"])  # in shops
# An ISO 4217 code starts with its country's code; a few languages name a country as well.
_COUNTRY_OF_LANGUAGE = dict(each.split("=") for each in word_list("currencies.countries"))
_USUAL = ("USD", "JPY", "RUB", "CNY")  # far more shops mean these by their signs than any other

# It opens with a bare digit, which lets the regex engine skip quickly from one number to the next.
NUMBER = (
    r"\d(?:\d{0,2}(?:[ '’٬，]\d{3}(?!\d)){1,3}|\d{0,2}(?:,\d\d){1,3},\d{3}(?!\d)"
    r"|\d{0,2}(?:[.,]\d{3}(?!\d)){1,3}|\d*)"
    r"(?:[.,٫]\d+|\n[.,]\n?\d\d(?!\d)|[.,]\n\d\d(?![\d.,])|[.,] \d\d(?![\d.,%]))?"
)
_NUMBER = re.compile(NUMBER)
# Two notations that NUMBER does not take in: `$.75` or `,75 €`, and `35€ 99`.
_NO_UNITS = re.compile(r"(?<![\w.,])(?=[.,]\d\d(?!\d))")
_SIGN_AS_POINT = re.compile(r"(?<=\d) ?€ ?(?=\d\d$)")
_LONGEST_NUMBER = 24  # characters of the greatest amount, with its separators
_LONGEST_PRICE = 200  # characters, with the words around the amount
_NAMED = re.compile(r"urrency(?:_?[cC]ode)?\W{1,8}(?:active\W{1,8})?([A-Z]{3})\b")
_HAN, _KANA = re.compile("[\u4e00-\u9fff]"), re.compile("[\u3041-\u30fa]")  # Japanese has both
_MACHINE = re.compile(r"\d{1,12}(\.\d{1,20})?")
_SEPARATORS = str.maketrans({" ": "", "\n": "", "'": "", "’": "", "٬": "", "，": "", "٫": "."})


@lru_cache(maxsize=4096)
def written_amount(number: str, currency: str | None = None) -> Decimal | None:
    """The value of a number written for people, such as `1.299,00` or `1'299.50`."""
    if len(number) > _LONGEST_NUMBER:
        return None
    digits = number.translate(_SEPARATORS)
    last = re.search(r"([.,])\d+$", digits)
    decimal = last[1] if last and (currency in THREE_DECIMALS or digits.startswith("0")) else None
    return _sensible(parse_number(digits, decimal))


def amount(value: object, currency: str | None = None) -> Decimal | None:
    """The value of a price in data, where a point should be a decimal point but any notation turns up."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    if not isinstance(value, str):
        return _sensible(Decimal(str(value))) if 0 < value < MAX_AMOUNT else None
    text = " ".join(value[:_LONGEST_PRICE].split())
    if _MACHINE.fullmatch(text):
        return _sensible(Decimal(text))
    number = _NUMBER.search(_SIGN_AS_POINT.sub(",", _NO_UNITS.sub("0", text)))
    return written_amount(number[0], currency) if number and not text.startswith("-") else None


def _sensible(value: Decimal | None) -> Decimal | None:
    """Zero is how shops write "no price", and digits past the fourth decimal are floating-point noise."""
    if value is None or not Decimal("0.0001") <= value < MAX_AMOUNT:
        return None
    if len(str(value).partition(".")[2]) > 3:
        value = round(value, 4)
        return round(value, 2) if round(value, 2) == value else value
    return value


def currency_code(value: str | None) -> str | None:
    """The ISO 4217 code for a code in any case, or for a sign that only one currency has."""
    value = (value or "").strip()
    if len(meanings := SIGNS.get(value.rstrip("."), ())) == 1:
        return meanings[0]
    return value.upper() if re.fullmatch("[A-Za-z]{3}", value) else None


def named_currency(sign: str, html: str) -> str | None:
    """What a sign certainly means: its only currency, or the one of them that the page's scripts name."""
    meanings = SIGNS[sign]
    named = set(meanings) if len(meanings) == 1 else set(_NAMED.findall(html)).intersection(meanings)
    return named.pop() if len(named) == 1 else None


def likely_currency(sign: str, host: str, language: str, text: str) -> str | None:
    """What a sign means in the country of a page's domain, language or script, or else in most places."""
    tongue, _, region = language.lower().replace("_", "-").partition("-")
    for country in (host.rpartition(".")[2], region, _COUNTRY_OF_LANGUAGE.get(tongue, tongue)):
        for code in SIGNS[sign]:
            if code[:2].lower() == country:
                return code
    if "CNY" in SIGNS[sign] and _HAN.search(text) and not _KANA.search(text):
        return "CNY"
    return SIGNS[sign][0] if SIGNS[sign][0] in _USUAL else None


def currency_of_sign(sign: str, html: str, host: str, language: str) -> str | None:
    return named_currency(sign, html) or likely_currency(sign, host, language, html)
