"""Writers that die or freeze, and databases that do."""

import fcntl
import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import pytest

from crawler.store import StoreUnavailable, open_store
from crawler.store.backends.location import sqlite_path
from tests.servers.databases import pooled
from tests.store.samples import URL, as_user, at, column, comment, contents, only, product


def batch(url, minute):
    """Each adds a comment, edits another and changes the price twice."""
    return [
        [product(minute, url, price=Decimal(minute)), comment(f"Edit {minute}", minute, url, review_id="1")],
        [product(minute + 1, url, price=Decimal(minute + 1)), comment(f"New {minute}", minute, url)],
    ]


def interrupt(store, monkeypatch, step, action):
    """Calls `action` before the store's write number `step`. Returns a list that is true once it has."""
    steps, reached = itertools.count(), []
    for name in ("insert", "update"):
        write = getattr(type(store._backend), name)

        def interrupted(table, rows, write=write):
            if next(steps) == step:
                reached.append(True)
                action()
            write(store._backend, table, rows)

        monkeypatch.setattr(store._backend, name, interrupted)
    return reached


def assert_whole(store, job, minutes):
    assert column(store, "price_history", "price", job) == [m + more for m in minutes for more in (0, 1)]
    assert column(store, "products", "price", job) == [minutes[-1] + 1]
    bodies = [f"Edit {minutes[-1]}", *(f"New {minute}" for minute in minutes)]
    assert sorted(column(store, "comments", "body", job)) == bodies
    assert store.report(job).comments == len(bodies)


def test_a_replay_completes_a_batch_that_was_cut_off_at_any_point(store, url, monkeypatch):
    def die():
        raise InterruptedError

    with open_store(url) as dying:
        for step in itertools.count():
            job = f"job{step}"
            store.write(job, 1, batch(job, 10))
            reached = interrupt(dying, monkeypatch, step, die)
            with suppress(InterruptedError, StoreUnavailable):
                dying.write(job, 2, batch(job, 20))
            assert store.report(job).comments == len(column(store, "comments", "id", job))
            store.write(job, 2, batch(job, 20))
            assert_whole(store, job, [10, 20])
            if not reached:
                break
    assert step > 8


@only("mongodb")
def test_a_writer_that_wakes_at_any_point_undoes_nothing_of_its_successors(store, url, monkeypatch):
    with open_store(url) as frozen:
        for step in itertools.count():
            job = f"job{step}"

            def take_over(job=job):
                store.write(job, 2, batch(job, 20))
                store.write(job, 3, batch(job, 30))

            store.write(job, 1, batch(job, 10))
            reached = interrupt(frozen, monkeypatch, step, take_over)
            frozen.write(job, 2, batch(job, 20))
            if not reached:
                break
            assert_whole(store, job, [10, 20, 30])
    assert step > 8


@only("mongodb")
def test_a_page_seen_again_keeps_the_later_time_that_a_rival_gave_one_review(store, url, monkeypatch):
    def page(minute, ids="123"):
        return [[comment(f"Review {each}", minute, review_id=each) for each in ids]]

    store.write("job", 1, page(10))
    with open_store(url) as rival:
        reached = interrupt(store, monkeypatch, 0, lambda: rival.write("job", 2, page(30, ids="2")))
        store.write("job", 2, page(20))
    assert reached
    times = {row["review_id"]: row["fetched_at"] for row in store.rows("comments")}
    assert times == {"1": at(20), "2": at(30), "3": at(20)}


def test_two_writers_of_the_same_pages_store_them_once(store, url):
    def write_all(writer):
        for minute in (10, 20, 30, 40):
            while True:
                with suppress(StoreUnavailable):
                    writer.write("job", 1, batch(URL, minute))
                    break

    with open_store(url) as rival, ThreadPoolExecutor(2) as threads:
        list(threads.map(write_all, [store, rival]))
    assert_whole(store, "job", [10, 20, 30, 40])


