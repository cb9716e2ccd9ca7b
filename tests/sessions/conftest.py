from contextlib import closing

import pytest

from tests.scrapy_projects.conftest import gate, project  # noqa: F401


@pytest.fixture
def serve(cleanup):
    return lambda site: cleanup.enter_context(closing(site))
