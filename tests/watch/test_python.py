"""`crawler.crawl`, from a script and from a real Jupyter kernel."""

import signal
import subprocess
import sys
from contextlib import closing
from decimal import Decimal
from math import inf

import pytest
from jupyter_client.manager import start_new_kernel

import crawler
from crawler.items import Comment, Product
from crawler.store import open_store
from tests.support.waiting import wait_for


class Notebook:
    def __init__(self, cli):
        self._manager, self._client = start_new_kernel(cwd=str(cli.folder), env=cli.environment)

    def start(self, code):
        self._cell = self._client.execute(code)

    def interrupt(self):
        self._manager.interrupt_kernel()

    def wait(self):
        """What the cell wrote to each stream, and the name of its error."""
        shown = {"stdout": "", "stderr": "", "error": None}
        while True:
            message = self._client.get_iopub_msg(timeout=180)
            content = message["content"]
            if message["parent_header"].get("msg_id") != self._cell:
                continue
            if message["msg_type"] == "stream":
                shown[content["name"]] += content["text"]
            elif message["msg_type"] == "error":
                shown["error"] = f"{content['ename']}: {content['evalue']}"
            elif content.get("execution_state") == "idle":
                return shown

    def run(self, code):
        self.start(code)
        return self.wait()

    def close(self):
        self._client.stop_channels()
        self._manager.shutdown_kernel(now=True)


def test_a_notebook_crawls_is_interrupted_and_crawls_again(cli, open_shop, cleanup):
    shop = open_shop(products=4, reviews=(2, 2))
    notebook = cleanup.enter_context(closing(Notebook(cli)))
    shop.fault(r"/products/.*-3$", delay=inf)
    notebook.start(f"import asyncio, crawler; asyncio.get_running_loop(); crawler.crawl({shop.search_url!r})")
    wait_for(lambda: any(r.path.endswith("-3") for r in shop.requests), "the page that hangs")
    notebook.interrupt()
    stopped = notebook.wait()
    assert stopped["error"] == "KeyboardInterrupt: "
    assert "Started run 1" in stopped["stderr"]
    assert "stopped with" in stopped["stderr"]

    resumed = notebook.run(
        f"store = crawler.crawl({shop.search_url!r})\n"
        "products, reviews = store.frame('products'), store.frame('comments')\n"
        "print(round(products.price.sum(), 2), reviews.published.dt.year.max())"
    )
    assert resumed["error"] is None
    assert "Resuming run 1" in resumed["stderr"]
    total, year = resumed["stdout"].split()
    assert (Decimal(total), year) == (sum(product.price for product in shop.products()), "2025")


@pytest.fixture
def in_users_folder(cli, monkeypatch):
    monkeypatch.chdir(cli.folder)
    for name in ("CRAWLER_PROFILE", "CRAWLER_POOL_SIZE"):
        monkeypatch.setenv(name, cli.environment[name])


def test_an_incomplete_run_raises_and_hands_over_what_it_stored(in_users_folder, open_shop, tmp_path, capsys):
    shop = open_shop(products=3, reviews=(0, 0))
    shop.fault(r"-2$", 500, times=inf)
    urls = [product.url for product in shop.products()]
    with pytest.raises(crawler.Incomplete, match="1 page failed") as raised:
        crawler.crawl(urls=urls, quiet=True, STORE_URL=tmp_path / "own.db", RETRY_TIMES=0)
    with raised.value.store as store:
        assert {row["url"] for row in store.rows("products")} == {urls[0], urls[2]}
    assert (tmp_path / "own.db").exists()
    assert capsys.readouterr() == ("", "")


def test_a_call_answers_for_its_own_shop_and_a_mistyped_job_is_an_error(cli, in_users_folder, open_shop):
    healthy, broken = (open_shop(products=3, reviews=(0, 0)) for _ in range(2))
    broken.fault(r"-2$", 500, times=inf)
    cli.run("seed", broken.search_url)

    with crawler.crawl(healthy.search_url, RETRY_TIMES=0) as store:
        assert len(store.frame("products", job="default")) == 5
        assert store.frame("comments", job="default").empty
        with pytest.raises(crawler.WrongUsage, match="no job 'typo'; choose from default"):
            store.frame("products", job="typo")
    assert cli.status()["failed"] == 1


def test_a_wrong_call_names_its_cause(in_users_folder):
    with pytest.raises(crawler.WrongUsage, match="did you mean 'query'"):
        crawler.crawl("http://127.0.0.1:1/", qeury="kettle")
    with pytest.raises(crawler.WrongUsage, match="import path"):
        crawler.crawl("http://127.0.0.1:1/", CRAWLER_CPU_STEPS=[len])
    with pytest.raises(crawler.WrongUsage, match="several go in urls="):
        crawler.crawl(["http://127.0.0.1:1/"])


def test_the_crawl_stops_when_its_script_is_killed(cli, open_shop):
    shop = open_shop(products=1)
    shop.fault("/search", delay=inf)
    code = f"import crawler; crawler.crawl({shop.search_url!r})"
    with subprocess.Popen([sys.executable, "-c", code], cwd=cli.folder, env=cli.environment) as script:
        (held,) = wait_for(lambda: shop.page_requests, "the first request")
        script.send_signal(signal.SIGKILL)
    wait_for(lambda: held.finished, "the crawl to hang up", timeout=20)  # sooner than its DOWNLOAD_TIMEOUT


def test_importing_the_package_loads_no_library(cli):
    code = "import sys, crawler; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], env=cli.environment, text=True).split()
    assert not {"scrapy", "pandas", "crawler.store", "crawler.api"} & set(loaded)


def test_a_frame_has_numbers_and_dates_even_where_all_is_null(tmp_path, monkeypatch):
    url = "https://shop.example/p/1"
    reviews = [
        Comment(product_url=url, author="Ada", published="2025-03-01", verified=True),
        Comment(product_url=url, author="Sam", published="2025-03-02T10:00:00+02:00"),
    ]
    with open_store(str(tmp_path / "shop.db")) as store:
        store.write("default", 1, [[Product(url=url, sku="007", price=Decimal("19.90")), *reviews]])
        products, comments, empty = map(store.frame, ("products", "comments", "pages"))
        monkeypatch.setitem(sys.modules, "pandas", None)
        with pytest.raises(crawler.CannotRun, match=r"pip install '\.\[pandas\]'"):
            store.frame("products")
    assert (products.price[0], products.sku[0], products.images[0]) == (19.9, "007", [])
    kinds = {name: dtype.kind for name, dtype in products.dtypes.items()}
    assert [kinds[name] for name in ("list_price", "review_count", "fetched_at")] == ["f", "i", "M"]
    assert sorted(map(str, comments.published)) == ["2025-03-01 00:00:00+00:00", "2025-03-02 08:00:00+00:00"]
    assert (len(empty), empty.fetched_at.dtype.kind) == (0, "M")
