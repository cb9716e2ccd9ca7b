import asyncio

import pytest

from crawler.fetch.robots import FORBIDDEN
from crawler.frontier.seeding import Seeding
from crawler.store import open_store
from crawler.store.products.jobs import COMPLETE
from crawler.store.runs.outcome import waiting_outcomes
from crawler.store.writer import stream
from crawler.store.writer.known import Known
from crawler.store.writer.loop import Writer
from tests.store.samples import URL, comment, product

STAGES = ["search", "product", "comments"]


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "crawl.db")


@pytest.fixture
def write(queue, database):
    """A writer that catches up and leaves."""

    async def write(url):
        writer = Writer(queue.job, url, "writer", 60_000)
        await writer.start()
        writer.stop()
        await writer.run()
        await writer.disconnect()

    return lambda url=database: queue.wait(lambda: write(url))


@pytest.fixture
def crawl(queue, write):
    """A run whose search finds one more page. The writer is gone before the run ends."""

    def crawl(stage="product", outcome="done", reason="", starts=(URL,), records=(), **options):
        run = queue.seed(*(queue.page(url, "search") for url in starts), **options).run
        for lease in queue.claim(stages=STAGES):
            ending = {"token": lease.token, "outcome": "done", "found": [queue.page(f"{URL}/more", stage)]}
            blank = {"reason": "", "body": b"", "aliases": [], "hosts": [], "tally": {}}
            lines = b"\n".join(map(stream.encode, records or [product()]))
            queue.call("commit", run=run, pages=[blank | ending | {"records": lines}])
        for lease in queue.claim(stages=STAGES):
            queue.commit(lease, outcome, reason=reason)
        write()
        return run

    return crawl


def finish(queue, run):
    queue.wait(lambda: queue.job.finish(run))
    return waiting(queue)[-1]


def waiting(queue):
    return queue.wait(lambda: waiting_outcomes(queue.job))


def test_a_run_is_complete_unless_something_may_have_hidden_a_product(queue, crawl):
    for ending, options, verdict in [
        (("product", "done"), {}, COMPLETE),
        (("comments", "failed"), {}, COMPLETE),
        (("comments", "skipped", FORBIDDEN), {}, COMPLETE),
        (("product", "skipped", "redirects to the home page"), {}, COMPLETE),
        (("product", "failed"), {}, "a product page failed"),
        (("search", "failed"), {}, "a search page failed"),
        (("product", "skipped", FORBIDDEN), {}, f"a product page was skipped ({FORBIDDEN})"),
        (("comments",), {"max_pages": "1"}, "a comments page was skipped (cut short by max_pages)"),
        ((), {"records": [product(), product(url="")]}, "the database refused some of its records"),
    ]:
        assert finish(queue, crawl(*ending, **options)).verdict == verdict


def test_a_cancelled_or_half_seeded_run_is_incomplete(queue, crawl, monkeypatch):
    crawl()
    queue.wait(lambda: queue.job.control("cancel"))
    assert waiting(queue)[-1].verdict == "it was cancelled"
    monkeypatch.setattr("crawler.frontier.seeding.HOLD_MS", 1)
    run = crawl()
    queue.wait(lambda: Seeding(queue.job, "one that dies").add([], last=False))
    queue.wait(lambda: asyncio.sleep(0.002))
    assert finish(queue, run).verdict == "its seeding was interrupted"


def test_runs_share_a_scope_if_they_share_start_pages_and_query(queue, crawl):
    first, shuffled, *others = [
        finish(queue, crawl(starts=[f"{URL}/{name}" for name in names], **options)).scope
        for names, options in [("ab", {}), ("baa", {"render": "never"}), ("a", {}), ("ab", {"query": "tv"})]
    ]
    assert first == shuffled not in others


def test_an_outcome_outlives_its_writer_and_its_run_and_reaches_only_its_own_database(
    queue, crawl, write, database, tmp_path
):
    run = crawl()
    assert finish(queue, run) == finish(queue, run)
    write(str(tmp_path / "another.db"))
    assert len(waiting(queue)) == 1
    crawl()
    with open_store(database) as store:
        assert [row["outcome"] for row in store.rows("runs")] == [COMPLETE, None]
    assert waiting(queue) == []


def test_the_writer_hands_over_the_counts_that_were_stored_in_full_before_the_run(queue, crawl):
    short = f"{URL}0"
    before = [
        product(review_count=1),
        comment("A"),
        product(url=short, review_count=2),
        comment("A", url=short),
    ]
    finish(queue, crawl(records=before))
    known = Known(queue.job, crawl(records=[comment("B", url=short)], incremental="1"))
    assert queue.wait(known.is_sealed)
    assert [queue.wait(lambda url=url: known.reviews(url)) for url in (URL, short)] == [(1, None, 0), None]
