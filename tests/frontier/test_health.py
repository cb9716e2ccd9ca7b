import orjson

from crawler.fetch.probes import Canary, Reply
from crawler.frontier import keys
from crawler.frontier.verdicts import GiveUp

HOST = "a.test"
DOWN = {"cause": "HTTP 503", "patience_ms": 900_000, "last_words": "no answer"}
LIMITS = {"concurrency": 4, "delay": 0, "jitter": 0, "crawl_delay": 0, "max_delay": 60_000}


def turns(queue, worker="w", probes=0):
    verdict, _, _, *granted = queue.call(
        "pace", host=HOST, worker=worker, in_flight=0, wanted=3, probes=probes, answers=[], **LIMITS
    )
    return verdict.decode(), len(granted)


def turn_clock(queue, redis_server, run, seconds):
    key = queue.job.key(keys.HEALTH, run)
    health = orjson.loads(redis_server.client.hget(key, HOST))
    health |= {name: health[name] - seconds * 1000 for name in ("probe_at", "probed_at")}
    redis_server.client.hset(key, HOST, orjson.dumps(health))


def test_a_host_that_is_down_gets_one_probe_at_a_time_and_holds_up_no_other(queue, redis_server):
    run = queue.seed(*(f"http://{host}/{number}" for host in (HOST, "b.test") for number in range(3))).run
    for _ in range(2):
        queue.call("health", run=run, host=HOST, down=DOWN)
        turn_clock(queue, redis_server, run, 100)
    queue.call("health", run=run, host=HOST, down=DOWN)

    assert [lease.host for lease in queue.claim()] == ["b.test"] * 3
    assert turns(queue) == ("down", 0)
    turn_clock(queue, redis_server, run, 30)
    assert [turns(queue), turns(queue, "other"), turns(queue, probes=1)] == [
        ("probe", 0),
        ("down", 0),
        ("go", 1),
    ]
    queue.call("health", run=run, host=HOST, up=True)
    assert (turns(queue), queue.look().hosts) == (("go", 3), {})


def test_a_night_asleep_does_not_use_up_the_patience_for_an_outage(queue, redis_server):
    run = queue.seed(f"http://{HOST}/").run
    states = []
    for _ in range(3):
        queue.call("health", run=run, host=HOST, down=DOWN)
        states.append(queue.look().hosts[HOST].state)
        turn_clock(queue, redis_server, run, 8 * 3600)
    queue.call("health", run=run, host=HOST, down=DOWN)

    assert (states, turns(queue)) == (["down"] * 3, ("stopped no answer", 0))


def test_a_page_can_give_up_its_host_until_the_failed_pages_are_retried(queue):
    run = queue.seed(f"http://{HOST}/").run
    queue.commit(queue.claim()[0], "failed", reason="the login failed", error=GiveUp())
    assert turns(queue) == ("stopped the login failed", 0)

    queue.wait(lambda: queue.job.retry_failed(run))
    assert turns(queue) == ("go", 3)


def test_a_canary_with_status_200_is_judged_by_its_size():
    canary, maintenance = Canary("http://a.test/", 30_000), Reply(200, 2_000)

    turned = [canary.has_turned_into(maintenance, Reply(200, size)) for size in (2_100, 9_000, 29_000)]

    assert turned == [True, False, False]
    assert not Canary("http://a.test/", 2_050).has_turned_into(maintenance, maintenance)
