import random
from collections import Counter

import pytest

from crawler.errors import CannotRun
from crawler.frontier import entries, keys
from crawler.frontier.redis.client import RedisFull
from tests.support.waiting import wait_for

EXPIRED = -1  # a lease whose worker is dead by the next claim


def urls(leases):
    return [entries.url_of(lease.body) for lease in leases]


def numbered(count, host="a.test"):
    return [f"http://{host}/{number}" for number in range(count)]


def test_urgent_stages_and_high_priorities_come_first_and_equals_keep_their_order(queue):
    queue.seed(
        queue.page("http://a.test/low", priority=-3),
        queue.page("http://a.test/first"),
        queue.page("http://a.test/second"),
        queue.page("http://b.test/high", priority=10),
        queue.page("http://a.test/urgent", "urgent", priority=-9),
    )

    order = [url for _ in range(5) for url in urls(queue.claim(1, stages=["urgent", "pages"]))]

    assert [url.rpartition("/")[2] for url in order] == ["urgent", "high", "first", "second", "low"]


def test_a_claim_shares_itself_among_hosts_and_passes_over_full_and_paused_ones(queue, redis_server):
    queue.seed(*(url for host in "abcd" for url in numbered(20, f"{host}.test")))
    redis_server.client.hset(keys.PACE.format(host="a.test"), "paused_until", queue.look().now + 60_000)

    leases = queue.claim(12, waiting={"b.test": 7}, host_cap=8)

    hosts = Counter(lease.host for lease in leases)
    assert (hosts["a.test"], hosts["b.test"], hosts.total()) == (0, 1, 12)
    assert min(hosts["c.test"], hosts["d.test"]) >= 4


def test_a_replayed_or_late_commit_does_nothing(queue):
    queue.seed("http://a.test/")
    (frozen,) = queue.claim(lease_ms=EXPIRED)
    (taken_over,) = queue.claim()

    assert queue.commit(frozen, found=["http://a.test/stale"], records=[b"stale"]) == 0
    assert queue.commit(taken_over, found=["http://a.test/new"], records=[b"new"]) == 1
    assert queue.commit(taken_over, found=["http://a.test/replay"], records=[b"replay"]) == 0

    assert urls(queue.claim()) == ["http://a.test/new"]
    assert queue.look().backlog == 1


def test_renewing_extends_only_leases_that_are_still_held(queue):
    queue.seed(*numbered(2))
    kept, committed = queue.claim(lease_ms=EXPIRED)
    queue.commit(committed)

    tokens = [kept.token, committed.token]
    lost = queue.call("heartbeat", run=kept.run, worker="w", about="{}", tokens=tokens, lease_ms=60_000)

    assert lost == [committed.token]
    assert queue.claim() == []


def test_a_page_put_back_with_a_delay_keeps_the_run_open_until_it_is_due(queue):
    queue.seed("http://a.test/")
    (lease,) = queue.claim()
    before = queue.look().now
    queue.commit(lease, "again", delay=0.3)

    assert not queue.look().is_done()
    wait_for(queue.claim, "the page to be due")
    assert queue.look().now >= before + 300


def test_a_page_whose_workers_die_runs_alone_and_then_fails_alone(queue):
    queue.seed("http://a.test/poison", "http://a.test/innocent")
    for _ in range(2):
        assert len(queue.claim(lease_ms=EXPIRED)) == 2
    assert queue.claim(idle=False) == []

    while leases := queue.claim(lease_ms=EXPIRED, idle=True):
        (lease,) = leases
        assert lease.alone
        if "innocent" in urls(leases)[0]:
            queue.commit(lease)

    counts = queue.look().counts("pages")
    assert (counts.done, counts.failed, counts.open) == (1, 1, 0)


def test_a_run_cannot_finish_while_it_is_being_seeded(queue):
    run = queue.seed(last=False).run
    queue.wait(lambda: queue.job.finish(run))
    assert queue.look().state == "running"

    queue.seed()
    queue.wait(lambda: queue.job.finish(run))
    assert queue.look().state == "finished"


