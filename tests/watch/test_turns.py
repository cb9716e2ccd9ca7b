"""Several `changes --notify` at once."""

import subprocess
import sys
import time

from crawler.store.changes.turns import turn_to_announce
from tests.store.samples import only
from tests.support.site import Reply
from tests.support.waiting import wait_for
from tests.watch.samples import sold

DIES_IN_ITS_TURN = """
import os, sys
from crawler.store import open_store
from crawler.store.changes.turns import turn_to_announce
with turn_to_announce(open_store(sys.argv[1]), "default"):
    os._exit(0)
"""


def test_two_calls_at_once_send_one_message(cli, url, crawl, open_site):
    crawl(sold("a", 10))
    crawl(sold("a", 8))

    def slowly(_):
        wait_for(lambda: all("Repriced" in call.stdout for call in calls), "both to have read the changes")
        time.sleep(1)
        return Reply("ok")

    hook = open_site({"/hook": slowly})
    cli.environment["PYTHONUNBUFFERED"] = "1"
    notify = ("changes", "--notify", f"json://127.0.0.1:{hook.port}/hook")
    calls = [cli.start(*notify, STORE_URL=url) for _ in range(2)]
    assert sorted(call.wait().stderr.split()[0] for call in calls) == ["Announced", "Nothing"]
    assert hook.paths == ["/hook"]


@only("sqlite")
def test_a_call_that_was_killed_does_not_hold_up_the_next(store, url):
    subprocess.run([sys.executable, "-c", DIES_IN_ITS_TURN, url], check=True)
    asked_at = time.monotonic()
    with turn_to_announce(store, "default"):
        assert time.monotonic() - asked_at < 300
