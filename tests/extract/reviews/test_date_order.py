import pickle

import pytest

from crawler.extract.context import Facts
from crawler.extract.document import Document
from crawler.extract.finish import finish
from crawler.extract.page import Route
from crawler.extract.reviews import find_comments
from crawler.extract.reviews.date_order import DATE_ORDER
from crawler.extract.sources import read_route
from tests.extract.reviews.reading import URL, block, page


def first_date(facts, dates, language="en"):
    document = Document(page("".join(block(date=date) for date in dates), language), URL, facts=facts)
    return finish(pickle.loads(pickle.dumps(find_comments(document, URL)))[0]).published


@pytest.mark.parametrize(
    ("dates", "settled", "assumed"),
    [
        (["02/01/2024"], None, "mdy"),
        (["02-01-24"], None, "mdy"),
        (["02/01/2024", "25/01/2024"], "dmy", None),
        (["02/01/2024", "01/25/2024"], "mdy", None),
        (["02/01/2024", "01/25/2024", "25/01/2024"], None, "mdy"),
        (["02/02/2024", "02.01.2024", "2024-01-02", "2 January 2024"], None, None),
    ],
)
def test_a_page_says_what_it_settles_and_what_it_guessed(dates, settled, assumed):
    facts = Facts()
    first_date(facts, dates)
    assert (facts.settled.get(DATE_ORDER), facts.assumed.get(DATE_ORDER)) == (settled, assumed)


@pytest.mark.parametrize(
    ("dates", "language", "order", "expected"),
    [
        (["02/01/2024"], "en", "dmy", "2024-01-02"),
        (["02/01/2024"], "fr", "mdy", "2024-02-01"),
        (["02/01/2024"], "", "dmy", "2024-01-02"),
        (["02/01/2024"], "", None, None),
        (["02/01/2024", "25/01/2024"], "en", "mdy", "2024-01-02"),
        (["02.01.2024"], "de", "mdy", "2024-01-02"),
        (["24/01/02"], "ja", "mdy", "2024-01-02"),
    ],
)
def test_the_shops_order_decides_only_what_the_page_leaves_open(dates, language, order, expected):
    assert first_date(Facts({DATE_ORDER: order}), dates, language) == expected


def test_a_route_is_read_in_the_shops_order():
    answer = read_route(
        Route("html:en", URL), block(date="02/01/2024"), URL, facts=Facts({DATE_ORDER: "dmy"})
    )
    assert finish(answer.comments[0]).published == "2024-01-02"