@only("postgresql")
def test_a_writer_frozen_halfway_through_a_copy_loses_its_lock(store, url, monkeypatch):
    monkeypatch.setattr("crawler.store.backends.postgresql._HOLD_SECONDS", 0.2)
    monkeypatch.setattr("crawler.store.backends.postgresql.CONNECT_SECONDS", 0.4)
    with open_store(url) as frozen:
        backend = frozen._backend
        with (
            pytest.raises(StoreUnavailable),
            backend.errors(),
            backend.transaction(),
            backend._connection.cursor().copy("COPY products FROM STDIN"),
        ):
            with pytest.raises(StoreUnavailable, match="lock timeout"):
                store.write("job", 1, [[product()]])
            store.write("job", 1, [[product()]])
    assert column(store, "products", "url") == [URL]


@only("postgresql", "mongodb")
def test_a_frozen_or_killed_server_is_unavailable_and_keeps_what_it_confirmed(server, url, monkeypatch):
    monkeypatch.setattr(f"crawler.store.backends.{server.kind}.CONNECT_SECONDS", 1)
    with open_store(url) as killed:
        killed.write("job", 1, batch(URL, 10))
        before = contents(killed)
        with monkeypatch.context() as impatient:
            impatient.setattr(f"crawler.store.backends.{server.kind}.ANSWER_SECONDS", 1)
            frozen = open_store(url, create=False)
        server.freeze()
        try:
            with frozen, pytest.raises(StoreUnavailable, match=r"no answer|timed out"):
                frozen.write("job", 1, batch(URL, 20))
            server.kill()
            with pytest.raises(StoreUnavailable):
                killed.write("job", 1, batch(URL, 20))
        finally:
            server.kill()
            server.start()
    with open_store(url) as reopened:
        assert contents(reopened) == before


@only("postgresql")
def test_a_store_holds_one_connection(store, url):
    store.write("job", 1, batch(URL, 10))
    contents(store)
    ours = "datname = current_database() AND application_name = 'fleet-crawler'"
    assert as_user(url, sql=f"SELECT count(*) FROM pg_stat_activity WHERE {ours}") == [(1,)]


@only("mongodb")
def test_a_store_holds_one_connection_besides_the_drivers_monitor(store, url):
    store.write("job", 1, batch(URL, 10))
    contents(store)
    ours = {"currentOp": True, "$all": True, "appName": "fleet-crawler"}
    assert len(as_user(url.rpartition("/")[0] + "/admin", mongodb=ours)["inprog"]) == 2


@only("sqlite")
def test_a_locked_full_or_deleted_file_is_unavailable_and_rejects_nothing(store, url, monkeypatch):
    monkeypatch.setattr("crawler.store.backends.sqlite.CONNECT_SECONDS", 0.05)
    pages = [[product(description="long " * 10_000)]]
    store._backend._connection.executescript("PRAGMA busy_timeout = 10; PRAGMA max_page_count = 1")
    with open_store(url) as rival, rival._backend.transaction():  # noqa: SIM117
        with pytest.raises(StoreUnavailable, match="locked"):
            store.write("job", 1, pages)
    with pytest.raises(StoreUnavailable, match="full"):
        store.write("job", 1, pages)
    sqlite_path(url).unlink()
    with pytest.raises(StoreUnavailable, match="No such file"):
        store.write("job", 1, [[product()]])


@only("sqlite")
def test_no_other_writer_can_start_until_a_commit_and_its_checkpoint_are_over(store, url):
    kept_out = []

    def try_to_write(statement):
        with Path(f"{sqlite_path(url)}-lock").open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                kept_out.append(statement)

    store._backend._connection.set_trace_callback(try_to_write)
    store.write("job", 1, [[product()]])
    assert (kept_out[0], kept_out[-1]) == ("BEGIN IMMEDIATE", "COMMIT")


@only("postgresql")
def test_writers_take_turns_on_one_server_connection_behind_pgbouncer(server, url):
    with pooled(server, url) as through_pool:
        for run, minute in enumerate((10, 20, 30)):
            with open_store(through_pool) as store:
                store.write("job", run, batch(URL, minute))
        with open_store(through_pool, create=False) as store:
            assert_whole(store, "job", [10, 20, 30])
