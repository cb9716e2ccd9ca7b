"""Crawls a demo shop while workers, pool children, the writer and Redis are killed, frozen and cut off,
and while the shop goes away or serves blank pages, notices in its theme or stale pages. Only a cookie says
which currency it is to show.

    python -m tests.fleet.chaos --faults 100 --seed 1

It runs inside network namespaces of its own, so it needs Linux with `unshare`, `nsenter` and `ip`.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psutil
import redis

from crawler.demo import Options
from tests.demo.ailing_shop import AilingShop
from tests.servers.redis_server import RedisServer
from tests.support.cli import Cli
from tests.support.contents import tallies
from tests.support.waiting import wait_for

HUB, EDGE = "10.77.0.1", "10.77.0.2"  # the two ends of a cable between two namespaces
CURRENCY = "GBP"
LEASE_SECONDS = 4
PRODUCTS_PER_FAULT = 8
WORKERS = ("hub", "hub", "edge")
FAULTS = (
    *("kill_worker", "freeze_worker", "kill_child", "freeze_child", "kill_writer", "freeze_writer"),
    *("kill_redis", "freeze_redis", "partition", "shop_away", "blank_pages", "notices", "stale_pages"),
)


def ip(words, prefix=()):
    subprocess.run([*prefix, "ip", *words.split()], check=True)


class Chaos:
    def __init__(self, stack, folder, faults, seed):
        self.chance = random.Random(seed)
        self.mending = []  # (when, how)
        self.enter_edge = self._lay_cable(stack)
        self.redis = RedisServer(
            folder / "redis", "--bind", "127.0.0.1", HUB, "--protected-mode", "no"
        ).start()
        stack.callback(self.redis.kill)
        options = Options(seed=seed, products=faults * PRODUCTS_PER_FAULT, latency=0.1, fault_rate=0.03)
        self.shop = stack.enter_context(AilingShop(options, host=HUB))
        self.cli = stack.enter_context(closing(Cli(folder / "fleet")))
        self.cli.environment |= {
            "REDIS_URL": f"redis://{HUB}:{self.redis.port}",
            "CRAWLER_LEASE_SECONDS": str(LEASE_SECONDS),
            "CRAWLER_OUTAGE_TIMEOUT": "900",
            "CRAWLER_POOL_TIMEOUT": str(LEASE_SECONDS * 2),
        }
        self.shop_is_well = True
        self.cli.run("seed", f"{self.shop.search_url}&currency={CURRENCY}")
        self.workers = [self._start_worker(place) for place in WORKERS]

    def run(self, faults):
        """Each fault comes after some more of the shop has been fetched. Faults overlap."""
        kinds = []
        while len(kinds) < faults:
            kinds += self.chance.sample(FAULTS, len(FAULTS))
        for number, kind in enumerate(kinds[:faults], 1):
            due = number * PRODUCTS_PER_FAULT * 3 - self.chance.randrange(12)
            wait_for(lambda: self._tend() or self._pages_fetched() >= due, f"fault {number}", 300)  # noqa: B023
            wait_for(lambda: self._tend() or getattr(self, kind)(), f"a victim for {kind}", 300)  # noqa: B023
        wait_for(lambda: self._tend() or not (self.mending or self._running()), "the run to end", 600)
        return Counter(kinds[:faults])

    # Each fault says whether it found a victim.

    def kill_worker(self):
        return self._kill(self._any(worker.process for worker in self._running()))

    def freeze_worker(self):
        return self._freeze(self._any(worker.process for worker in self._running()))

    def kill_child(self):
        return self._kill(self._any_child())

    def freeze_child(self):
        return self._freeze(self._any_child())

    def kill_writer(self):
        return self._kill(self._writer())

    def freeze_writer(self):
        return self._freeze(self._writer())

    def kill_redis(self):
        if self.redis.process.poll() is not None:
            return False
        self.redis.kill()
        return self._later(self.redis.start)

    def freeze_redis(self):
        return self.redis.process.poll() is None and self._freeze(psutil.Process(self.redis.process.pid))

    def partition(self):
        ip("link set hub down")
        return self._later(lambda: ip("link set hub up"))

    def shop_away(self):
        return self._ail(self.shop.away)

    def blank_pages(self):
        return self._ail(self.shop.blank)

    def notices(self):
        return self._ail(self.shop.notice)

    def stale_pages(self):
        return self._ail(self.shop.stale)

    def _ail(self, ailment):
        if not self.shop_is_well:
            return False
        self.shop_is_well, ailing = False, ExitStack()
        ailing.callback(setattr, self, "shop_is_well", True)
        ailing.enter_context(ailment())
        return self._later(ailing.close)

    def _kill(self, process):
        return process is not None and self._signal(process, signal.SIGKILL)

    def _freeze(self, process):
        frozen = process is not None and self._signal(process, signal.SIGSTOP)
        return frozen and self._later(lambda: self._signal(process, signal.SIGCONT))

    @staticmethod
    def _signal(process, number):
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)
            return True
        return False

    def _later(self, mend):
        """Some faults end within a lease, and some outlast it."""
        self.mending.append((time.monotonic() + self.chance.uniform(0.2, LEASE_SECONDS * 1.6), mend))
        return True

    def _tend(self):
        """Mends what is due, and replaces killed workers. Any other exit but 0 is an error."""
        for entry in [entry for entry in self.mending if entry[0] < time.monotonic()]:
            self.mending.remove(entry)
            entry[1]()
        for number, worker in enumerate(self.workers):
            status = worker.process.poll()
            could_not_join = status == 1 and "Joined" not in worker.stderr and "cannot reach" in worker.stderr
            if status == -signal.SIGKILL or could_not_join:
                self.workers[number] = self._start_worker(WORKERS[number])
            else:
                assert not status, worker.output

    def _running(self):
        return [worker for worker in self.workers if worker.process.poll() != 0]

    def _any(self, processes):
        processes = list(processes)
        return self.chance.choice(processes) if processes else None

    def _any_child(self):
        with suppress(psutil.NoSuchProcess):
            return self._any(child for worker in self._running() for child in worker.process.children())
        return None

    def _writer(self):
        with (
            suppress(redis.RedisError),
            redis.Redis(port=self.redis.port, socket_timeout=0.2, retry=None) as client,
        ):
            elected = (client.get("crawler:job:default:writer") or b"").decode()
            return self._any(w.process for w in self._running() if f"-{w.process.pid}-" in elected)
        return None

    def _pages_fetched(self):
        return len({request.path for request in self.shop.requests if request.status == 200})

    def _start_worker(self, place):
        self.cli.prefix = self.enter_edge if place == "edge" else []
        return self.cli.start("crawl", "shop", CONCURRENT_REQUESTS=3, DOWNLOAD_DELAY=0.06, RETRY_TIMES=10)

    @staticmethod
    def _lay_cable(stack):
        edge = subprocess.Popen(["unshare", "--net", "cat"], stdin=subprocess.PIPE)
        stack.callback(edge.communicate)
        own = Path("/proc/self/ns/net").readlink()
        wait_for(lambda: Path(f"/proc/{edge.pid}/ns/net").readlink() != own, "the second namespace")
        enter = ["nsenter", "--target", str(edge.pid), "--net"]
        ip(f"link add hub type veth peer name edge netns {edge.pid}")
        for name, address, prefix in (("hub", HUB, ()), ("edge", EDGE, enter)):
            for words in ("link set lo up", f"address add {address}/30 dev {name}", f"link set {name} up"):
                ip(words, prefix)
        return enter


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if not arguments.inside:
        as_root = ["--map-root-user"] if os.geteuid() else []
        os.execvp("unshare", ["unshare", "--net", *as_root, sys.executable, *sys.orig_argv[1:], "--inside"])

    began = time.monotonic()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        chaos = Chaos(stack, Path(folder), arguments.faults, arguments.seed)
        kinds = chaos.run(arguments.faults)
        stored, expected = tallies(chaos.cli, chaos.shop.in_currency(CURRENCY))
        if stored != expected:
            chaos.cli.prefix = []
            print(chaos.cli.run("status").stdout, file=sys.stderr)
    lost, doubled = (expected - stored).total(), (stored - expected).total()
    print(", ".join(f"{count} {kind}" for kind, count in sorted(kinds.items())))
    print(
        f"{kinds.total()} faults in {time.monotonic() - began:.0f} s;"
        f" {expected.total():,} records: {lost} lost, {doubled} doubled"
    )
    sys.exit(bool(lost or doubled))


if __name__ == "__main__":
    main()
