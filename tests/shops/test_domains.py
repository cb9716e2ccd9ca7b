"""A crawl stays with its shop."""

import pytest

from crawler.domains import may_hold_sitemap, same_edition, same_shop
from crawler.extract import extract
from tests.shops.small_shop import any_product, grid, numbers, page, path_of, results, sitemap
from tests.support.site import Reply, redirect


@pytest.mark.parametrize(
    ("host", "other", "is_one_shop", "is_one_edition"),
    [
        ("search.abc.de", "www.abc.de", True, True),
        ("ABC.de:443", "www.abc.de", True, True),
        ("search.abc.com", "de.abc.com", True, True),
        ("m.hm.com", "hm.com", True, True),
        ("www.abc.com", "de.abc.com", True, False),
        ("en-gb.abc.com", "de.abc.com", False, False),
        ("abc.de", "abc.fr", False, False),
        ("abc.co.uk", "xyz.co.uk", False, False),
        ("a.myshopify.com", "b.myshopify.com", False, False),
        ("abc.de", "abc.de@xyz.de", False, False),
        ("127.0.0.1:8000", "127.0.0.1:8001", False, False),
        ("127.0.0.1", "127.1.0.1", False, False),
        ("[::1]", "[::2]", False, False),
    ],
)
def test_which_hosts_are_one_shop(host, other, is_one_shop, is_one_edition):
    for pair in (
        (f"https://{host}/a", f"http://{other}?b"),
        (f"http://{other}", f"https://{host}/"),
    ):
        assert (same_shop(*pair), same_edition(*pair)) == (is_one_shop, is_one_edition)


def test_a_sitemap_may_lie_in_a_store_of_files_but_not_at_another_shop():
    hosts = ["abc.s3.amazonaws.com", "cdn.builder.example", "abc.fr", "fr.abc.de"]
    allowed = [may_hold_sitemap(f"https://{host}/sitemap.xml", "https://abc.de") for host in hosts]
    assert allowed == [True, True, False, False]


@pytest.mark.parametrize(
    ("listing", "cards", "found"),
    [("search.abc.de", "www.abc.de", 5), ("kettles.myshopify.com", "toasters.myshopify.com", 0)],
)
def test_cards_count_only_if_they_lead_to_the_same_shop(listing, cards, found):
    html = results(1, 5, link=lambda number: f"https://{cards}{path_of(number)}")
    assert len(extract(html, f"https://{listing}/search?q=k").product_urls) == found


def test_no_sitemap_and_no_redirect_leads_to_another_shop(outing):
    other = outing.site("other", {"/map.xml": sitemap(path_of(31)), "*": any_product}, host="127.0.0.2")
    children = "".join(f"<sitemap><loc>{at}/map.xml</loc></sitemap>" for at in ("", other.url))
    pages = {
        "/": page("Welcome", grid([1, 2, 3])),
        "/robots.txt": f"Sitemap: {other.url}/map.xml\nSitemap: /index.xml",
        "/index.xml": Reply(f"<sitemapindex>{children}</sitemapindex>"),
        "/map.xml": sitemap(path_of(4), other.url + path_of(32)),
        path_of(2): redirect(other.url + path_of(33)),
        "*": any_product,
    }
    outing.site("shop", pages, "/")
    moved = outing.site("moved", pages)
    outing.site("former", {"/": redirect(f"{moved.url}/")}, "/")

    outing.crawl(status=0, render="never")

    assert numbers(outing.of("shop")) == numbers(outing.of("moved")) == [1, 3, 4]
    assert other.requests == []
