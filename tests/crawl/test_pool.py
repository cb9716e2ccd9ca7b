"""With no size given, the pool grows only where that would help."""

import asyncio
import os

import psutil
import pytest

from crawler.processes.pool import Pool
from tests.crawl.user_steps import slow_process_id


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
