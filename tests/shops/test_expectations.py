"""Each page is checked against what the page before it promised."""

from collections import Counter
from decimal import Decimal

import pytest

from tests.shops.small_shop import (
    any_product,
    grid,
    numbers,
    page,
    page_number,
    path_of,
    product,
    results,
    searching,
)
from tests.support.site import Reply, redirect

SEARCH = "/search?q=k"
ALL = list(range(1, 26))
BAD_PAGES = {
    "blank": Reply(""),
    "error": page("Something went wrong"),
    "error with cards": page("Something went wrong", grid([40, 41, 42])),
    "unknown": page("Hinweis", "<p>Bitte kommen Sie ein andermal.</p>"),
    "seen": results(1, 25),
    "no results": page("Search results", "<p>No results found.</p>"),
}


def bad_second_page(bad, times, count=25):
    asked = Counter()

    def answer(number):
        asked[number] += 1
        return bad if number == 2 and asked[2] <= times else results(number, count)

    return searching(answer)


def last_page_for_ever():
    asked = Counter()

    def answer(number):
        asked["all"] += 1
        shown = results(min(number, 2), 10, link=lambda each: f"{path_of(each)}?qid={asked['all']}")
        return (
            shown.replace("page=2", f"page={number + 1}")
            + f'<a rel="next" href="{SEARCH}&page={number + 1}">Next</a>'
        )

    return searching(answer)


