"""A job's link map: the pages of its latest run with their links, each page at its shortest depth."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from crawler.items import REDIRECTS, WebPage
from crawler.store import values
from crawler.store.backends.backend import Backend, Fields, Row
from crawler.store.tables import LINKS, PAGES


class Visit(NamedTuple):
    page: Fields
    links: list[tuple[str, str | None, bool]]


def visit(page: WebPage) -> Visit:
    links = [
        (values.address(link.target), values.text(link.text), bool(link.nofollow)) for link in page.links
    ]
    texts = {name: values.text(getattr(page, name)) for name in ("title", "error", "skipped", "content_type")}
    row = {
        "url": values.address(page.url),
        "status": values.whole(page.status),
        "depth": int(page.depth),
        "seconds": values.number(page.seconds),
        "link_count": len(links),
        "fetched_at": values.moment(page.fetched_at or values.now()),
    }
    return Visit(row | texts, links)


def write_visits(backend: Backend, job: str, run: int, visits: Sequence[Visit]) -> None:
    """On MongoDB, which has no transactions, this order of writes lets a replay finish a broken batch."""
    if not _drop_earlier_map(backend, job, run):
        return
    web = _MapPart(backend, job)
    web.load([seen.page["url"] for seen in visits])
    fresh = {}
    for page, links in visits:
        url, held = page["url"], web.pages.get(page["url"])
        if not held or held["fetched_at"] <= page["fetched_at"]:
            web.pages[url], fresh[url] = page | {"job": job, "run": run}, links
        web.pages[url]["depth"] = min(page["depth"], (held or page)["depth"])
    web.targets = {url: [link[0] for link in links] for url, links in fresh.items()}
    if fresh:
        backend.delete(LINKS, {"job": [job], "source": list(fresh)})
    web.shorten({seen.page["url"] for seen in visits})
    rows: list[Row] = [(job, url, at, *link) for url in fresh for at, link in enumerate(fresh[url], 1)]
    if rows:
        backend.insert(LINKS, rows)
    deepest_first = sorted(web.pages.values(), key=lambda page: -page["depth"])
    backend.save(PAGES, [(web.stored.get(page["url"]), page) for page in deepest_first])


def _drop_earlier_map(backend: Backend, job: str, run: int) -> bool:
    """Drops an earlier run's map. False if a later run has replaced this one's."""
    held = next((page["run"] for page in backend.read(PAGES, job=[job])), run)
    if held < run:
        backend.delete(LINKS, {"job": [job]})
        backend.delete(PAGES, {"job": [job]})
    return held <= run


class _MapPart:
    """The part of the stored map that a batch touches."""

    def __init__(self, backend: Backend, job: str) -> None:
        self.stored: dict[str, Fields | None] = {}
        self.pages: dict[str, Fields] = {}
        self.targets: dict[str, list[str]] = {}
        self._backend = backend
        self._job = job

    def load(self, urls: Collection[str]) -> None:
        if wanted := [url for url in urls if url not in self.stored]:
            self.stored.update(dict.fromkeys(wanted))
            for row in self._backend.read(PAGES, job=[self._job], url=wanted):
                self.stored[row["url"]], self.pages[row["url"]] = row, dict(row)

    def shorten(self, urls: Collection[str]) -> None:
        """Lowers depths to the shortest path. Pages finish out of order, so the first may be longer."""
        arriving = self._backend.find(LINKS, "target", urls, ("job", "source", "target"))
        ways = [(source, target) for job, source, target in arriving if job == self._job]
        self.load({source for source, _ in ways})
        self._lower(ways)
        while urls:
            self._load_targets(urls)
            self.load({target for url in urls for target in self.targets[url]})
            urls = self._lower([(url, target) for url in urls for target in self.targets[url]])

    def _load_targets(self, urls: Collection[str]) -> None:
        if wanted := [url for url in urls if url not in self.targets]:
            found = defaultdict(list)
            for row in self._backend.read(LINKS, job=[self._job], source=wanted):
                found[row["source"]].append(row["target"])
            self.targets.update({url: found[url] for url in wanted})

    def _lower(self, ways: list[tuple[str, str]]) -> set[str]:
        lowered = set()
        for source, target in ways:
            if (start := self.pages.get(source)) and (end := self.pages.get(target)):
                depth = start["depth"] + (start["status"] not in REDIRECTS)
                if depth < end["depth"]:
                    end["depth"] = depth
                    lowered.add(target)
        return lowered
