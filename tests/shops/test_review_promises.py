"""A page of reviews is checked against what led to it: a link, or a declared count."""

import asyncio
import re
from itertools import count
from types import SimpleNamespace

import pytest
from scrapy.http import Response

from crawler.frontier.verdicts import Skip
from crawler.spiders.tasks import task_of
from tests.shops.markup import as_json, authors, declaring, review_page, review_section, reviews
from tests.support.site import Reply, product_page

ALL = review_section('<a href="/p/1/reviews">See all reviews</a>')
SORRY = "<html><body><h1>Our shop</h1><p>Sorry, please come back later.</p></body></html>"
WHOLE = "It has boiled water for nine weeks, and the handle has never once been hot."


def three_pages(second):
    return {
        "/p/1": declaring(6, ALL),
        "/p/1/reviews": review_page(1, 2, next_url="?page=2"),
        "/p/1/reviews?page=2": second,
        "/p/1/reviews?page=3": review_page(5, 6),
    }


def with_nameless(*pages):
    """Six reviews, whose ids are their places in the list. None stands for one that has no name."""
    site, places = {"/p/1": declaring(6, ALL)}, count(1)
    for number, shown in enumerate(pages, 1):
        html = review_page(
            *(each or 0 for each in shown), next_url=f"?page={number + 1}" * (number < len(pages))
        )
        html = re.sub('class="review"', lambda found: f'{found[0]} id="review-{next(places)}"', html)
        site["/p/1/reviews" + f"?page={number}" * (number > 1)] = html.replace("Reviewer 0", "Anonymous")
    return site


def once(first, later):
    calls = count()
    return lambda _: later if next(calls) else first


def with_api(product, api, listed):
    page = product.replace(
        "</head><body>",
        '<link rel="https://api.w.org/" href="/wp-json/"></head><body class="single-product postid-7">',
    )
    return {"/p/1": page, "/p/1/reviews": review_page(*listed), "*": api}


def teaser(number, link):
    cut = (
        f'{WHOLE[:40]}...</p><a href="/vote/{number}?more=1">More like this</a><a href="{link}">Read more</a>'
    )
    return reviews(number).replace(f"It has boiled water for {number} weeks now.</p>", cut)


@pytest.fixture(scope="module")
def crawl(outing):
    second = review_page(3, 4, next_url="?page=3")
    outing.site("once empty", three_pages(once("", second)), "/p/1")
    outing.site("always empty", three_pages(SORRY), "/p/1")
    outing.site("first empty", {"/p/1": declaring(6, ALL), "/p/1/reviews": SORRY}, "/p/1")

    endless = {"/p/1/reviews": review_page(1, 2, next_url="?page=2")}
    outing.site("counted end", {**endless, "/p/1": declaring(2, ALL), "*": review_page()}, "/p/1")
    stated = {**endless, "/p/1": product_page("Kettle", extra=ALL), "*": "<p>No more reviews.</p>"}
    outing.site("stated end", stated, "/p/1")

    refusal = Reply("<html><title>Sign in</title><h1>Authorization required</h1></html>", 401)
    outing.site("made up for", with_api(declaring(3, ALL), refusal, [1, 2, 3]), "/p/1")
    outing.site("not made up for", with_api(declaring(9, ALL), refusal, [1, 2, 3]), "/p/1")
    outing.site("not needed", with_api(declaring(2, review_section(reviews(1, 2))), refusal, []), "/p/1")
    row = {"id": 1, "reviewer": "Reviewer 1", "review": "It has boiled water for 1 weeks now.", "rating": 4}
    outing.site("short", with_api(declaring(3, ALL), as_json([row]), [1, 2, 3]), "/p/1")

    shared = three_pages(second)
    pager = '<nav class="pagination"><a rel="next" href="/p/1/reviews?page=2">Next</a></nav>'
    shared["/p/1"] = declaring(6, ALL.replace("</section>", f"{reviews(1, 2)}{pager}</section>"))
    outing.site("shared", {**shared, "/p/1/reviews?page=3": SORRY}, "/p/1")

    links = teaser(1, "/review/1") + teaser(2, "/review/2") + teaser(3, "/private/3") + reviews(4)
    teasers = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/p/1": declaring(4, review_section(links)),
        "/review/1": f"<html><body><h1>Kettle</h1><div><p>{WHOLE}</p></div></body></html>",
    }
    outing.site("teasers", teasers, "/p/1")

    outing.site("twins", with_nameless([1, None], [2, None], [3, 4]), "/p/1")
    outing.site("shifted", with_nameless([1, None], [None, 2], [3, 4], [5]), "/p/1")

    outing.crawl(status=3, FEEDS='{"feed.jsonl": {"format": "jsonlines"}}')
    return outing


@pytest.mark.parametrize(
    ("name", "last"),
    [
        ("once empty", 6),
        ("counted end", 2),
        ("stated end", 2),
        ("made up for", 3),
        ("not needed", 2),
        ("short", 3),
    ],
)
def test_no_page_fails_when_every_review_was_reached(crawl, name, last):
    assert crawl.of(name).authors == authors(*range(1, last + 1))
    assert not crawl.of(name).failed


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("always empty", "/p/1/reviews?page=2"),
        ("first empty", "/p/1/reviews"),
        ("shared", "/p/1/reviews?page=3"),
    ],
)
def test_a_promised_page_that_stays_empty_is_retried_and_fails(crawl, name, path):
    assert list(crawl.of(name).failed) == [path]
    assert crawl[name].paths.count(path) > 1, "nor did the cache answer"


def test_nameless_reviews_that_agree_in_everything_are_two_if_the_total_says_so(crawl):
    assert crawl.of("twins").authors == ["Anonymous", "Anonymous", *authors(1, 2, 3, 4)]
    assert crawl.of("shifted").authors == ["Anonymous", *authors(1, 2, 3, 4, 5)]
    assert (crawl.cli.folder / "feed.jsonl").read_text().count("Anonymous") == 3


def test_a_route_fails_after_all_if_its_fallback_ends_short(crawl):
    ((path, reason),) = crawl.of("not made up for").failed.items()
    assert path.startswith("/wp-json/") and reason.startswith("HTTP 401")
    assert crawl.of("not made up for").authors == authors(1, 2, 3)


def test_a_shortened_review_is_given_once_and_whole_if_its_page_can_be_had(crawl):
    bodies = {row["author"]: row["body"] for row in crawl.of("teasers").rows("comments")}
    assert [bodies[name] for name in authors(1, 2, 3)] == [WHOLE, f"{WHOLE[:40]}...", f"{WHOLE[:40]}..."]
    assert list(crawl.of("teasers").failed) == ["/review/2"]
    assert (crawl.cli.folder / "feed.jsonl").read_text().count(WHOLE[:40]) == 3
    assert not any("vote" in path for path in crawl["teasers"].paths)


def test_a_request_that_was_queued_for_a_removed_source_gives_way_to_its_fallback():
    url, queued = "http://shop.example/widget", []
    context = {
        "product": "p",
        "source": "loox",
        "fallbacks": [["html", f"{url}s"]],
        "before": 7,
        "repeats": 1,
    }

    task, visit = task_of("comments", context), SimpleNamespace(emit=queued.append)

    with pytest.raises(Skip, match="loox is no longer read"):
        asyncio.run(task.run(visit, Response(url)))
    assert [(each.url, each.cb_kwargs) for each in queued] == [
        (f"{url}s", {"task": "reviews", "product": "p"})
    ]
