import pytest

from crawler.extract.document import Document
from crawler.extract.finish import finish
from crawler.extract.page import Route
from crawler.extract.reviews import find_review_routes
from crawler.extract.sources import UnexpectedAnswer, catalogue_route, read_route
from tests.extract.sources.vendors import PASSKEY, SHOPIFY, VENDORS, Review

URL = "https://shop.example/products/kettle"


def routes_of(page):
    return find_review_routes(Document(f'<html lang="en-GB">{page}', URL))


def follow(internet, route):
    """Every answer along a route, and the status that ended it."""
    answers, routes, status = [], [route], 200
    while routes and len(answers) < 200:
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
    assert [(c.product_url, c.author, c.rating, c.body, c.published[:10]) for c in comments] == [
        (URL, r.author, r.stars, r.body, r.iso[:10]) for r in reviews
    ]
    assert all(
        c.review_id is None or c.review_id.endswith(str(r.id)) for c, r in zip(comments, reviews, strict=True)
    )
    if count == 137:
        assert internet.requests == VENDORS[name].requests


def test_a_widget_that_stops_early_still_declares_its_total(internet):
    _, comments, answers = crawl(internet, "judgeme records", 1030)
    assert (len(comments), answers[0].declared) == (1000, 1030)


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
        VENDORS["woocommerce"].page + "<p class=woocommerce-noreviews>There are no reviews yet.</p>",
    ],
)
def test_there_is_no_route_unless_the_page_gives_all_that_it_needs(page):
    assert routes_of(page) == []


def test_an_api_comes_first_and_the_pages_are_its_fallback():
    pager = (
        f'<nav class=woocommerce-pagination><a href="{URL}/comment-page-1/#comments">1</a>'
        "<span>2</span></nav>"
    )
    routes = routes_of(f"{VENDORS['woocommerce'].page}<div id=reviews>{pager}</div>")
    assert [route.source for route in routes] == ["woocommerce", "html"]
    assert routes[1].url == f"{URL}/comment-page-1/"


def catalogue(size):
    def answer(query):
        page, limit = int(query["page"]), min(int(query["limit"]), 250)
        if page * limit > 25_000:
            raise KeyError
        return {
            "products": [{"handle": f"k-{n}"} for n in range((page - 1) * limit, min(page * limit, size))]
        }

    return answer


@pytest.mark.parametrize(
    ("path", "root"), [("", ""), ("/collections/tea", ""), ("/de/collections/tee", "/de")]
)
def test_a_shopify_catalogue_gives_every_product(internet, path, root):
    internet.endpoints[f"shop.example{path}/products.json"] = catalogue(600)
    answers, status = follow(internet, catalogue_route(Document(SHOPIFY, f"https://shop.example{path}/")))
    urls = [url for answer in answers for url in answer.product_urls]
    assert (status, urls) == (200, [f"https://shop.example{root}/products/k-{n}" for n in range(600)])


def test_a_catalogue_past_shopifys_limit_ends_in_a_failure_rather_than_seeming_whole(internet):
    internet.endpoints["shop.example/products.json"] = catalogue(26_000)
    answers, status = follow(internet, catalogue_route(Document(SHOPIFY, "https://shop.example/")))
    assert (len(answers), status) == (100, 400)


@pytest.mark.parametrize(
    "path", ["/search?q=tea", "/collections/tea/green", "/collections/tea?filter.v.price=3", "/products/k"]
)
def test_a_page_that_the_catalogue_cannot_stand_for_has_no_route(path):
    assert catalogue_route(Document(SHOPIFY, f"https://shop.example{path}")) is None


def test_a_source_from_another_version_is_a_visible_failure():
    with pytest.raises(UnexpectedAnswer, match="no source named 'future'"):
        read_route(Route("future", URL), "", URL)
