"""The standing bid of an auction: the amount that the number of bids follows, as in "$200 (2 bids)"."""

import re

from crawler.extract.product.area import Area
from crawler.extract.visible import zones
from crawler.extract.visible.prices import PrintedPrice
from crawler.extract.words import any_word

_BIDS = re.compile(rf"[\n (\[][1-9]\d{{0,3}}\s{any_word('buying.bids')}\b")

# In characters of visible text.
_REACH = 600  # from the heading
_LONGEST_PRICE = 30
_LONGEST_GAP = 4  # a space and a bracket


def current_bid(area: Area) -> PrintedPrice | None:
    for bids in area.matches(_BIDS, _REACH, unless=zones.HIDDEN | zones.OVERLAY):
        before = area.view.prices_in((bids.start() - _LONGEST_PRICE, bids.start()))
        if before and 0 <= bids.start() - before[-1].end <= _LONGEST_GAP:
            return before[-1]
    return None
