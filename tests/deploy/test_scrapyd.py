import subprocess
from contextlib import closing
from math import inf

import psutil

from tests.servers.scrapyd import Scrapyd
from tests.support.checkout import copy_checkout
from tests.support.contents import assert_stored_exactly
from tests.support.waiting import wait_for


def untracked(checkout):
    command = ["git", "ls-files", "--others", "--exclude-standard"]
    return subprocess.run(command, cwd=checkout, capture_output=True, check=True).stdout


def test_two_workers_run_from_the_egg_and_one_may_be_cancelled(cli, open_shop, tmp_path, cleanup):
    shop = open_shop(products=12, reviews=(6, 24))
    # Only the first worker's two downloads hang, so the run cannot end before that worker is cancelled.
    shop.fault("/reviews", delay=inf, times=2)
    checkout = copy_checkout(tmp_path / "checkout")
    subprocess.run(["git", "init", "--quiet"], cwd=checkout, check=True)
    before = untracked(checkout)
    environment = cli.environment | {"CRAWLER_DATA_DIR": str(cli.data)}
    scrapyd = cleanup.enter_context(closing(Scrapyd(tmp_path / "scrapyd", environment)))

    scrapyd.deploy(checkout)
    assert untracked(checkout) == before

    first = scrapyd.schedule("shop", url=shop.search_url, CONCURRENT_REQUESTS=2, DOWNLOAD_TIMEOUT=1000)
    wait_for(lambda: sum("/reviews" in request.path for request in shop.requests) == 2, "the first to hang")
    second = scrapyd.schedule("shop")
    wait_for(lambda: "Joined run 1" in scrapyd.log(second), "the second worker")
    family = psutil.Process(scrapyd.jobs("running")[first]["pid"]).children()
    assert {"crawler.processes.pool_child", "crawler.frontier.redis.keeper"} <= {
        word for p in family for word in p.cmdline()
    }

    scrapyd.cancel(first)

    wait_for(lambda: len(scrapyd.jobs("finished")) == 2, "both workers to end")
    assert_stored_exactly(cli, shop)
    assert "12 products" in scrapyd.log(second)
    assert "Traceback" not in scrapyd.log(first) + scrapyd.log(second)
    assert any((cli.data / "cache").iterdir())
