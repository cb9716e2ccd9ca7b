"""How shops spell the addresses of products and of listings."""

import re

from crawler.extract.words import any_word

PRODUCT_PATH = re.compile(
    rf"/{any_word('urls.product')}/[^/?]|[-_/]p-?\d{{3,}}|[?&]{any_word('urls.product_id')}=", re.IGNORECASE
)
LISTING_PATH = re.compile(rf"/{any_word('urls.listing')}/[^/]*/?$|/c/(?!product)|[?&]filter")
