import json
from urllib.parse import parse_qsl, urlsplit

import pytest

from crawler.extract.document import Document
from crawler.extract.finish import finish
from crawler.extract.page import Route
from crawler.extract.sources import UnexpectedAnswer, read_route, review_routes
from tests.extract.sources.vendors import PASSKEY, SHOPIFY, VENDORS, Review

URL = "https://shop.example/products/kettle"


def routes_of(page):
    return review_routes(Document(f'<html lang="en-GB">{page}', URL))


def follow(internet, route):
    """Every answer along a route, and the status that ended it."""
    answers, routes, status = [], [route], 200
    while routes and len(answers) < 1000:
        status, text = internet.get(routes[0].url)
        if status != 200:
            break
        answers.append(read_route(routes[0], text, URL))
        routes = answers[-1].routes
    return answers, status


def crawl(internet, name, count):
    vendor, reviews = VENDORS[name], [Review(number) for number in range(count)]
    internet.endpoints[vendor.address] = lambda query: vendor.answer(query, reviews)
    answers, status = follow(internet, routes_of(vendor.page)[0])
    assert status == 200
    return reviews, [finish(comment) for answer in answers for comment in answer.comments], answers


@pytest.mark.parametrize("count", [0, 1, 100, 137])
@pytest.mark.parametrize("name", VENDORS)
def test_every_review_is_read_once(internet, name, count):
    reviews, comments, _ = crawl(internet, name, count)
    comments.sort(key=lambda each: each.published)
    assert [(c.product_url, c.author, c.rating, c.body, c.published[:10]) for c in comments] == [
        (URL, r.author, r.stars, r.body, r.iso[:10]) for r in reviews
    ]
    assert all(
        c.review_id is None or c.review_id.endswith(str(r.id)) for c, r in zip(comments, reviews, strict=True)
    )
    if count == 137:
        assert internet.requests == VENDORS[name].requests


@pytest.mark.parametrize(
    ("name", "count", "reached", "requests"),
    [
        ("judgeme records", 990, 990, 33),
        ("judgeme records", 1030, 1030, 39),
        ("judgeme html", 1030, 1030, 68),
        ("judgeme languages", 1600, 1600, 117),
        ("judgeme records", 2500, 1980, 68),
        ("powerreviews", 10_040, 10_040, 402),
        ("powerreviews", 20_100, 20_000, 800),
    ],
)
def test_a_list_past_the_vendors_limit_is_read_from_both_ends(name, count, reached, requests):
    vendor, reviews = VENDORS[name], [Review(number) for number in range(count)]
    answers, routes = [], routes_of(vendor.page)[:1]
    while routes:
        answer = vendor.answer(dict(parse_qsl(urlsplit(routes[0].url).query)), reviews)
        answers.append(read_route(routes[0], json.dumps(answer), URL))
        routes = answers[-1].routes
    assert len({comment.review_id for answer in answers for comment in answer.comments}) == reached
    assert len(answers) == requests
    assert ("from each end" in (answers[-1].limit or "")) == (reached < count)


@pytest.mark.parametrize(
    "text", ['{"error": "gone"}', '[{"unknown": 1}]', "<h1>Our summer sale</h1><p>Kettles!</p>"]
)
@pytest.mark.parametrize("name", VENDORS)
def test_an_answer_of_another_shape_is_a_failure_of_one_line(name, text):
    with pytest.raises(UnexpectedAnswer, match=rf"^unexpected answer from the {name.split()[0]} source: .+$"):
        read_route(routes_of(VENDORS[name].page)[0], text, URL)


def test_a_captcha_in_place_of_an_answer_is_an_obstacle():
    route = routes_of(VENDORS["yotpo"].page)[0]
    assert read_route(route, "<title>Just a moment...</title><p>Checking</p>", URL).obstacle == "CAPTCHA"


@pytest.mark.parametrize(
    "page",
    [
        "<div data-bv-show=reviews data-bv-product-id=K58></div>",
        f'<script>mail = {{"passKey": "{PASSKEY}"}}</script>'
        "<div data-bv-show=reviews data-bv-product-id=K58></div>",
        SHOPIFY + "<div id=stamped-main-widget data-product-id=58></div>",
        "<div id=judgeme_product_reviews data-id=58></div>",
        "<div data-yotpo-product-id=58></div>",
        '<script src="https://loox.io/widget/W1/loox.js"></script><div id=looxReviews data-product-id=58>',
        VENDORS["woocommerce"].page + "<p class=woocommerce-noreviews>There are no reviews yet.</p>",
    ],
)
def test_there_is_no_route_unless_the_page_gives_all_that_it_needs(page):
    assert routes_of(page) == []


def test_wordpress_pages_come_before_its_api_which_lacks_the_replies():
    pager = (
        f'<nav class=woocommerce-pagination><a href="{URL}/comment-page-1/#comments">1</a>'
        "<span>2</span></nav>"
    )
    routes = routes_of(f"{VENDORS['woocommerce'].page}<div id=reviews>{pager}</div>")
    assert [route.source for route in routes] == ["html", "woocommerce"]
    assert routes[0].url == f"{URL}/comment-page-1/"


def test_a_pager_that_opens_on_its_third_and_last_page_is_read_from_its_first():
    pager = (
        f'<nav class=woocommerce-pagination><a class=prev href="{URL}?cpage=2">←</a>'
        f'<a href="{URL}?cpage=1">1</a><a href="{URL}?cpage=2">2</a><span class=current>3</span></nav>'
    )
    route, *_ = routes_of(f"{VENDORS['woocommerce'].page}<div id=reviews>{pager}</div>")
    assert (route.url, route.continues) == (f"{URL}?cpage=1", False)


def test_a_source_from_another_version_is_a_visible_failure():
    with pytest.raises(UnexpectedAnswer, match="no source named 'future'"):
        read_route(Route("future", URL), "", URL)
