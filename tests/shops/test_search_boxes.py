"""A query, where the shop's search box does nothing without its script."""

import pytest

from tests.shops.platforms import Shopify, goods
from tests.shops.small_shop import any_product, grid, numbers, page, results

SCRIPT = "<script>f.onsubmit = (e) => { e.preventDefault(); location = `/find?w=${f.box.value}`; };</script>"


def test_a_form_that_answers_with_the_home_page_is_typed_into(chromium, cli, open_site):
    home = page("Welcome", f'<form id="f"><input type="search" name="box"></form>{grid([7, 8])}{SCRIPT}')
    site = open_site({"/": home, "/?box=kettle": home, "/find?w=kettle": results(1, 3), "*": any_product})

    cli.crawl(site.url + "/", query="kettle", CRAWLER_POOL_SIZE=0)

    assert numbers(cli) == [1, 2, 3]


def test_a_search_page_that_robots_txt_forbids_leads_to_the_catalogue(cli, open_site):
    form = '<form data-url="/search.php"><input type="search" name="box"></form>'
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /search.php",
        "/": page("Welcome", form + grid([1, 2]), menu=["/all"]),
        "/all": page("All", grid(range(1, 6))),
    }
    site = open_site(pages | {"*": any_product})

    cli.crawl(site.url + "/", query="kettle", CRAWLER_POOL_SIZE=0)

    assert numbers(cli) == [1, 3, 5]


@pytest.mark.parametrize("robots", ["", "User-agent: *\nDisallow: /search"])
def test_a_platform_needs_no_form_and_its_search_obeys_robots_txt(cli, open_site, robots):
    site = open_site({"/robots.txt": robots, "*": Shopify(goods(24))})

    cli.crawl(site.url + "/", query="kettle", render="never", CRAWLER_POOL_SIZE=0)

    assert numbers(cli) == [7, 14, 21]
    assert ("/search?q=kettle&type=product" in site.paths) == (not robots)
