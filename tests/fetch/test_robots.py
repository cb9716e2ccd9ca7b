import time

from tests.support.site import Reply, product_page, redirect


def crawl_products(cli, site, paths, status):
    (cli.folder / "urls.txt").write_text("\n".join(site.url + path for path in paths))
    return cli.run("crawl", "product", urls="urls.txt", status=status)


def test_requests_that_wait_for_the_file_together_all_obey_it(cli, open_site):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: fleet-crawler\nDisallow: /private/"
    site = open_site(
        {
            "/robots.txt": redirect("/moved.txt"),
            "/moved.txt": lambda _: time.sleep(0.3) or rules,
            "/detour": redirect("/private/by-redirect"),
            "*": product_page("Kettle"),
        }
    )

    crawl = crawl_products(cli, site, [*(f"/private/{n}" for n in range(10)), "/detour", "/open"], status=0)

    assert sorted(site.paths) == ["/detour", "/moved.txt", "/open"]
    assert "skipped: 11 pages, forbidden by robots.txt" in crawl.stdout


def test_nothing_is_fetched_while_the_file_answers_500(cli, open_site):
    site = open_site({"/robots.txt": Reply("", 500), "*": product_page("Kettle")})

    crawl = crawl_products(cli, site, ["/1", "/2"], status=3)

    assert "robots.txt answers HTTP 500" in crawl.cause
    assert site.paths == []


def test_a_file_that_fails_at_first_is_asked_for_again(cli, open_site):
    answers = iter([Reply("", 503), Reply("", 429, {"Retry-After": "0.1"}), "User-agent: *\nDisallow: /2"])
    site = open_site({"/robots.txt": lambda _: next(answers), "*": product_page("Kettle")})

    crawl_products(cli, site, ["/1", "/2"], status=0)

    assert site.paths == ["/1"]


def test_a_group_that_names_this_crawler_with_a_version_is_obeyed(cli, open_site):
    rules = "User-agent: *\nAllow: /\n\nUser-Agent: Fleet-Crawler/1.0 (+https://a.test)\nDisallow: /2"
    site = open_site({"/robots.txt": rules, "*": product_page("Kettle")})

    crawl_products(cli, site, ["/1", "/2"], status=0)

    assert site.paths == ["/1"]
