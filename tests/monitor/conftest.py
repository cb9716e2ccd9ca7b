from contextlib import closing

import pytest

from tests.monitor.staging import Dashboard, StagedJob


@pytest.fixture
def job(redis_server, cleanup):
    return cleanup.enter_context(closing(StagedJob(redis_server.url, "default")))


@pytest.fixture
def open_dashboard(redis_server, cleanup):
    return lambda **settings: cleanup.enter_context(
        closing(Dashboard(REDIS_URL=redis_server.url, **settings))
    )
