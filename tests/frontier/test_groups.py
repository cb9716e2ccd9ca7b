"""Options belong to the start pages that they came with."""

import orjson

from crawler.frontier import entries, keys
from crawler.frontier.seeding import HOLD_MS

A, B = "http://a.test/", "http://b.test/"
HOUR = 3_600_000
DAILY = {"source": "a", "refresh_after": 3 * 3600, "lasting_stages": ["comments"]}


def crawl(queue, site, stages=("pages",)):
    """Crawls until nothing is left, and gives each page's URL with its options, in order."""
    crawled = []
    while leases := queue.claim(stages=list(stages)):
        for lease in leases:
            url = entries.url_of(lease.body)
            crawled.append((url, queue.options(lease)))
            lease.count("pages")
            lease.count("nothing", 0)
            queue.commit(lease, found=site.get(url, ()))
    return crawled


def products(home, count):
    return [f"{home}{number}" for number in range(count)]


def let_time_pass(queue, redis_server, run, hours):
    redis_server.client.hincrby(queue.job.key(keys.JOB), "active_at", -hours * HOUR)
    for key in redis_server.client.keys(queue.job.key(keys.GROUP, run, id="*")):
        if redis_server.client.hexists(key, "begun"):
            redis_server.client.hincrby(key, "begun", -hours * HOUR)


def test_each_command_keeps_its_own_options_and_page_limit_also_for_retried_pages(queue):
    run = queue.seed(A, how={"source": "a"}, site="a's rules").run
    queue.seed(B, how={"source": "b"}, max_pages="3")
    for lease in queue.claim():
        queue.commit(lease, "failed", reason="for now")
    queue.wait(lambda: queue.job.retry_failed(run))

    crawled = crawl(queue, {A: products(A, 10), B: products(B, 10)})

    assert [options for url, options in crawled if A in url] == [{"entry": A, "site": "a's rules"}] * 11
    assert [options for url, options in crawled if B in url] == [{"entry": B, "max_pages": "3"}] * 3


def test_commands_with_equal_options_share_their_pages_unless_they_have_a_limit(queue):
    site = {A: [f"{A}shared"], B: [f"{A}shared"]}
    for options, times in (({"render": "never"}, 1), ({"max_pages": "9"}, 2)):
        for url in (A, B, A):
            queue.seed(url, how={"source": url}, **options)
        assert [url for url, _ in crawl(queue, site)].count(f"{A}shared") == times
        queue.wait(lambda: queue.job.control("cancel"))


def test_the_same_pages_with_other_options_are_crawled_after_the_first_command_has_ended(queue):
    first = queue.seed(A, site="old")
    scope = orjson.loads(queue.wait(lambda: queue.job.ending_so_far(first.run)))["scope"]

    second, resumed = queue.seed(A, site="new"), queue.seed(A, site="new")

    assert (second.repeats, second.added, resumed.repeats, resumed.added) == ("other options", 1, "", 0)
    assert [options["site"] for _, options in crawl(queue, {A: products(A, 2)})] == ["old"] * 3 + ["new"] * 3
    ending = orjson.loads(queue.wait(lambda: queue.job.ending_so_far(first.run)))
    assert [ending["scope"], *(group["scope"] for group in ending["groups"])] == [scope] * 3
    assert queue.wait(lambda: queue.job.totals(keys.TALLY, first.run)) == {"pages": 3, "nothing": 0}


