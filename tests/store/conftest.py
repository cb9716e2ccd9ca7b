from contextlib import ExitStack
from functools import cache

import pytest

from crawler.store import open_store
from tests.servers.databases import KINDS, running


@pytest.fixture(scope="session")
def servers():
    """Gives the server of a kind, which starts when it is first asked for."""
    with ExitStack() as stack:
        yield cache(lambda kind: stack.enter_context(running(kind)))


@pytest.fixture(params=KINDS)
def server(request, servers):
    return servers(request.param)


@pytest.fixture
def url(server):
    return server.fresh_url()


@pytest.fixture
def store(url):
    with open_store(url) as store:
        yield store
