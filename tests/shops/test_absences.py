"""Only a clear answer, from a shop that is otherwise well, proves that nothing is there."""

from collections import Counter
from decimal import Decimal
from itertools import count
from math import inf

import pytest

from crawler.spiders.tasks.digests import lastmod_state
from tests.shops.small_shop import any_product, grid, numbers, page, path_of, product, results, sitemap
from tests.support.site import Reply, redirect

MENU = ("/kitchen", "/office", "/about", "/node/7")
ARTICLES = {f"/story-of-a-kettle-{n}": page(f"Story of a kettle {n}", f"<p>Part {n}.</p>") for n in range(20)}
ALL = list(range(1, 13))
ALWAYS = 99
IDS = count(1000)


def notice(heading="Hitaammin", extra=""):
    """In the shop's theme, in words that no list has, and never twice the same."""
    return lambda: page(heading, f"<p>Odota hetki. Tunnus {next(IDS)}</p>{extra}", MENU)


def shop():
    """The menu leads to products 1 to 8, and only the sitemap to 9 to 12."""
    mapped = {f"/thing-{number}": product(number) for number in range(9, 13)}
    return {
        "/": page("Welcome", grid([1, 2]), MENU),
        "/kitchen": page("Kitchen", grid([1, 2, 3, 4]), MENU),
        "/office": page("Office", grid([5, 6, 7, 8]), MENU),
        "/about": page("About us", "<p>We sell kettles.</p>", MENU),
        "/node/7": page("Thank you", "<p>Nothing names this page, and yet it is real.</p>", MENU),
        "/sitemap.xml": sitemap(*mapped, *ARTICLES),
        "*": any_product,
        **mapped,
        **ARTICLES,
    }


def spoiled(pages, paths, bad, times=1):
    """These paths first give the bad answer, or what that function returns."""
    asked = Counter()

    def answer(request):
        asked[request.path] += 1
        if asked[request.path] <= times:
            return bad() if callable(bad) else bad
        good = pages.get(request.path) or pages["*"]
        return good(request) if callable(good) else good

    return pages | dict.fromkeys(paths, answer)


def under_its_own_heading(path):
    return page(path.strip("/").replace("-", " "), "<p>Odota hetki.</p>", MENU)


def with_an_outage(pages, after, bad, requests):
    """After one path, so many requests get the bad answer, for two seconds at most."""
    seen, spoiled_at = set(), []

    def answer(request):
        if after in seen and len(spoiled_at) < requests and request.arrived < min([*spoiled_at, inf]) + 2:
            spoiled_at.append(request.arrived)
            return bad
        seen.add(request.path)
        good = pages.get(request.path) or pages["*"]
        return good(request) if callable(good) else good

    return {"*": answer}


CATEGORIES, MAPPED = ["/kitchen", "/office"], [f"/thing-{number}" for number in range(9, 13)]
PASSING = {
    "categories": (CATEGORIES, notice()),
    "one category": (["/office"], notice()),
    "products": (MAPPED, notice()),
    "one product": (["/thing-9"], notice()),
    "with cards": (["/office", "/thing-9"], notice(extra=grid([1, 2, 3]))),
    "long": (CATEGORIES + MAPPED, notice(extra=f"<p>{'Kokeile pian uudelleen. ' * 60}</p>")),
    "home": (["/"], page("Hitaammin", "<p>Odota hetki.</p>")),
    "sitemap": (["/sitemap.xml"], notice()),
    "sitemap 429": (["/sitemap.xml"], Reply("", 429, {"Retry-After": "1"})),
    "card 404": ([path_of(5)], Reply("", 404)),
    "sent home": (CATEGORIES + MAPPED, redirect("/")),
    "sent to a category": (MAPPED, redirect("/kitchen")),
    "card sent home": ([path_of(5)], redirect("/")),
}
LASTING = {
    "categories": (CATEGORIES, notice()),
    "products": (MAPPED, notice()),
    "sitemap 500": (["/sitemap.xml"], Reply("", 500)),
    "sitemap cut off": (["/sitemap.xml"], Reply("<urlset><url>")),
}


