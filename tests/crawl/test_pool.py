"""The pool grows only where that would help, and a busy machine does not use up a call's time."""

import asyncio
import os
import subprocess
import sys
import time

import psutil
import pytest

from crawler.frontier.verdicts import TryAgain
from crawler.processes.pool import Pool
from tests.crawl.user_steps import leave_a_cycle, slow_process_id, work


@pytest.mark.parametrize(("busy_percent", "children"), [(100, 1), (0, 2)])
def test_calls_that_wait_get_another_child_only_if_a_core_is_idle(monkeypatch, busy_percent, children):
    monkeypatch.setattr(psutil, "cpu_percent", lambda: busy_percent)

    async def process_ids():
        pool = Pool(1, 60, largest=2)
        try:
            return set(await asyncio.gather(*(pool.run(slow_process_id) for _ in range(6))))
        finally:
            await pool.close()

    assert len(asyncio.run(process_ids()) - {os.getpid()}) == children


def busy_process():
    return subprocess.Popen(["sh", "-c", "while :; do :; done"])


def in_pool(scenario, timeout):
    async def run():
        pool = Pool(1, timeout)
        try:
            return await scenario(pool)
        finally:
            await pool.close()

    return asyncio.run(run())


@pytest.mark.skipif(sys.platform != "linux", reason="pins processes to one core")
def test_neither_a_slow_start_nor_waiting_for_a_core_counts_against_a_call(tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("import time, tests.crawl.user_steps; time.sleep(1.5)")
    monkeypatch.syspath_prepend(tmp_path)

    async def scenario(pool):
        pool.warm_up("slow_to_import")
        child = await pool.run(os.getpid)
        rivals = [busy_process() for _ in range(5)]
        try:
            for pid in (child, *(rival.pid for rival in rivals)):
                os.sched_setaffinity(pid, {min(os.sched_getaffinity(0))})
            return await pool.run(work, 0.4)  # 2.4 s or more by the clock
        finally:
            for rival in rivals:
                rival.kill()
                rival.wait()

    assert in_pool(scenario, timeout=1) == os.nice(0)


def test_a_call_that_sleeps_for_ever_is_ended():
    with pytest.raises(TryAgain, match=r"took more than 0\.5 s"):
        in_pool(lambda pool: pool.run(time.sleep, 1000), timeout=0.5)


def test_a_child_that_cannot_start_fails_the_call(tmp_path, monkeypatch):
    (tmp_path / "fatal.py").write_text("import os; os._exit(1)")
    monkeypatch.syspath_prepend(tmp_path)

    async def scenario(pool):
        pool.warm_up("fatal")
        await pool.run(os.getpid)

    with pytest.raises(TryAgain, match="crashed"):
        in_pool(scenario, timeout=1)


def test_what_a_call_leaves_in_a_cycle_is_freed_before_the_next():
    async def scenario(pool):
        return [await pool.run(leave_a_cycle) for _ in range(3)]

    assert in_pool(scenario, 60) == [0, 0, 0]
