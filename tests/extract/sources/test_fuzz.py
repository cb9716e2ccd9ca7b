"""Whatever a route answers, reading it gives an Answer or raises UnexpectedAnswer."""

import json
import random
import re
from contextlib import suppress

import pytest

from crawler.extract.document import Document
from crawler.extract.finish import Markup, WrittenDate, finish
from crawler.extract.page import Route
from crawler.extract.reviews import find_comments
from crawler.extract.sources import UnexpectedAnswer, read_route, review_routes
from tests.extract.reviews.reading import URL, block
from tests.extract.reviews.test_layouts import LAYOUTS, REVIEWS, written
from tests.extract.sources.vendors import VENDORS, Review

ODD_VALUES = [
    None,
    True,
    -1,
    1e308,
    10**18,
    "",
    " ",
    "nan",
    "²",
    "http://[",
    "<b>",
    "9" * 5000,
    "\0",
    [],
    {},
    [[]],
    [None],
]
ODD_PIECES = [
    *map(str, ODD_VALUES),
    "<",
    '"',
    "★★",
    "</div>",
    "<svg>",
    "<table>",
    "by",
    "-",
    "99/99/9999",
    "0/0",
    "\ud800",
]
ODD_PIECES += [
    "<a href>",
    '<a href="//[">All reviews</a>',
    "<i class>",
    "<time datetime>",
    "<p class=reply>",
    "<!---->",
]


def mutated_text(text, chance):
    pieces = re.split(r"""([<>"= ])""", text)
    for _ in range(chance.randint(1, 6)):
        place = chance.randrange(len(pieces))
        pieces[place : place + chance.choice([0, 1, 1, 9])] = [chance.choice(ODD_PIECES + pieces[:50])]
    return "".join(pieces)


def mutated_data(data, chance):
    if chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    if isinstance(data, dict):
        return {key: mutated_data(value, chance) for key, value in data.items()}
    return [mutated_data(value, chance) for value in data] if isinstance(data, list) else data


def check(comments):
    for comment in comments:
        assert not any(isinstance(each, Markup | WrittenDate) for each in vars(finish(comment)).values())
        assert comment.rating is None or 0 < comment.rating <= 5


@pytest.mark.parametrize("name", VENDORS)
def test_a_damaged_answer_is_read_or_refused(name, rounds=40):
    vendor, chance = VENDORS[name], random.Random(name)
    route = review_routes(Document(vendor.page, URL))[0]
    query = dict(re.findall(r"[?&]([^=]+)=([^&]*)", route.url))
    answer = vendor.answer(query, [Review(1), Review(2)])
    for _ in range(rounds):
        text = (
            mutated_text(answer, chance)
            if isinstance(answer, str)
            else json.dumps(mutated_data(answer, chance))
        )
        for source in (route.source, "html", "whole:Tea & cake..."):
            with suppress(UnexpectedAnswer):
                check(read_route(Route(source, route.url), text, URL).comments)
        routes = review_routes(Document(mutated_text(vendor.page, chance), URL))
        assert all(each.url.startswith("http") for each in routes)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_damaged_page_is_read(layout, rounds=20):
    _, frame, template = LAYOUTS[layout]
    page, chance = (
        frame.format("".join(written(template, *review) for review in REVIEWS)),
        random.Random(layout),
    )
    for _ in range(rounds):
        check(find_comments(Document(mutated_text(page, chance), URL), URL))


@pytest.mark.timeout(30)
@pytest.mark.parametrize(
    "text",
    [
        '<div class="review">' * 900 + block(),
        '<div class="review"><div class="reply">' * 450 + "x",
        '<div itemscope itemtype="https://schema.org/Review"><b itemprop=reviewBody>x</b>' * 900,
        block(body="1 " * 100_000, author="a " * 100_000, date="1/" * 100_000),
        '<script>x = {"reviews":' + '[{"reviews":' * 5000 + '{"rating":5}</script>',
        '{"reviews":' + "[" * 100_000,
        "<h2>Reviews</h2>" + "<div><i>★</i>" * 900,
    ],
    ids=range(7),
)
def test_a_page_that_is_very_deep_or_long_is_read_in_bounded_time(text):
    check(find_comments(Document(text, URL), URL))
    with suppress(UnexpectedAnswer):
        check(read_route(Route("html", URL), text, URL).comments)