def test_a_workers_options_go_to_seeded_pages_and_the_feed_for_as_long_as_it_lives(queue, redis_server):
    def feed(url):
        redis_server.client.rpush("feed", url)
        place = {"feed": "feed", "stage": "pages", "marker": entries.FEED_MARKER}
        queue.call("take_feed", worker="bare", most=9, hold_ms=HOLD_MS, **place)

    options = orjson.dumps({"render": "always", "site": "worker's"})
    queue.call("heartbeat", run=0, worker="w", about="{}", options=options, tokens=[], lease_ms=60_000)
    queue.seed(f"{A}seeded", how={"source": "1", "unclaimed": True}, site="seed's")
    queue.seed(f"{A}crawled", how={"source": "2"})
    feed(f"{A}fed")
    crawled = crawl(queue, {})
    queue.call("evict", worker="w")
    feed(f"{A}fed-later")
    crawled += crawl(queue, {})

    assert {url.removeprefix(A): (given.get("render"), given.get("site")) for url, given in crawled} == {
        "seeded": ("always", "seed's"),
        "crawled": (None, None),
        "fed": ("always", "worker's"),
        "fed-later": (None, None),
    }


def test_after_a_long_stop_a_run_is_finished_and_then_read_again_but_for_its_reviews(queue, redis_server):
    site = {A: products(A, 2)} | {url: [queue.page(f"{url}/reviews", "comments")] for url in products(A, 2)}
    run = queue.seed(A, how=DAILY).run
    queue.commit(queue.claim()[0], found=site[A])
    queue.commit(queue.claim(1)[0], found=site[f"{A}0"])

    let_time_pass(queue, redis_server, run, hours=2)
    assert queue.seed(A, how=DAILY).added == 0
    let_time_pass(queue, redis_server, run, hours=20)
    queue.commit(queue.claim(stages=["comments"])[0])  # a worker may be quicker than the seeder
    assert queue.seed(A, how=DAILY).repeats == "stale"
    let_time_pass(queue, redis_server, run, hours=24)
    assert queue.seed(A, how=DAILY).added == 0

    crawled = [url.removeprefix(A) for url, _ in crawl(queue, site, ["comments", "pages"])]
    assert crawled == ["1", "1/reviews", "", "0", "1"]


def test_a_run_that_takes_days_of_work_is_only_resumed(queue, redis_server):
    run = queue.seed(A, how=DAILY).run
    queue.commit(queue.claim()[0], found=products(A, 2))
    redis_server.client.hset(queue.job.key(keys.JOB), "worked", 16 * HOUR)
    let_time_pass(queue, redis_server, run, hours=16)

    assert queue.seed(A, how=DAILY).added == 0


def test_a_job_of_format_1_keeps_its_options_its_budget_and_its_seen_set(queue, redis_server):
    job = queue.job.key(keys.JOB)
    run = queue.seed(A).run
    redis_server.client.delete(*redis_server.client.keys("*:work:group*"))
    redis_server.client.hdel(job, "groups")
    old = {"format": 1, "admitted": 1, "option:entry": A, "option:max_pages": 3, "option:site": "rules"}
    redis_server.client.hset(job, mapping=old)

    queue.seed(B, how={"source": "b"})
    assert queue.seed(A, how={"source": "a"}, max_pages="3", site="rules").added == 0

    crawled = crawl(queue, {A: products(A, 5), B: products(B, 5)})
    assert [given.get("site") for url, given in crawled if A in url] == ["rules"] * 3
    assert [given.get("site") for url, given in crawled if B in url] == [None] * 6
    assert (queue.look().format, queue.look().run) == (keys.FORMAT, run)


def test_the_writer_holds_a_run_open_until_it_has_added_its_last_pages(queue):
    queue.seed(B, how={"source": "b"})
    run = queue.seed(A, how={"source": "a"}, site="a's rules").run
    store = {"id": "1", "place": "there", "machine": ""}
    queue.call("drain", worker="w", lock_ms=60_000, most=0, store=store, hold="pages")
    crawl(queue, {})
    queue.wait(lambda: queue.job.finish(run))
    assert (queue.look().state, queue.look().is_done(), queue.look().is_done(["other"])) == (
        "running",
        False,
        True,
    )

    added = [queue.wait(lambda: queue.job.add_last_pages(run, "pages", {A: {}}, last=True)) for _ in range(2)]

    assert (added, crawl(queue, {})) == ([1, 0], [(A, {"entry": A, "site": "a's rules"})])
    assert queue.look().is_done()
