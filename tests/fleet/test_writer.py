import sqlite3
from contextlib import closing
from math import inf

import psycopg
import pytest

from crawler.store import open_store
from tests.servers.databases import PASSWORD, running
from tests.support.cli import Cli
from tests.support.contents import assert_stored_exactly
from tests.support.waiting import wait_for


@pytest.mark.parametrize("kind", ["postgresql", "mongodb"])
def test_while_the_database_is_down_the_crawl_pauses_and_says_why(fleet, open_shop, kind):
    shop = open_shop(products=30, latency=0.1)
    with running(kind) as database:
        fleet.environment["STORE_URL"] = database.fresh_url()
        crawl = fleet.start("crawl", "shop", url=shop.search_url, CONCURRENT_REQUESTS=2)
        wait_for(lambda: len(shop.page_requests) > 8, "the crawl to be under way")

        # MongoDB's driver takes seconds to give up, in which the whole shop could be fetched.
        shop.fault("", times=inf, delay=1)
        database.kill()
        crawl.wait_to_say("Waiting: ")
        status = fleet.status()
        assert status["store"]["trouble"]
        assert status["waiting"]
        shop.mend()
        database.start()

        crawl.wait()
        assert PASSWORD not in crawl.output + str(status)
        assert_stored_exactly(fleet, shop)


def test_a_fleet_holds_one_connection_and_a_killed_writer_is_replaced(fleet, redis_server, open_shop):
    shop = open_shop(products=30, latency=0.1)
    with running("postgresql") as database:
        url = fleet.environment["STORE_URL"] = database.fresh_url()
        workers = fleet.start_workers(3, CONCURRENT_REQUESTS=2, CRAWLER_LEASE_SECONDS=4)
        fleet.run("seed", shop.search_url)
        wait_for(lambda: len(shop.page_requests) > 20, "the crawl to be under way")

        with psycopg.connect(url, autocommit=True) as connection:
            others = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            assert connection.execute(f"{others} AND pid != pg_backend_pid()").fetchone() == (1,)
        elected = redis_server.client.get("crawler:job:default:writer").decode()
        writer = next(worker for worker in workers if f"-{worker.process.pid}-" in elected)
        writer.kill()

        for worker in workers:
            worker.wait(None if worker is writer else 0)
        assert_stored_exactly(fleet, shop)


def test_records_wait_in_redis_for_a_writer_that_runs_alone(fleet, shop):
    crawl = fleet.start("crawl", "shop", url=shop.search_url, CRAWLER_WRITER=False, CRAWLER_MAX_BACKLOG=3)
    crawl.wait_to_say("no writer is storing this job's records")

    write = fleet.run("write")

    assert "All records of run 1 are stored" in write.stdout
    crawl.wait()
    assert_stored_exactly(fleet, shop)


def test_a_machine_with_another_sqlite_file_never_becomes_the_writer(fleet, open_shop, tmp_path):
    shop = open_shop(products=20, latency=0.1)
    first = fleet.start("crawl", "shop", url=shop.search_url, CONCURRENT_REQUESTS=1)
    wait_for(lambda: len(shop.page_requests) > 8, "the crawl to be under way")
    first.kill()

    with closing(Cli(tmp_path / "other machine")) as other:
        other.environment["REDIS_URL"] = fleet.environment["REDIS_URL"]
        assert "wait in Redis for a writer" in other.run("crawl", "shop").stdout
        assert f"is stored in {fleet.data / 'crawl.db'}" in other.run("write", status=1).cause
        assert other.rows("products") == other.rows("comments") == []

    fleet.run("write")
    assert_stored_exactly(fleet, shop)


def test_a_record_that_the_database_refuses_is_set_aside_and_can_be_retried(fleet, shop):
    path, victim = fleet.folder / "strict.db", shop.product(3)
    fleet.environment["STORE_URL"] = str(path)
    open_store(str(path)).close()
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(
            f"CREATE TRIGGER picky BEFORE INSERT ON products WHEN new.sku = '{victim.sku}'"
            " BEGIN SELECT raise(ABORT, 'not this one'); END"
        )

        assert fleet.crawl(shop.search_url, status=3).cause == "error: the database refused 1 record"
        assert len(fleet.rows("products")) == 7
        (line,) = fleet.run("failed").stdout.splitlines()
        assert victim.url in line
        assert "not this one" in line

        database.execute("DROP TRIGGER picky")
    fleet.run("failed", "--retry")
    assert_stored_exactly(fleet, shop)


def test_the_writer_of_a_file_stays_for_the_workers_of_other_machines(fleet, open_shop, tmp_path):
    shop = open_shop(products=4, reviews=(40, 40), latency=0.5)
    (writer,) = fleet.start_workers(1, "product")
    with closing(Cli(tmp_path / "other machine")) as other:
        other.environment["REDIS_URL"] = fleet.environment["REDIS_URL"]
        (reviews,) = other.start_workers(1, "comments")

        other.run("crawl", "search", url=shop.search_url)

        writer.wait()
        assert "wait in Redis" not in reviews.wait().stdout
    assert_stored_exactly(fleet, shop)