@pytest.fixture(scope="module")
def crawl(outing):
    outing.site("healthy", shop(), "/")
    empty = page("Tuotteet", "<p>0 tuotetta</p>", MENU)
    outing.site("empty categories", shop() | {"/about": empty, "/node/7": empty}, "/")
    outing.site("stale sitemap", shop() | dict.fromkeys(ARTICLES, Reply("", 404)), "/")
    for name, (paths, bad) in PASSING.items():
        outing.site(f"passing {name}", spoiled(shop(), paths, bad), "/")
    for name, (paths, bad) in LASTING.items():
        outing.site(f"lasting {name}", spoiled(shop(), paths, bad, ALWAYS), "/")
    headed = shop()
    for path in CATEGORIES + MAPPED:
        headed = spoiled(headed, [path], under_its_own_heading(path))
    outing.site("passing under each heading", headed, "/")
    of_products = {"/robots.txt": "Sitemap: /products.xml", "/products.xml": sitemap(*MAPPED)}
    outing.site("lasting one product", spoiled(shop() | of_products, ["/thing-9"], notice(), ALWAYS), "/")
    outing.site("watched", spoiled(shop(), ["/thing-9"], notice()), "/thing-9")
    outing.site("watched in vain", spoiled(shop(), ["/thing-9"], notice(), ALWAYS), "/thing-9")

    buttoned = results(1, 7, pager=False).replace(
        "</main>", '<button aria-label="Next page">›</button></main>'
    )
    guessed = {"/search?q=k": buttoned, "/search?q=k&page=2": results(2, 7), "*": any_product}
    for name, bad, times in (
        ("notice", notice(), 1),
        ("500", Reply("", 500), 1),
        ("500s", Reply("", 500), ALWAYS),
    ):
        outing.site(f"guess {name}", spoiled(guessed, ["/search?q=k&page=2"], bad, times), "/search?q=k")

    for name, requests in (("short", 8), ("long", inf)):
        outing.site(f"{name} outage", with_an_outage(shop(), "/sitemap.xml", Reply("", 404), requests), "/")
    outing.site("all missing", {}, *MAPPED)
    outing.site("one missing", shop(), "/p/no-more")

    logo = '<a class="logo" href="/home/">Kettles</a><nav>'
    at_home = {"/": redirect("/home/"), "/home/": shop()["/"].replace("<nav>", logo)}
    outing.site("home in a folder", shop() | at_home, "/home/")
    in_folder = page("Welcome", grid([1, 2], lambda number: f"/home{path_of(number)}"), MENU)
    outing.site("shop in a folder", shop() | {"/home/": in_folder.replace("<nav>", logo)}, "/home/")

    feed = f"<rss><channel><item><link>{path_of(13)}</link></item></channel></rss>"
    named = {"/robots.txt": "Sitemap: /sitemap.xml\nSitemap: /sitemap.rss", "/sitemap.rss": Reply(feed)}
    outing.site("feed", shop() | named, "/")
    outing.site(
        "filter", shop() | {"/robots.txt": "User-agent: *\nDisallow: /search"}, "/search?q=kettle&color=red"
    )

    old = Reply(product(5).replace("5.99", "27.00"), headers={"Age": "900"})
    outing.site("stale", spoiled(shop(), [path_of(5)], old), "/office")
    return outing.crawl(status=3, render="never")


def test_a_healthy_shop_s_pages_are_asked_for_once_unless_nothing_names_them(crawl):
    assert (numbers(crawl.of("healthy")), crawl.of("healthy").failed) == (ALL, {})
    asked = Counter(crawl["healthy"].paths)
    assert asked.pop("/node/7") == 2
    assert asked.total() <= len(asked) + 1  # a probe, if no other page followed that one


def test_empty_categories_that_look_alike_are_no_failure(crawl):
    assert (numbers(crawl.of("empty categories")), crawl.of("empty categories").failed) == (ALL, {})


def test_a_row_of_missing_pages_is_not_all_asked_for_again(crawl):
    assert not crawl.of("stale sitemap").failed
    assert sum(path in ARTICLES for path in crawl["stale sitemap"].paths) < 1.5 * len(ARTICLES)


