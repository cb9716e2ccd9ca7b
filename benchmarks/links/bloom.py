"""Memory and errors of the two seen-sets, as they grow."""

import time
from collections.abc import Iterator
from pathlib import Path

from tests.graph.seen import SeenSet
from tests.servers.redis_server import RedisServer

_URLS, _STEP, _FIRST_LOOK = 1_000_000, 500, 100_000
_ERROR_RATE = 1e-4


def measure(folder: Path) -> Iterator[str]:
    redis = RedisServer(folder, "--appendonly", "no").start()
    try:
        yield f"seen-set: {_URLS:,} distinct URLs"
        for name, rate in (("exact", 0), (f"Bloom at {_ERROR_RATE:g}", _ERROR_RATE)):
            seen, lost, sizes, began = SeenSet(redis.client, rate), 0, [], time.monotonic()
            for start in range(0, _URLS, _STEP):
                lost += _STEP - seen.offer(range(start, start + _STEP))
                if start + _STEP >= _FIRST_LOOK and (rate or start + _STEP == _URLS):
                    sizes.append(seen.bytes / (start + _STEP))
            worst = f" (at most {max(sizes):.2f} from {_FIRST_LOOK:,} on)" if rate else ""
            speed = _URLS / (time.monotonic() - began)
            yield f"  {name}: {sizes[-1]:.2f} bytes a URL{worst}, {lost} taken for seen, {speed:,.0f} URLs/s"
            redis.client.flushall()
    finally:
        redis.kill()
