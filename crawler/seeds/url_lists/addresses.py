"""Which cells are web addresses, with a scheme or without."""

import re
from functools import lru_cache

from crawler.domains import suffix_list

PADDING = " \t\r\n\xa0\u200b\u202f\u3000\ufeff"

_WRAPPERS = ('""', "''", "<>", "“”")
_SCHEME = re.compile(r"(?i)https?://")
_NO_SCHEME = re.compile(r"(?://)?(?P<host>[\w-]+(?:\.[\w-]+)*)(?::(?P<port>\d{2,5}))?(?:[/?]\S*)?")
_THIS_NETWORK = re.compile(r"localhost|(?:\d{1,3}\.){3}\d{1,3}")
_RESERVED_SUFFIXES = (".example", ".test", ".localhost", ".internal")
_HOME_PAGE = re.compile(r"https?://[^/?]*/?", re.IGNORECASE)
_PICTURE = re.compile(r"(?i)[^?#]*\.(avif|bmp|gif|jpe?g|png|svg|tiff?|webp|pdf)([?#]|$)")
_REMARK = re.compile(r" \([^()]*\)$")
_ATTEMPT = re.compile(r"(?i)\S*(:/|www\.\S+/|\w\.[a-z]{2,}/)")


def tidy(cell: str) -> str:
    cell = cell.strip(PADDING)
    return cell[1:-1].strip(PADDING) if cell[:1] + cell[-1:] in _WRAPPERS else cell


def address_in(cell: str) -> str | None:
    """The address that a cell begins with. One with no scheme gets what a browser would give it."""
    text = tidy(cell)
    if _SCHEME.match(text):
        return text
    if not (parts := _NO_SCHEME.fullmatch(text)):
        return None
    host, port = parts["host"].lower(), parts["port"]
    is_local = bool(_THIS_NETWORK.fullmatch(host)) and (bool(port) or "/" in text)
    if not (is_local or _is_domain(host)):
        return None
    is_secure = port == "443" or not (port or is_local)
    return f"{'https' if is_secure else 'http'}://{text.removeprefix('//')}"


def each_address(cell: str) -> list[str]:
    """One for each line of the cell, less any remark in brackets. What is no address stays as it is."""
    lines = filter(None, (_REMARK.sub("", tidy(line)) for line in cell.split("\n")))
    return [address_in(line) or line for line in lines]


def is_address(cell: str) -> bool:
    return address_in(cell) is not None


def is_attempt(cell: str) -> bool:
    """Whether it is an address, or was meant as one. A shop's bare name, such as `shop.example`, is not."""
    return bool(_ATTEMPT.match(tidy(cell))) or not is_home_page(address_in(cell) or "http://")


def is_home_page(address: str) -> bool:
    return bool(_HOME_PAGE.fullmatch(address))


def is_picture(address: str) -> bool:
    """Or a data sheet."""
    return bool(_PICTURE.match(address))


@lru_cache(maxsize=1024)
def _is_domain(host: str) -> bool:
    """The suffix tells `shop.de/mug` from `USB3.0/HDMI` and `incl.VAT/piece`."""
    if "." not in host:
        return False
    parts = suffix_list()(host, include_psl_private_domains=False)
    return bool(parts.top_domain_under_public_suffix) or host.endswith(_RESERVED_SUFFIXES)
