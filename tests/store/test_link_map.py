"""What a store does with pages and links, the same in all three databases."""

import random

from crawler.graph.model import build
from crawler.items import Link, WebPage
from crawler.store.writer import stream
from tests.store.samples import at

SITE = "https://site.example/"


def page(name, *targets, depth=0, status=200, moment=1):
    links = [Link(f"{SITE}{target}") for target in targets]
    return WebPage(url=f"{SITE}{name}", depth=depth, status=status, links=links, fetched_at=at(moment))


def edges(store, job):
    return [(row["source"][len(SITE) :], row["target"][len(SITE) :]) for row in store.rows("links", job)]


def test_a_page_and_its_links_come_back_as_they_went_in_even_if_written_twice(store):
    long = SITE + random.Random(1).randbytes(4000).hex()
    home = page("")
    home.title, home.content_type, home.seconds = "Zoë'); --", "text/html", 0.25
    home.links = [Link(long, "$text\0", nofollow=True), Link(SITE)]

    for _ in range(2):
        assert store.write("job", 1, [[stream.decode(stream.encode(home))], [page("gone", status=404)]]) == []

    stored = next(store.rows("pages"))
    assert (stored["title"], stored["seconds"], stored["fetched_at"]) == (home.title, 0.25, home.fetched_at)
    links = [(row["target"], row["text"], row["nofollow"]) for row in store.rows("links")]
    assert links == [(long, "$text\ufffd", True), (SITE, None, False)]
    report = store.report("job")
    assert (report.pages, report.links, report.broken_pages) == (2, 2, 1)


def test_a_new_run_replaces_its_own_job_s_map_and_an_older_fetch_replaces_nothing(store):
    for job in ("job", "other"):
        store.write(job, 1, [[page("a", "b")], [page("b", "c")]])

    store.write("job", 2, [[page("a", "d", moment=3)]])
    store.write("job", 2, [[page("a", "e", moment=2)]])
    store.write("job", 1, [[page("b", "c")]])

    assert edges(store, "job") == [("a", "d")]
    assert len(list(store.rows("pages", "job"))) == 1
    assert edges(store, "other") == [("a", "b"), ("b", "c")]


def test_depths_are_the_shortest_in_whatever_order_pages_arrive(store):
    chance = random.Random(1)
    for run in range(1, 5):
        pages = [page(0, 1, 2)]
        for number in range(1, 30):
            status = chance.choice((200, 200, 301))
            targets = {number + 1, *chance.sample(range(1, 30), 2 * (status == 200))}
            pages.append(page(number, *targets, depth=99, status=status))
        chance.shuffle(pages)
        for start in range(0, 30, 6):
            store.write("job", run, [[one] for one in pages[start : start + 6]])

        rows = list(store.rows("pages"))
        only_the_start = [row | {"depth": int(row["url"] != f"{SITE}0")} for row in rows]
        shortest = {node.url: node.depth for node in build(only_the_start, store.rows("links"))}
        assert [row["depth"] for row in rows] == [shortest[row["url"]] for row in rows]
