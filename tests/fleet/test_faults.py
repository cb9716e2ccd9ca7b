import signal
import subprocess
from collections import Counter
from math import inf

import psutil

from tests.servers.redis_server import free_port, server_program
from tests.support.certificates import self_signed
from tests.support.contents import assert_stored_exactly
from tests.support.waiting import wait_for


def holder_of_the_only_lease(redis_server, workers):
    def only_lease():
        keys = redis_server.client.keys("*:work:leases")
        tokens = redis_server.client.hkeys(keys[0]) if keys else []
        return len(tokens) == 1 and tokens[0].decode()

    token = wait_for(only_lease, "every other page to be done")
    return next(worker for worker in workers if f"-{worker.process.pid}-" in token)


def test_when_the_worker_with_search_page_2_is_killed_another_takes_it(fleet, redis_server, open_shop):
    shop = open_shop(products=16, page_size=4, reviews=(0, 12))
    shop.fault("^/search.*page=2", delay=inf)
    workers = fleet.start_workers(3, DOWNLOAD_TIMEOUT=1000)
    fleet.run("seed", shop.search_url)
    wait_for(lambda: any("/search" in r.path and "page=2" in r.path for r in shop.requests), "page 2")

    victim = holder_of_the_only_lease(redis_server, workers)
    victim.kill()

    for worker in workers:
        worker.wait(None if worker is victim else 0)
    assert_stored_exactly(fleet, shop)


def test_a_frozen_worker_loses_its_pages_and_changes_nothing_when_it_wakes(fleet, redis_server, open_shop):
    shop = open_shop(products=6, latency=0.2)
    frozen = fleet.start("crawl", "shop", url=shop.search_url, CRAWLER_LEASE_SECONDS=2, CRAWLER_WRITER=False)
    wait_for(lambda: len(shop.page_requests) > 3, "product pages to be in flight")
    frozen.signal(signal.SIGSTOP)

    fleet.run("crawl", "shop")
    before = fleet.status()
    frozen.signal(signal.SIGCONT)

    frozen.wait()
    assert fleet.status() == before
    assert_stored_exactly(fleet, shop)


def test_workers_wait_while_redis_is_away_and_say_so(fleet, redis_server, open_shop):
    shop = open_shop(products=20, latency=0.1)
    workers = fleet.start_workers(2, CONCURRENT_REQUESTS=3, CRAWLER_LEASE_SECONDS=4)
    fleet.run("seed", shop.search_url)
    wait_for(lambda: len(shop.page_requests) > 15, "the crawl to be under way")

    redis_server.kill()
    for worker in workers:
        worker.wait_to_say("Waiting: cannot reach Redis")
    redis_server.start()

    for worker in workers:
        assert "again; going on" in worker.wait().stderr
    assert_stored_exactly(fleet, shop)


def test_ctrl_c_works_while_redis_is_frozen(fleet, redis_server, open_shop):
    shop = open_shop(latency=0.1)
    crawl = fleet.start("crawl", "shop", url=shop.search_url, REDIS_PARAMS='{"socket_timeout": 1000}')
    wait_for(lambda: len(shop.page_requests) > 5, "the crawl to be under way")
    redis_server.freeze()

    crawl.signal(signal.SIGINT)

    assert "Traceback" not in crawl.wait(130).stderr


def test_a_redis_that_comes_back_empty_is_reported(fleet, redis_server, shop):
    shop.fault("/reviews", delay=inf)
    crawl = fleet.start("crawl", "shop", url=shop.search_url)
    wait_for(lambda: any("/reviews" in request.path for request in shop.requests), "review pages")

    redis_server.client.flushall()

    assert "has lost the job" in crawl.wait(1).cause


def test_workers_follow_a_sentinel_failover(cli, start_redis, open_shop, tmp_path, cleanup):
    master = start_redis("--repl-diskless-sync-delay", "0")
    replica = start_redis("--replicaof", "127.0.0.1", str(master.port))
    wait_for(lambda: replica.client.info()["master_link_status"] == "up", "the replica to sync")
    port, config = free_port(), tmp_path / "sentinel.conf"
    config.write_text(
        f"bind 127.0.0.1\nport {port}\nsentinel monitor shops 127.0.0.1 {master.port} 1\n"
        "sentinel down-after-milliseconds shops 2000\nsentinel failover-timeout shops 3000\n"
    )
    sentinel = psutil.Popen([server_program(), config, "--sentinel"], stdout=subprocess.DEVNULL)
    cleanup.callback(sentinel.wait)
    cleanup.callback(sentinel.kill)
    wait_for(lambda: "known-replica" in config.read_text(), "the sentinel to find the replica")
    cli.environment["REDIS_URL"] = f"redis+sentinel://127.0.0.1:{free_port()},127.0.0.1:{port}/shops"
    shop = open_shop(products=20, latency=0.1)
    crawl = cli.start("crawl", "shop", url=shop.search_url, CONCURRENT_REQUESTS=4, CRAWLER_LEASE_SECONDS=4)
    wait_for(lambda: len(shop.page_requests) > 15, "the crawl to be under way")

    master.kill()

    crawl.wait()
    assert replica.client.info()["role"] == "master"
    assert_stored_exactly(cli, shop)


def test_a_full_redis_pauses_the_crawl_until_there_is_room(fleet, redis_server, open_shop):
    shop = open_shop(products=20, latency=0.1)
    crawl = fleet.start("crawl", "shop", url=shop.search_url, CONCURRENT_REQUESTS=3)
    wait_for(lambda: len(shop.page_requests) > 10, "the crawl to be under way")

    redis_server.client.config_set("maxmemory", 1)
    crawl.wait_to_say("is full (maxmemory)")
    redis_server.client.config_set("maxmemory", 0)

    crawl.wait()
    assert_stored_exactly(fleet, shop)
    assert max(Counter(request.path for request in shop.requests).values()) == 1


def test_redis_with_tls_and_an_acl_user_works_and_the_password_is_never_shown(
    cli, start_redis, shop, tmp_path
):
    certificate, key = self_signed(tmp_path)
    port = free_port()
    server = start_redis(
        *f"--tls-port {port} --tls-cert-file {certificate} --tls-key-file {key} --tls-auth-clients no".split()
    )
    rights = "on >hunter2/@ ~crawler:* ~*:start_urls +@all -@dangerous"
    server.client.execute_command("ACL", "SETUSER", "fleet", *rights.split())
    server.client.execute_command("ACL", "SETUSER", "default", "off")
    url = f"rediss://fleet:hunter2%2F%40@127.0.0.1:{port}/2?ssl_ca_certs={certificate}"
    cli.environment["REDIS_URL"] = url

    commands = [
        cli.crawl(shop.search_url, LOG_LEVEL="DEBUG"),
        cli.run("status", "--json"),
        cli.run("status", status=1, REDIS_URL=url.replace("hunter2", "hunter2x")),
    ]

    assert_stored_exactly(cli, shop)
    assert "invalid username-password pair" in commands[-1].cause
    assert not any("hunter2" in command.output for command in commands)
