"""A real crawl is costly, so many tests here read different parts of one crawl of several shops."""

from contextlib import ExitStack, closing

import pytest

from tests.shops.outing import Outing


@pytest.fixture(scope="module")
def outing(tmp_path_factory):
    with ExitStack() as stack:
        yield stack.enter_context(closing(Outing(tmp_path_factory.mktemp("user"), stack)))
