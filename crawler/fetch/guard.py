"""Keeps a site's links and redirects from leading the crawler into a private network."""

import asyncio
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from cachetools import FIFOCache
from scrapy.crawler import Crawler
from scrapy.exceptions import CannotResolveHostError

from crawler.frontier.per_crawler import PerCrawler
from crawler.frontier.verdicts import Skip
from crawler.frontier.worker import Worker

PRIVATE = "leads to a private address"
# A setting, for when a start URL comes from the dashboard and not from whoever runs the crawler.
CHECK_START_HOSTS = "CRAWLER_CHECK_START_HOSTS"

_KEEP_SECONDS = 300
# A dead name holds its thread for many seconds, and the event loop's own pool has only a few.
_LOOKUPS = ThreadPoolExecutor(256, "lookup")
_NAT64 = ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        # These forms carry an IPv4 address, and reach it.
        carried = ip_address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        ip = carried or ip
    return ip.is_global and not ip.is_multicast


class AddressGuard(PerCrawler):
    """The only resolver that downloads use, so that the address checked is the address connected to."""

    def __init__(self, crawler: Crawler) -> None:
        self._worker = Worker.of(crawler)
        self._allowed = {host.lower() for host in crawler.settings.getlist("CRAWLER_PRIVATE_HOSTS")}
        self._checks_start_hosts = crawler.settings.getbool(CHECK_START_HOSTS)
        self._passed: FIFOCache[str, tuple[float, int, list[str]]] = FIFOCache(10_000)

    async def addresses(self, hostname: str) -> list[str]:
        """Where the host is. Raises Skip if that is private, unless the user named the host."""
        run = self._worker.snapshot.run
        expires, passed_in, addresses = self._passed.get(hostname) or (0, 0, [])
        if time.monotonic() > expires or passed_in != run:
            addresses = await self.resolve(hostname)
            if not all(map(is_public, addresses)) and not await self._is_named(hostname):
                raise Skip(PRIVATE)
            self._passed[hostname] = (time.monotonic() + _KEEP_SECONDS, run, addresses)
        return addresses

    async def resolve(self, hostname: str) -> list[str]:
        try:
            found: list[Any] = await asyncio.wrap_future(
                _LOOKUPS.submit(socket.getaddrinfo, hostname, 0, type=socket.SOCK_STREAM)
            )
        except (OSError, UnicodeError) as error:
            raise CannotResolveHostError(f"no address for {hostname}: {error}") from None
        return list(dict.fromkeys(place[0] for *_, place in found))

    async def _is_named(self, hostname: str) -> bool:
        if self._allowed & {"*", hostname}:
            return True
        if self._checks_start_hosts:
            return False
        return await self._worker.job.names_host(self._worker.snapshot.run, hostname)
