import pickle

import pytest

from crawler.extract.date_order import apply_order, needs_order, order_shown
from crawler.extract.document import Document
from crawler.extract.finish import finish
from crawler.extract.reviews import find_comments
from tests.extract.reviews.reading import URL, block, page


def read(*dates, language="en"):
    blocks = "".join(block(date=date) for date in dates)
    return pickle.loads(pickle.dumps(find_comments(Document(page(blocks, language), URL), URL)))


@pytest.mark.parametrize(
    ("dates", "shown", "needed"),
    [
        (["02/01/2024"], None, True),
        (["02-01-24"], None, True),
        (["02/01/2024", "25/01/2024"], "dmy", False),
        (["02/01/2024", "01/25/2024"], "mdy", False),
        (["02/01/2024", "01/25/2024", "25/01/2024"], None, True),
        (["02/02/2024", "02.01.2024", "2024-01-02", "2 January 2024"], None, False),
    ],
)
def test_a_page_says_what_it_settles_and_what_it_guessed(dates, shown, needed):
    comments = read(*dates)
    assert (order_shown(comments), needs_order(comments)) == (shown, needed)


@pytest.mark.parametrize(
    ("dates", "language", "order", "expected"),
    [
        (["02/01/2024"], "en", "dmy", "2024-01-02"),
        (["02/01/2024"], "fr", "mdy", "2024-02-01"),
        (["02/01/2024"], "", "dmy", "2024-01-02"),
        (["02/01/2024"], "en", None, "2024-02-01"),
        (["02/01/2024", "25/01/2024"], "en", "mdy", "2024-01-02"),
        (["02.01.2024"], "de", "mdy", "2024-01-02"),
        (["24/01/02"], "ja", "mdy", "2024-01-02"),
    ],
)
def test_the_shops_order_decides_only_what_the_page_leaves_open(dates, language, order, expected):
    comments = read(*dates, language=language)
    apply_order(comments, order)
    assert finish(comments[0]).published == expected
