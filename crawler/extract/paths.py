"""How shops spell the addresses of products and of listings."""

import re

PRODUCT_PATH = re.compile(
    r"/(?:products?|produ[ck]t[eos]?|produits?|prodott[oi]|artikel|items?|itm|dp|pdp?|ip|p|detail)/[^/?]"
    r"|[-_/]p-?\d{3,}|[?&](?:products?_?id|pid|sku)=",
    re.IGNORECASE,
)
LISTING_PATH = re.compile(
    r"/(?:collections|categor\w+|brands?|manufacturers?|sellers?|tags?)/[^/]*/?$|/c/(?!product)|[?&]filter"
)
