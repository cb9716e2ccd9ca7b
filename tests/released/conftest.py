from tests.store.conftest import server, servers, url

__all__ = ["server", "servers", "url"]
