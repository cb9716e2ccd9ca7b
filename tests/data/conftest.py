from tests.frontier.conftest import queue
from tests.store.conftest import server, servers, store, url

__all__ = ["queue", "server", "servers", "store", "url"]