def test_a_finished_run_frees_its_work_and_the_next_starts_with_nothing_seen(queue, redis_server):
    first = queue.seed(*numbered(900))
    for lease in queue.claim(900):
        queue.commit(lease)
    queue.wait(lambda: queue.job.finish(first.run))
    assert redis_server.client.keys("*:work:*") == []

    second = queue.seed(*numbered(900))

    assert (second.started, second.added, queue.look().number) == (True, 900, 2)
    assert all(redis_server.client.ttl(key) > 0 for key in redis_server.client.keys(f"*:{first.run}:*"))


def test_pages_beyond_the_limit_are_skipped_with_that_reason(queue):
    run = queue.seed("http://a.test/", max_pages="3").run
    queue.commit(queue.claim()[0], found=numbered(10))

    assert len(queue.claim()) == 2
    assert queue.wait(lambda: queue.job.totals(keys.SKIP_COUNTS, run)) == {"cut short by max_pages": 8}


def test_the_seen_set_stays_exact_and_compact_as_it_grows(queue, redis_server):
    chance = random.Random(1)
    fingerprints = [str(chance.getrandbits(64) - 2**63) for _ in range(40_000)]
    page = queue.page("http://a.test/")

    def added(some):
        return queue.seed(*(page._replace(fingerprint=fingerprint) for fingerprint in some)).added

    assert sum(added(fingerprints[start : start + 10_000]) for start in range(0, 40_000, 10_000)) == 40_000
    assert added(chance.sample(fingerprints, 10_000)) == 0
    buckets = redis_server.client.keys("*:seen:*")
    assert {redis_server.client.object("encoding", key) for key in buckets} == {b"intset"}
    assert sum(map(redis_server.client.memory_usage, buckets)) / 40_000 < 12


def test_when_redis_is_full_claims_are_refused_but_work_in_hand_is_committed(queue, redis_server):
    queue.seed(*numbered(2))
    (lease,) = queue.claim(1)
    redis_server.client.config_set("maxmemory", 1)

    with pytest.raises(RedisFull):
        queue.claim()
    assert queue.commit(lease, found=["http://a.test/new"], records=[b"record"]) == 1

    redis_server.client.config_set("maxmemory", 0)
    assert len(queue.claim()) == 2


def test_a_backlog_of_records_holds_up_claims(queue):
    queue.seed(*numbered(2))
    queue.commit(queue.claim(1)[0], records=[b"record"])

    assert queue.claim(max_backlog=1) == []
    assert len(queue.claim(max_backlog=2)) == 1


def test_a_job_from_a_newer_version_is_refused_and_left_as_it_is(queue, redis_server):
    queue.seed("http://a.test/")
    redis_server.client.hset(keys.JOB.format(job="test"), "format", keys.FORMAT + 1)

    assert queue.claim() == []
    for attempt in (queue.look, queue.seed):
        with pytest.raises(CannotRun, match="newer version"):
            attempt()


@pytest.mark.parametrize("seed", range(5))
def test_whatever_workers_do_each_page_ends_once_with_its_records(queue, redis_server, seed):
    chance = random.Random(seed)
    site = [f"http://{chance.choice('abc')}.test/{number}" for number in range(60)]
    links = {url: [*chance.sample(site, 3), *site[place + 1 : place + 2]] for place, url in enumerate(site)}
    queue.seed(site[0])
    held, deaths = [], Counter()

    while not queue.look().is_done():
        dies = chance.random() < 0.2 and max(deaths.values(), default=0) < 3
        claimed = queue.claim(chance.randint(1, 6), lease_ms=EXPIRED if dies else 60_000, idle=True)
        deaths.update(urls(claimed) if dies else ())
        held += claimed
        chance.shuffle(held)
        for lease in held[: chance.randint(1, 6)]:
            (url,) = urls([lease])
            outcome = chance.choice(["done", "done", "done", "again", "failed", "skipped"])
            queue.commit(lease, outcome, found=links[url], records=[url.encode()], reason="by chance")
            if chance.random() < 0.8:  # or else its commit is replayed later
                held.remove(lease)

    counts = queue.look().counts("pages")
    records = [
        fields[b"records"].decode() for _, fields in redis_server.client.xrange("crawler:job:test:records")
    ]
    assert sorted(records) == sorted(site)
    assert (counts.found, counts.ended, counts.leased, counts.delayed) == (60, 60, 0, 0)
