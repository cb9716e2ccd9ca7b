import shutil
from contextlib import ExitStack, closing
from itertools import count

import pytest

from crawler.demo import DemoShop, Options
from tests.servers.databases import missing
from tests.servers.redis_server import RedisServer
from tests.support.cli import Cli
from tests.support.site import Site

pytest.register_assert_rewrite("tests.support.contents")


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or missing("no chromium on PATH")


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def cli(tmp_path, cleanup):
    """A user's folder, with the private Redis."""
    return cleanup.enter_context(closing(Cli(tmp_path / "user")))


@pytest.fixture
def start_redis(tmp_path, cleanup):
    numbers = count(1)

    def start(*options):
        server = RedisServer(tmp_path / f"redis-{next(numbers)}", *options).start()
        cleanup.callback(server.kill)
        return server

    return start


@pytest.fixture
def redis_server(start_redis):
    return start_redis()


@pytest.fixture
def fleet(cli, redis_server):
    """A user's folder, with REDIS_URL set."""
    cli.environment["REDIS_URL"] = redis_server.url
    return cli


@pytest.fixture
def open_shop(cleanup):
    def open_one(host="127.0.0.1", **options):
        return cleanup.enter_context(DemoShop(Options(**options), host=host))

    return open_one


@pytest.fixture
def shop(open_shop):
    """Two search pages, and a few review pages for each product."""
    return open_shop(products=8, page_size=5, reviews=(6, 24))


@pytest.fixture
def open_site(cleanup):
    return lambda *args, **kwargs: cleanup.enter_context(closing(Site(*args, **kwargs)))
