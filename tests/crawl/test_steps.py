import json
import signal
import time

import psutil
import pytest

from tests.shops.markup import review_section, reviews
from tests.support.processes import is_alive
from tests.support.site import listing_page, product_page
from tests.support.waiting import wait_for

STEPS = "tests.crawl.user_steps"


@pytest.fixture
def shop_of(open_site):
    def open_one(*names):
        pages = {f"/p/{name}": product_page(name) for name in names}
        return open_site(pages | {"/search": listing_page(*pages)}).url + "/search"

    return open_one


def names(cli):
    return sorted(row["name"] for row in cli.rows("products"))


def test_steps_run_in_the_pool_and_in_threads_and_pipelines_see_each_record(cli, shop_of):
    crawl = cli.crawl(
        shop_of("Kettle", "Toaster", "Unwanted"),
        CRAWLER_CPU_STEPS=f"{STEPS}.note_process,{STEPS}.drop_unwanted",
        CRAWLER_BLOCKING_STEPS=f"{STEPS}.note_thread",
        ITEM_PIPELINES=json.dumps({f"{STEPS}.Shout": 300}),
    )

    assert names(cli) == ["KETTLE", "TOASTER"]
    for row in cli.rows("products"):
        assert row["extra"]["process"] != crawl.process.pid
        assert row["extra"]["thread"].startswith("step")


def test_reviews_pass_middlewares_pipelines_and_signals_in_their_order(cli, open_site):
    authors = [f"Ada{'x' * number}" for number in range(4)]
    shown = "".join(reviews(place).replace(f"Reviewer {place}", name) for place, name in enumerate(authors))
    site = open_site(
        {
            "/search": listing_page("/p/1", "/p/2"),
            "/p/1": product_page("Kettle", extra=review_section(shown)),
            "/p/2": product_page("Mixer"),
        }
    )

    cli.crawl(
        site.url + "/search",
        status=3,
        SPIDER_MIDDLEWARES=json.dumps({f"{STEPS}.Listen": 750}),
        ITEM_PIPELINES=json.dumps({f"{STEPS}.Wait": 300, f"{STEPS}.Pick": 400}),
        CONCURRENT_ITEMS=4,
        RETRY_TIMES=0,
    )

    heard = (cli.folder / "heard").read_text().splitlines()
    assert [line for line in heard if "Ada" in line] == [
        *(
            "output Ada",
            "output Adax",
            "output Adaxx",
            "dropped unwanted Adaxx",
            "scraped Ada",
            "scraped Adax",
        ),
        *("output Adaxxx", "failed broken Adaxxx"),
    ]
    assert heard.count("depth 1") == heard.count("reached 1") == heard.count("scraped product") == 2
    assert sorted(row["author"] for row in cli.rows("comments")) == ["Ada", "Adax"]


def test_a_child_that_hangs_or_crashes_costs_only_its_own_page(cli, shop_of):
    url = shop_of("Before", "Hangs", "Between", "Crashes", "After")

    cli.crawl(url, status=3, CRAWLER_CPU_STEPS=f"{STEPS}.misbehave", CRAWLER_POOL_TIMEOUT=5, RETRY_TIMES=0)

    assert names(cli) == ["After", "Before", "Between"]
    failed = cli.run("failed").stdout
    assert "/p/Hangs  the process that was reading this page took more than 5 s" in failed
    assert "/p/Crashes  the process that was reading this page crashed" in failed


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT])
def test_a_stuck_child_ends_with_its_parent(cli, shop_of, number):
    url = shop_of("Hangs", "Other", "Third")
    crawl = cli.start(
        "crawl", "shop", url=url, CRAWLER_CPU_STEPS=f"{STEPS}.misbehave", CRAWLER_POOL_TIMEOUT=1000
    )
    note = cli.folder / "hanging"
    child = psutil.Process(int(wait_for(lambda: note.exists() and note.read_text(), "the step to hang")))

    crawl.signal(number)

    crawl.wait(None)
    wait_for(lambda: not is_alive(child), "the child to end")
    assert "Traceback" not in crawl.stderr


def test_ctrl_c_does_not_wait_for_a_blocking_step_and_loses_nothing(cli, shop_of):
    url = shop_of("Kettle", "Toaster", "Mixer")
    crawl = cli.start("crawl", "shop", url=url, CRAWLER_BLOCKING_STEPS=f"{STEPS}.block")
    wait_for((cli.folder / "blocking").exists, "the step to block")

    crawl.signal(signal.SIGINT)

    crawl.wait(130)
    cli.crawl(url)
    assert names(cli) == ["Kettle", "Mixer", "Toaster"]


def test_a_page_that_kills_its_worker_is_set_aside_and_its_neighbours_are_not(cli, shop_of):
    url = shop_of("First", "Second", "Poison", "Third", "Fourth")
    pipelines = json.dumps({f"{STEPS}.KillWorker": 300})

    statuses = [cli.crawl(url, status=None, ITEM_PIPELINES=pipelines).process.returncode for _ in range(5)]

    assert statuses == [-signal.SIGKILL] * 4 + [3]
    assert names(cli) == ["First", "Fourth", "Second", "Third"]
    assert "/p/Poison  the worker died or hung each time" in cli.run("failed").stdout


def test_a_second_ctrl_c_gives_back_the_page_that_it_cuts_off(cli, open_site):
    site = open_site({"/p/1": lambda _: time.sleep(60)})
    crawl = cli.start("crawl", "shop", url=f"{site.url}/p/1", LOG_LEVEL="INFO")
    wait_for(lambda: site.paths, "the request")

    crawl.signal(signal.SIGINT)
    crawl.wait_to_say("Received SIGINT").signal(signal.SIGINT)

    crawl.wait(130)
    assert (cli.status()["done"], cli.status()["failed"]) == (0, 0)