@pytest.mark.parametrize("name", [*PASSING, "under each heading"])
def test_what_passes_loses_nothing(crawl, name):
    share = crawl.of(f"passing {name}")
    assert (numbers(share), share.failed) == (ALL, {})


@pytest.mark.parametrize("name", LASTING)
def test_what_lasts_fails(crawl, name):
    assert sorted(crawl.of(f"lasting {name}").failed) == sorted(LASTING[name][0])


def test_a_notice_at_one_address_fails_if_a_product_was_promised_there(crawl):
    assert (
        list(crawl.of("lasting one product").failed)
        == list(crawl.of("watched in vain").failed)
        == ["/thing-9"]
    )
    assert numbers(crawl.of("watched")) == [9]


@pytest.mark.parametrize("name", ["notice", "500"])
def test_a_guessed_next_page_that_goes_wrong_once_is_not_the_end(crawl, name):
    assert numbers(crawl.of(f"guess {name}")) == list(range(1, 8))


def test_a_guessed_next_page_that_stays_broken_fails_the_listing(crawl):
    assert "HTTP 500" in crawl.of("guess 500s").failed["/search?q=k"]


@pytest.mark.parametrize("name", ["short outage", "long outage"])
def test_a_shop_that_answers_404_to_everything_for_a_while_is_waited_for(crawl, name):
    assert (numbers(crawl.of(name)), crawl.of(name).failed) == (ALL, {})


def test_a_404_counts_only_if_another_page_answers(crawl):
    failed = crawl.of("all missing").failed
    assert sorted(failed) == sorted(MAPPED)
    assert "it looks like an outage" in failed["/thing-9"]
    assert (crawl.of("one missing").failed, crawl["one missing"].paths) == ({}, ["/p/no-more", "/"])


def test_a_home_page_s_folder_bounds_the_shop_only_if_its_products_are_there(crawl):
    assert numbers(crawl.of("home in a folder")) == ALL
    assert numbers(crawl.of("shop in a folder")) == [1, 2]


def test_a_feed_serves_as_a_sitemap(crawl):
    assert (numbers(crawl.of("feed")), crawl.of("feed").failed) == ([*ALL, 13], {})


def test_a_filter_that_our_own_match_cannot_apply_is_named(crawl):
    assert "color=red (only its words were matched, not color=red)" in crawl.command.stdout


def test_a_cached_page_that_contradicts_its_card_is_asked_for_again(crawl):
    assert crawl.of("stale").products[path_of(5)]["price"] == Decimal("5.99")


def test_a_card_that_its_page_contradicts_is_not_remembered(cli, open_site):
    site = open_site({"/search?q=k": results(1, 9, size=9), "*": any_product})
    # Every product is stale, so that the sample of pages that each run fetches cannot mend it by chance.
    site.pages |= {path_of(n): product(n).replace(f"€{n}.99", "€27.00") for n in range(1, 10)}
    named = {"incremental": "cards", "HTTPCACHE_ENABLED": False, "CRAWLER_POOL_SIZE": 0}
    cli.crawl(site.url + "/search?q=k", **named)
    site.pages |= {path_of(n): product(n) for n in range(1, 10)}

    cli.crawl(site.url + "/search?q=k", **named)

    assert sorted(row["price"] for row in cli.rows("products")) == [Decimal(f"{n}.99") for n in range(1, 10)]


def test_a_failure_on_the_way_round_robots_txt_names_it(cli, open_site):
    site = open_site({"/robots.txt": "User-agent: *\nDisallow: /search"})

    cause = cli.crawl(f"{site.url}/search?q=kettle", status=3, CRAWLER_POOL_SIZE=0).cause

    assert f"robots.txt forbids {site.url}/search?q=kettle" in cause
    assert f"{site.url}/ failed: HTTP 404" in cause


def test_a_sitemap_s_date_that_names_only_a_month_stands_for_no_card():
    assert lastmod_state("2020-05") is None
    assert lastmod_state("2020-05-17") == lastmod_state("2020-05-17") is not None
