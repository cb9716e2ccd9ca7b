from contextlib import closing
from itertools import count

import pytest

from crawler.store.products.jobs import COMPLETE
from tests.store.conftest import server, servers, store, url
from tests.watch.receivers import Mailbox, Webhook
from tests.watch.samples import list_records, moment

__all__ = ["server", "servers", "store", "url"]


@pytest.fixture
def crawl(store):
    """Stores the records as one run, a minute after the last."""
    numbers = count(1)

    def crawl(*records, job="default", outcome=COMPLETE, scope="shops"):
        time = moment(next(numbers))
        for record in records:
            record.fetched_at = time.isoformat(timespec="milliseconds")
        run = round(time.timestamp() * 1000)
        assert store.write(job, run, [[record] for record in records]) == []
        store.end_run(job, run, outcome, scope)

    return crawl


@pytest.fixture
def watch(store, tmp_path):
    """Stores a list as seeding would."""

    def watch(text, name="watch.csv"):
        (tmp_path / name).write_text(text)
        assert store.write("default", 1, [list_records(tmp_path / name)]) == []

    return watch


@pytest.fixture
def webhook(cleanup):
    return cleanup.enter_context(closing(Webhook()))


@pytest.fixture
def mailbox(cleanup):
    return cleanup.enter_context(closing(Mailbox()))
