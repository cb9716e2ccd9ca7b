import asyncio

import psutil

from crawler.store import open_store
from crawler.store.writer.process import StoreProcess


def test_a_child_that_is_killed_as_it_starts_is_replaced(tmp_path):
    url, others = str(tmp_path / "crawl.db"), set(psutil.Process().children())

    async def open_despite_a_kill():
        opening = asyncio.create_task(StoreProcess.open(url))
        await asyncio.sleep(0)
        (child,) = set(psutil.Process().children()) - others
        child.kill()
        process = await opening
        await process.close()
        return process.id

    opened = asyncio.run(open_despite_a_kill())

    with open_store(url) as store:
        assert store.id == opened
