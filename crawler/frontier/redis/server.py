"""Which Redis to use, from scrapy-redis's connection settings, and whether it is fit for the work."""

import asyncio
import logging
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from redis.asyncio import Redis, Sentinel
from redis.asyncio.connection import parse_url
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import ResponseError
from scrapy.settings import BaseSettings
from scrapy_redis.connection import SETTINGS_PARAMS_MAP

from crawler.data_folder import private_subfolder
from crawler.errors import CannotRun, WrongUsage
from crawler.frontier import keys
from crawler.frontier.redis.private_server import PrivateServer
from crawler.urls import without_secrets

logger = logging.getLogger(__name__)

# Like all of ours, it builds its key itself. Redis Cluster, and some services that speak Redis, refuse that.
_UNDECLARED_KEY = f"#!lua flags=no-cluster,no-writes\nreturn redis.call('EXISTS', '{keys.JOBS}')"
_TIMEOUTS = {"socket_connect_timeout": 3, "socket_timeout": 8}
# These would change what the replies look like, or retry behind the client's back.
_NOT_FOR_US = ("redis_cls", "decode_responses", "encoding", "retry", "retry_on_timeout", "retry_on_error")


def client_for(url: str | None, **parameters: Any) -> Redis:
    """A client for a redis://, rediss://, unix:// or redis+sentinel:// URL. It does not connect yet."""
    parameters = _TIMEOUTS | parameters | {"retry": Retry(NoBackoff(), 0)}
    try:
        if url and "+sentinel://" in url:
            return _sentinel_client(url, parameters)
        client: Redis = Redis.from_url(url, **parameters) if url else Redis(**parameters)
        client.connection_pool.make_connection()  # refuses unknown options now, not at first use
    except (ValueError, TypeError):
        # The library's own message may quote a part of the password.
        raise WrongUsage(
            f"{without_secrets(url or 'REDIS_PARAMS')} does not describe a Redis;"
            " write redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], with special characters percent-encoded"
        ) from None
    return client


def _sentinel_client(url: str, parameters: dict[str, Any]) -> Redis:
    """redis+sentinel://[[USER]:PASSWORD@]HOST:PORT[,HOST:PORT...]/SERVICE[/DB][?sentinel_password=...]"""
    parts = urlsplit(url)
    login, at, hosts = parts.netloc.rpartition("@")
    service, _, database = parts.path.strip("/").partition("/")
    places = [urlsplit(f"//{host}") for host in hosts.split(",")]
    parameters |= parse_url(f"redis://{login}{at}master/{database}?{parts.query}")
    for name in ("host", "port"):
        parameters.pop(name, None)
    if parts.scheme.startswith("rediss"):
        parameters["ssl"] = True
    to_sentinels = {name: value for name, value in parameters.items() if name.startswith("ssl")}
    for name in ("username", "password"):
        to_sentinels[name] = parameters.pop(f"sentinel_{name}", None)
    sentinel = Sentinel(
        [(place.hostname or "", place.port or 26379) for place in places],
        sentinel_kwargs=to_sentinels | {"socket_timeout": 1, "socket_connect_timeout": 1},
    )
    client: Redis = sentinel.master_for(service, **parameters)
    return client


class Server:
    """The Redis that the settings name, or else the data folder's private one."""

    def __init__(self, settings: BaseSettings) -> None:
        parameters = settings.getdict("REDIS_PARAMS")
        parameters |= {key: settings[name] for name, key in SETTINGS_PARAMS_MAP.items() if settings[name]}
        self._parameters = {name: value for name, value in parameters.items() if name not in _NOT_FOR_US}
        self._url: str | None = self._parameters.pop("url", None)
        self._private: PrivateServer | None = None
        self._is_volatile = False
        if self._url:
            self.name = f"Redis at {without_secrets(self._url)}"
        elif self._parameters.keys() & {"host", "port", "unix_socket_path"}:
            place = f"{parameters.get('host', 'localhost')}:{parameters.get('port', 6379)}"
            self.name = f"Redis at {parameters.get('unix_socket_path', place)}"
        else:
            self.name = "the private Redis"
            self._private = PrivateServer(private_subfolder(settings, "redis"))
            self._parameters = {"unix_socket_path": str(self._private.socket_path)}

    @property
    def is_private(self) -> bool:
        return self._private is not None

    def client(self) -> Redis:
        return client_for(self._url, **self._parameters)

    async def revive(self) -> None:
        if self._private:
            await asyncio.to_thread(self._private.ensure_running)

    def unreachable(self, error: Exception) -> CannotRun:
        """A private server that hangs up at the start has found something wrong with its files."""
        return CannotRun(
            f"cannot reach {self.name}: {self._private.last_words() if self._private else error}"
        )

    async def check(self, client: Redis) -> None:
        """Refuses a server that would break the guarantees."""
        with suppress(ResponseError):  # an ACL user may be denied INFO
            info = await client.info()
            if int(str(info["redis_version"]).partition(".")[0]) < 7:
                raise CannotRun(f"{self.name} is version {info['redis_version']}; 7 or later is needed")
            if info.get("maxmemory") and str(info.get("maxmemory_policy")).startswith("allkeys"):
                raise CannotRun(
                    f"{self.name} would evict queued pages; set its maxmemory-policy to noeviction"
                )
            self._is_volatile = info.get("aof_enabled") == 0
        try:
            await client.execute_command("EVAL", _UNDECLARED_KEY, 0)
        except ResponseError as error:
            if not str(error).startswith("BUSY"):
                raise CannotRun(
                    f"{self.name} refuses scripts that do not declare their keys ({error});"
                    " use a Redis or Valkey that is not in cluster mode, and allows EVAL"
                ) from None

    def warn_of_risks(self) -> None:
        """For a process that is about to keep work in it."""
        if self._is_volatile:
            logger.warning(
                "%s has no append-only file, so its restart would lose queued pages and unstored records;"
                " set appendonly yes",
                self.name,
            )

    def release(self) -> None:
        if self._private:
            self._private.release()
