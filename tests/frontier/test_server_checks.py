import pytest

from crawler.errors import CannotRun
from tests.frontier.conftest import Queue
from tests.servers.redis_server import free_port


@pytest.fixture
def connect(start_redis, cleanup):
    def connect(*options):
        queue = Queue(start_redis(*options).url)
        cleanup.callback(queue.close)
        queue.wait(queue.job.redis.connect)
        queue.job.redis.server.warn_of_risks()

    return connect


def test_a_server_without_persistence_is_named_in_one_line(connect, caplog):
    connect()
    connect("--appendonly", "no")

    (line,) = caplog.messages
    assert "has no append-only file" in line


def test_a_server_that_refuses_scripts_with_undeclared_keys_is_refused_at_the_start(connect):
    with pytest.raises(CannotRun, match="refuses scripts that do not declare their keys"):
        connect("--cluster-enabled", "yes", "--cluster-port", str(free_port()))
