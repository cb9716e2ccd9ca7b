"""How shops spell the addresses of products and of listings."""

import re

from crawler.extract.words import any_word
from crawler.urls import without_tracking

PRODUCT_PATH = re.compile(
    rf"/{any_word('urls.product')}/(?!{any_word('urls.list_page')}/?(?:\?|$))[^/?]"
    rf"|[-_/]p-?\d{{3,}}|[?&]{any_word('urls.product_id')}=",
    re.IGNORECASE,
)
LISTING_PATH = re.compile(rf"/{any_word('urls.listing')}/[^/]*/?$|/c/(?!product)|[?&]filter")
_HOME = re.compile(r"[^/]*//[^/?]*(?:/|/(?:index|default)\.\w{3,4})?")


def is_home(url: str) -> bool:
    return bool(_HOME.fullmatch(without_tracking(url)))
