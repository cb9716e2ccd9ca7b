import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.frontier import keys
from crawler.monitor.autoscale.target import Target
from crawler.monitor.demand import Demand
from tests.monitor.staging import settings_with


def wanted(job, *stages):
    """Of workers that each do 5 pages a second, with 32 downloads at once."""
    demand, snapshot = Demand.from_settings(settings_with(CRAWLER_WORKER_PAGES_PER_SECOND=5)), job.look()
    return job.wait(lambda: demand.workers(job.job, snapshot, stages or ["product"]))


@pytest.mark.parametrize(
    ("host", "workers"),
    [
        pytest.param({}, 6, id="nothing but the backlog limits it"),
        pytest.param({"delay": 100}, 2, id="ten requests a second"),
        pytest.param({"crawl_delay": 10_000}, 1, id="Crawl-delay"),
        pytest.param({"concurrency": 3, "latency": 200}, 3, id="three at once"),
        pytest.param({"concurrency": 128, "latency": 20_000}, 4, id="slow answers fill the download slots"),
        pytest.param({"status": 429, "retry_after": 600_000}, 1, id="Retry-After"),
    ],
)
def test_a_backlog_asks_for_no_more_workers_than_its_host_can_keep_busy(job, host, workers):
    job.add("product", 900)
    job.answer(**host)
    assert wanted(job) == workers


def test_one_worker_is_enough_for_a_host_that_is_given_up(job):
    job.add("product", 900)
    job.set_health("shop.test", state="stopped", cause="it blocks us")
    assert wanted(job) == 1


def test_hosts_add_up_but_stages_on_one_host_share_its_pace(job):
    for host in ("a.test", "b.test"):
        job.add("product", 300, host)
        job.add("comments", 300, host)
        job.answer(host, delay=100)
    assert wanted(job, "product") == wanted(job, "comments") == wanted(job, "product", "comments") == 4


def test_only_a_running_stage_with_an_open_page_wants_a_worker(job):
    assert wanted(job) == 0
    job.add("product", 1)
    job.claim(stages=["product"])
    assert (wanted(job), wanted(job, "search")) == (1, 0)
    job.wait(lambda: job.job.control("pause"))
    assert wanted(job) == 0


def test_no_more_workers_are_wanted_while_the_database_holds_the_crawl_up(job, redis_server):
    job.add("product", 900)
    redis_server.client.hset(job.job.key(keys.JOB), "store_trouble", "the disk is full")
    assert wanted(job) == 1


def test_a_hundred_thousand_hosts_are_judged_by_a_sample(job, redis_server):
    job.add("product", 1)
    place = {"job": "default", "run": job.look().run, "stage": "product", "priority": 0}
    lane = keys.QUEUE.format(**place, host="")
    fill = (
        "for i = 2, 100000 do redis.call('RPUSH', ARGV[1] .. i, '0'); redis.call('ZADD', ARGV[2], 0, i) end"
    )
    redis_server.client.eval(fill, 0, lane, keys.LANES.format(**place))
    redis_server.client.hset(keys.COUNTS.format(**place), "product:found", 100_000)
    redis_server.client.config_resetstat()

    assert wanted(job) == 667  # 100,000 pages in 30 s, at 5 a second each
    assert redis_server.client.info()["total_commands_processed"] < 450


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 50)), max_size=40))
def test_the_target_keeps_its_limits_rises_at_once_and_never_falls_soon_after_a_need(readings):
    target, now, past = Target(2, 9, calm=60), 0, []
    for wish, seconds in readings:
        now += seconds
        past.append((now, wish))
        needed = max(earlier for time, earlier in past if time >= now - 60)
        assert max(2, min(9, needed)) <= target.update(wish, now) <= 9


def test_the_target_falls_once_the_need_has_been_gone_for_the_cooldown():
    target = Target(0, 9, calm=60)
    readings = [(5, 0), (1, 10), (4, 20), (1, 30), (1, 69), (1, 70), (1, 90)]
    assert [target.update(wish, now) for wish, now in readings] == [5, 5, 5, 5, 5, 4, 1]