def by_parameter(name, first=1, step=1):
    def answer(asked):
        if not asked.path.startswith("/search"):
            return any_product(asked)
        value = page_number(asked, name) if f"&{name}=" in asked.path else first
        return results((value - first) // step + 1, 13, total=True, pager=False)

    return {"*": answer}


def shuffling(total, sorts):
    """Its second page repeats 4 and 5 in place of 6 and 7, unless it is sorted by name."""
    menu = '<select name="sort"><option value="best" selected>Best<option value="name">Name</select>' * sorts

    def answer(asked):
        if not asked.path.startswith("/search"):
            return any_product(asked)
        base = asked.path.partition("&page=")[0]
        shown = results(page_number(asked), 13, total=total, base=base).replace("</h1>", f"</h1>{menu}")
        return shown if "sort=name" in base else shown.replace(grid(range(6, 11)), grid([4, 5, 8, 9, 10]))

    return {"*": answer}


@pytest.fixture(scope="module")
def crawl(outing):
    for name, bad in BAD_PAGES.items():
        outing.site(f"once {name}", bad_second_page(bad, 1), SEARCH)
        outing.site(f"always {name}", bad_second_page(bad, 99), SEARCH)
    outing.site("last once", bad_second_page(results(1, 10), 1, count=10), SEARCH)
    outing.site("for ever", last_page_for_ever(), SEARCH)
    outing.site("page parameter", by_parameter("page"), SEARCH)
    outing.site("p parameter", by_parameter("p"), SEARCH)
    outing.site("from zero", by_parameter("page", first=0), SEARCH)
    outing.site("offset", by_parameter("start", first=0, step=5), SEARCH)
    outing.site("overlaps", shuffling(total=False, sorts=True), SEARCH)
    outing.site("overlaps, counted", shuffling(total=True, sorts=True), SEARCH)
    outing.site("overlaps, one order", shuffling(total=True, sorts=False), SEARCH)
    counted = '<input type="hidden" id="totalItems" value="13">'
    by_path = {
        f"/search/k{end}": results(n, 13, pager=False) + counted for n, end in enumerate(["", "/2", "/3"], 1)
    }
    outing.site("scripted pager", by_path | {"*": any_product}, "/search/k")
    outing.site("no way on", by_parameter("nothing"), SEARCH)

    listed = {SEARCH: results(1, 10, size=10), "/": page("Down for maintenance"), "*": any_product}
    recommended = f"<h2>Lisää</h2>{grid(range(30, 50))}"
    bent = {
        1: Reply(""),
        2: page("We are down for maintenance", grid([40, 41, 42])),
        3: Reply("", 410),
        4: page("Toaster 4", "<p>This product is no longer available.</p>"),
        5: redirect("/c/all"),
        6: page("Toaster 6", f"<p>6,99 €</p>{recommended}", lang="fi"),
        7: page("Kettle 7", "<p>Kysy hintaa.</p>", lang="fi"),
        10: redirect("/"),
        8: page("Hinweis", "<p>Bitte kommen Sie ein andermal.</p>"),
    }
    bent = {path_of(number): answer for number, answer in bent.items()}
    outing.site("products", listed | bent | {"/c/all": page("All", grid(range(30, 40)))}, SEARCH)

    def needs_its_category(asked):
        return any_product(asked) if "cat=7" in asked.path else Reply("", 404)

    in_category = results(1, 3, link=lambda number: f"{path_of(number)}?cat=7")
    outing.site("needs context", {SEARCH: in_category, "*": needs_its_category}, SEARCH)
    return outing.crawl(status=3, render="never", RETRY_TIMES=1)


@pytest.mark.parametrize("name", BAD_PAGES)
def test_a_result_page_that_goes_wrong_once_loses_nothing(crawl, name):
    share = crawl.of(f"once {name}")
    assert (numbers(share), share.failed) == (ALL, {})
    assert sorted(row["search_rank"] for row in share.rows("products")) == ALL


@pytest.mark.parametrize("name", BAD_PAGES)
def test_a_result_page_that_stays_wrong_fails(crawl, name):
    assert list(crawl.of(f"always {name}").failed) == [f"{SEARCH}&page=2"]


def test_a_last_page_that_goes_wrong_once_is_not_taken_for_the_end(crawl):
    assert numbers(crawl.of("last once")) == list(range(1, 11))


def test_a_last_page_that_repeats_with_new_links_ends_the_search(crawl):
    share = crawl.of("for ever")
    assert (sorted(share.products), share.failed) == (sorted(map(path_of, range(1, 11))), {})


@pytest.mark.parametrize("name", ["page parameter", "p parameter", "from zero", "offset", "scripted pager"])
def test_a_total_with_no_pager_is_reached_by_the_usual_parameter(crawl, name):
    assert (numbers(crawl.of(name)), crawl.of(name).failed) == (list(range(1, 14)), {})


def test_a_total_that_cannot_be_reached_fails_the_listing(crawl):
    assert crawl.of("no way on").failed == {SEARCH: "5 of 13 declared products were found, and no next page"}


@pytest.mark.parametrize("name", ["overlaps", "overlaps, counted"])
def test_a_listing_whose_pages_overlap_is_completed_in_another_order(crawl, name):
    share = crawl.of(name)
    assert (numbers(share), share.failed) == (list(range(1, 14)), {})
    assert [share.products[path_of(number)]["search_rank"] for number in (6, 8)] == [None, 8]


def test_a_listing_whose_pages_overlap_in_its_only_order_fails(crawl):
    assert crawl.of("overlaps, one order").failed[f"{SEARCH}&page=3"].startswith("11 of 13 declared")


def test_only_a_clear_answer_means_that_a_product_is_gone(crawl):
    assert crawl.of("products").failed == {
        path_of(1): "blank page",
        path_of(2): "error page",
        path_of(10): "error page",
        path_of(8): "a card led here, but the page shows no such product",
    }
    assert crawl["products"].paths.count(path_of(1)) > 1
    assert "skipped: 2 pages, the shop no longer has it" in crawl.command.stdout


def test_a_page_that_a_card_led_to_is_a_product_in_any_language(crawl):
    prices = {row["name"]: row["price"] for row in crawl.of("products").rows("products")}
    assert prices == {"Toaster 6": Decimal("6.99"), "Kettle 7": None, "Kettle 9": Decimal("9.99")}


def test_a_shop_that_needs_the_listings_context_is_given_it(crawl):
    assert numbers(crawl.of("needs context")) == [1, 2, 3]


def test_a_short_run_says_so_and_a_bad_page_is_not_cached(cli, open_site):
    site = open_site({SEARCH: results(1, 4, total=True), path_of(2): Reply(""), "*": any_product})

    short = cli.crawl(site.url + SEARCH, status=3, RETRY_TIMES=0, CRAWLER_POOL_SIZE=0)
    site.pages[path_of(2)] = product(2)
    whole = cli.crawl(site.url + SEARCH, CRAWLER_POOL_SIZE=0)

    assert "products: 3 of 4 declared" in short.stdout
    assert "products: 4 of 4 declared" in whole.stdout


def test_a_declared_product_that_may_not_be_fetched_makes_the_run_incomplete(cli, open_site):
    robots = f"User-agent: *\nDisallow: {path_of(2)}"
    site = open_site({SEARCH: results(1, 4, total=True), "/robots.txt": robots, "*": any_product})

    crawl = cli.crawl(site.url + SEARCH, status=3, CRAWLER_POOL_SIZE=0)

    assert "3 of 4 declared products were found" in crawl.cause
    assert [run["outcome"] for run in cli.rows("runs")] == [
        "a product page was skipped (forbidden by robots.txt)"
    ]


def test_a_listed_product_that_is_gone_leaves_the_run_short_and_is_named(cli, open_site):
    site = open_site({SEARCH: results(1, 4, total=True), path_of(2): Reply("", 404), "*": any_product})

    crawl = cli.crawl(site.url + SEARCH, status=3, CRAWLER_POOL_SIZE=0)

    assert "products: 3 of 4 declared" in crawl.stdout
    assert f"{path_of(2)} (the listing counts it, but its page is gone" in crawl.stderr
