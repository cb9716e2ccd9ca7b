import random
from collections import Counter, deque
from contextlib import closing

import pytest

from crawler.frontier.snapshot import Snapshot, StageCounts
from crawler.monitor.live_view import LiveView
from crawler.monitor.progress import Progress, expected_total, run_time_left


def product_line(*, searches_open):
    progress = Progress()
    for seconds, done in ((0, 0), (10, 50)):
        stages = {
            "search": StageCounts(found=3, done=3 - searches_open),
            "product": StageCounts(found=150, done=done),
        }
        rows = progress.update(Snapshot(now=seconds * 1000, stages=stages))
    return str(rows[1])


def test_with_no_declared_total_there_is_no_time_left_until_the_search_has_ended():
    assert product_line(searches_open=1).endswith("0 failed, 5.0/s")
    assert product_line(searches_open=0).endswith("5.0/s, 20 s left")


@pytest.mark.parametrize(
    ("products", "said"),
    [
        (StageCounts(found=250), "at least 1 h 26 min left in all"),  # their reviews are not known yet
        (StageCounts(found=250, done=90), "about 9 min 06 s left in all"),
        (StageCounts(), "about 3 min 10 s left in all"),  # a price check reads only the results
    ],
)
def test_a_declared_total_gives_the_time_left_at_once(products, said):
    progress = Progress(("search", "product", "comments"))
    progress.update(Snapshot(now=0, stages={"search": StageCounts(found=1)}))
    later = Snapshot(now=10_000, stages={"search": StageCounts(found=11, done=10), "product": products})

    assert run_time_left(progress.update(later, {"products_listed": 250, "products_declared": 5000})) == said


@pytest.mark.parametrize("stage", ["links", "pages"])
def test_a_crawl_that_follows_links_has_no_total_until_its_end(stage):
    totals = [
        expected_total(Snapshot(stages={stage: StageCounts(found=9, done=done)}), {}) for done in (8, 9)
    ]

    assert totals == [None, 9]


def shares_of_a_crawl(review_counts, *, shown, per_page=10, at_once=6):
    """The share that is reported after each page, where each page of reviews names only the next."""
    products, pages, tally = StageCounts(found=len(review_counts)), StageCounts(), Counter()
    snapshot = Snapshot(stages={"product": products, "comments": pages})
    waiting, begun = deque(review_counts), deque()
    while waiting or begun:
        if waiting and len(begun) < at_once:
            products.done += 1
            tally["reviews_declared"] += (declared := waiting.popleft())
            left = min(declared, shown)
        else:
            pages.done += 1
            left = begun.popleft()
        tally["comments"] += min(left, per_page)
        if left > per_page:
            pages.found += 1
            begun.append(left - per_page)
        total = expected_total(snapshot, tally)
        yield total and (products.done + pages.done) / total


@pytest.mark.parametrize(
    ("products", "reviews", "shown"),
    [(300, (5, 45), 1000), (1, (5000, 5000), 5000), (8, (500, 700), 1000), (200, (100, 900), 100)],
)
def test_the_share_follows_the_work(products, reviews, shown):
    chance = random.Random(1)

    shares = list(shares_of_a_crawl([chance.randint(*reviews) for _ in range(products)], shown=shown))

    told = {done / len(shares): share for done, share in enumerate(shares, 1) if share}
    assert max(abs(share - truth) for truth, share in told.items()) < 0.15
    assert [truth for truth, share in told.items() if share == 1] == [1]
    assert len(told) > 0.95 * len(shares)


def test_one_huge_product_at_the_end_is_not_passed_off_as_nearly_done():
    shares = list(shares_of_a_crawl([20] * 50 + [9000], shown=9000))

    assert set(shares[200:600]) == {None}


def test_the_terminal_draws_no_bar_for_a_total_that_is_unknown(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    stages = {"search": StageCounts(found=3, done=2), "product": StageCounts(found=40, done=39)}

    with closing(LiveView()) as view:
        view.show(Progress().update(Snapshot(stages=stages)), None, "Waiting: shop.test is not answering")

    shown = capsys.readouterr().err
    assert "total not known yet" in shown
    assert "shop.test is not answering" in shown
    assert "━" not in shown
