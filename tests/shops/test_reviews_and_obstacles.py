import pytest

from tests.shops import markup
from tests.shops.markup import as_json, authors, linking_to_reviews, review_page, review_section
from tests.support.site import Reply, listing_page, product_page, redirect

OBSTACLES = {
    "CAPTCHA": markup.CAPTCHA,
    "block page": markup.BLOCK,
    "login wall": markup.LOGIN,
    "soft 404": markup.MISSING,
}
CASES = [
    *((name, 200, name) for name in OBSTACLES),
    ("CAPTCHA", 503, "HTTP 503 Service Unavailable (CAPTCHA)"),
    ("block page", 403, "HTTP 403 Forbidden (block page)"),
]


def woocommerce(api):
    """The Store API is its best route, and the link to all reviews the next."""
    page = linking_to_reviews("/product/kettle").replace(
        "</head><body>",
        '<link rel="https://api.w.org/" href="/wp-json/"></head><body class="single-product postid-7">',
    )
    return {"/product/kettle": page, "/product/kettle/reviews": review_page(1, 2, 3), "*": api}


@pytest.fixture(scope="module")
def crawl(outing):
    for name, status, reason in CASES:
        obstacle = Reply(OBSTACLES[name], status)
        pages = {
            "/search?q=k": listing_page("/p/1", "/p/2", "/p/3", next_url="/search?q=k&page=2"),
            "/p/1": product_page("Kettle"),
            "/p/2": linking_to_reviews("/p/2"),
            "*": obstacle,
        }
        outing.site(reason, pages, "/search?q=k")

    rows = [{"id": n, "reviewer": f"Reviewer {n}", "review": f"<p>Good {n}</p>", "rating": 5} for n in (8, 9)]
    apis = {
        "works": as_json(rows),
        "off": as_json({"code": "rest_forbidden"}, 403),
        "empty": as_json([]),
        "odd": as_json({"shape": "new"}),
        "blocked": Reply(markup.CAPTCHA, 403),
    }
    for name, api in apis.items():
        outing.site(name, woocommerce(api), "/product/kettle")

    loader = review_section('<div class="review-list" data-url="/p/1/reviews.json"></div>')
    entries = [{"author": f"Reviewer {n}", "rating": 4, "body": f"Good for {n} weeks"} for n in (1, 2)]
    counted = {
        "/p/1": product_page("Kettle", extra=loader),
        "/p/1/reviews.json": as_json({"total": 9, "reviews": entries, "next": None}),
    }
    outing.site("counted", counted, "/p/1")

    def circle(asked):
        page = int(asked.path.partition("=")[2] or 1)
        return review_page(page % 3, page % 3 + 10, next_url=f"/p/1/reviews?page={page + 1}")

    outing.site("circle", {"/p/1": linking_to_reviews("/p/1"), "*": circle}, "/p/1")
    home = {"/p/1": linking_to_reviews("/p/1"), "/p/1/reviews": redirect("/"), "/": review_page(1, 2)}
    outing.site("home", home, "/p/1")

    outing.crawl(status=3)
    for *_, reason in CASES:
        outing[reason].requests.clear()
    return outing.crawl(status=3)


@pytest.mark.parametrize("reason", [reason for *_, reason in CASES])
def test_an_obstacle_is_reported_and_neither_stored_nor_cached(crawl, reason):
    spoilt = ["/p/3", "/p/2/reviews", "/search?q=k&page=2"]

    assert crawl.of(reason).failed == dict.fromkeys(spoilt, reason)
    assert set(crawl.of(reason).products) == {"/p/1", "/p/2"}
    assert not crawl.of(reason).authors
    assert set(crawl[reason].paths) == set(spoilt), "the second run fetches these again, and only these"


def test_a_platforms_route_is_enough(crawl):
    assert crawl.of("works").authors == authors(8, 9)
    assert "/product/kettle/reviews" not in crawl["works"].paths


@pytest.mark.parametrize("name", ["off", "empty", "odd", "blocked"])
def test_a_route_that_is_of_no_use_gives_way_to_the_next(crawl, name):
    assert crawl.of(name).authors == authors(1, 2, 3)
    assert not crawl.of(name).failed


def test_a_total_that_only_the_route_declares_counts_for_completeness(crawl):
    assert crawl.of("counted").products["/p/1"]["review_count"] == 9
    assert f"{crawl['counted'].url}/p/1 (2 of 9)" in crawl.command.stdout


def test_a_review_pager_that_goes_round_ends(crawl):
    assert crawl.of("circle").authors == authors(0, 1, 2, 10, 11, 12)


def test_the_home_pages_testimonials_are_not_a_products_reviews(crawl):
    assert "/" in crawl["home"].paths
    assert not crawl.of("home").authors
