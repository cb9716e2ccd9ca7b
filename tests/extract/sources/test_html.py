import json
from dataclasses import replace
from urllib.request import urlopen

import pytest

from crawler.demo import DemoShop, Options
from crawler.extract import extract
from crawler.extract.finish import finish
from crawler.extract.page import Route
from crawler.extract.sources import UnexpectedAnswer, read_route
from tests.extract.reviews.reading import URL, block, page

HERE = f"{URL}/reviews?page=2"
ROW = {"author": "Ada", "rating": 4, "text": "Fine."}


def read(text):
    answer = read_route(Route("html", HERE), text if isinstance(text, str) else json.dumps(text), URL)
    return len(answer.comments), [route.url.removeprefix(f"{URL}/reviews") for route in answer.routes]


@pytest.mark.parametrize(
    "pager",
    [
        '<a rel="next" href="?page=3">›</a>',
        '<div class="pagination"><a href="?page=1">1</a><b>2</b><a href="?page=3">3</a></div>',
        '<button data-url="?page=3">Load more</button>',
        '<a href="?page=1">Neuere Bewertungen</a> <a href="?page=3">Ältere Bewertungen</a>',
    ],
)
def test_a_page_of_reviews_leads_to_the_next(pager):
    assert read(page(f"<main>{block()}{block('Bo')}</main>{pager}")) == (2, ["?page=3"])


@pytest.mark.parametrize(
    "link",
    [
        '<a rel="prev" href="?page=1">Previous</a>',
        '<li class="disabled"><a href="?page=3">Starsze opinie</a></li>',
        '<a href="?page=3&amp;stars=5">Najlepsze</a>',
        '<a href="/blog?page=3">Starsze wpisy</a>',
    ],
)
def test_the_last_page_leads_nowhere(link):
    assert read(page(block() + link)) == (1, [])


@pytest.mark.parametrize("address", ["/p/red-toaster", "?page=3&action=buy_now", "?page=3&vote=12"])
def test_a_next_link_that_leaves_the_list_or_acts_is_not_followed(address):
    assert read(page(f'{block()}<div class="pagination"><a rel="next" href="{address}">Next</a></div>')) == (
        1,
        [],
    )


def test_a_page_with_no_reviews_ends_an_endless_pager():
    assert read(page('<p>No more reviews.</p><a rel="next" href="?page=3">Next</a>')) == (0, [])


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (block(), (1, ["?page=3"])),
        (block() + '<a href="?page=1">1</a> 2', (1, [])),
        ({"data": [ROW], "links": {"next": None}}, (1, [])),
        ("", (0, [])),
        ({"html": block(), "next_url": "?after=x"}, (1, ["?after=x"])),
        ({"html": block(), "has_more": False}, (1, [])),
        ({"html": ""}, (0, [])),
        ({"items": [ROW, ROW], "total": 9}, (2, ["?page=3"])),
        ({"reviews": [ROW], "next": None}, (1, [])),
        ([], (0, [])),
    ],
)
def test_a_load_more_answer_is_followed_until_it_says_no_more(answer, expected):
    assert read(answer) == expected


def test_json_of_another_kind_is_a_failure():
    with pytest.raises(UnexpectedAnswer, match="holds no reviews"):
        read({"error": "unknown product"})


def test_a_login_wall_is_an_obstacle():
    wall = '<title>Sign in</title><h1>Sign in</h1><form><input type="password"></form>'
    assert read_route(Route("html", HERE), wall, URL).obstacle == "login wall"


def test_a_fragments_dates_are_read_in_the_product_pages_language():
    answer = read_route(Route("html:fr", HERE), block(date="04/03/2024"), URL)
    assert (finish(answer.comments[0]).published, answer.routes[0].source) == ("2024-03-04", "html:fr")


def get(url):
    with urlopen(url) as response:
        return response.read().decode()


@pytest.mark.parametrize("style", ["schema", "plain", "german"])
def test_the_demo_shops_reviews_are_read_exactly(style):
    with DemoShop(Options(style=style, products=4, reviews=(11, 31))) as shop:
        found = []
        for product in shop.products():
            routes = extract(get(product.url), product.url).review_routes[:1]
            while routes:
                answer = read_route(routes[0], get(routes[0].url), product.url)
                found += map(finish, answer.comments)
                routes = answer.routes
        assert found == [replace(each, fetched_at=None) for each in shop.comments()]


def test_the_pager_of_a_list_that_is_named_for_comments_is_a_route():
    entries = block().replace("review", "comment") + block("Bo L.").replace("review", "comment")
    pager = '<div class="pagination"><b>1</b><a href="?start=2">2</a><a href="?start=2">Next</a></div>'
    found = extract(page(f'<div class="comment-listing">{entries}{pager}</div>'), URL, expect="product")
    assert [route.url for route in found.review_routes] == [f"{URL}?start=2"]


def test_a_product_s_reviews_lead_on_by_a_link_in_any_words():
    section = f'<section id="reviews">{block()}{block("Bo")}<a href="?page=2">Starsze</a></section>'
    html = page(f"<h1>Blue Kettle</h1><p>$20.00</p><button>Add to cart</button>{section}")
    assert extract(html, URL).review_routes == [Route("html", f"{URL}?page=2", continues=True)]
