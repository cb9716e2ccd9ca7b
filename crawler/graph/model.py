"""The link map in memory: numbered nodes, and for each the numbers of those it links to and from."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from crawler.items import REDIRECTS
from crawler.urls import site_of

Kind = Literal[
    "start", "ordinary", "single parent", "dead end", "redirect", "failed", "external", "unvisited"
]

_DAMPING = 0.85
_SETTLED = 1e-4
_PAGE_FIELDS = ("status", "error", "skipped", "title", "content_type", "seconds")


@dataclass(slots=True, eq=False)
class Node:
    """A page, a URL that was only linked to, or a group of them."""

    url: str
    status: int | None = None
    error: str | None = None
    skipped: str | None = None
    title: str | None = None
    content_type: str | None = None
    seconds: float | None = None
    members: dict[Kind, int] | None = None  # how many pages of each kind a group holds

    kind: Kind = "ordinary"
    depth: int = -1
    parent: int | None = None  # the step before it on a shortest way from a start page
    targets: list[int] = field(default_factory=list)
    sources: list[int] = field(default_factory=list)  # other than itself

    @property
    def was_tried(self) -> bool:
        return bool(self.status or self.error)

    @property
    def is_broken(self) -> bool:
        return bool(self.error) or (self.status or 0) >= 400

    @property
    def is_redirect(self) -> bool:
        return self.status in REDIRECTS

    @property
    def outcome(self) -> str:
        said = [f"HTTP {self.status}" if self.status else None, self.error, self.skipped]
        return ", ".join(filter(None, said)) or "not fetched"


def build(pages: Iterable[Mapping[str, Any]], links: Iterable[Mapping[str, Any]]) -> list[Node]:
    """Builds the map from the rows of the tables `pages` and `links`."""
    by_depth = sorted(pages, key=lambda page: page["depth"])
    nodes = [Node(page["url"], **_facts(page)) for page in by_depth]
    starts = [number for number, page in enumerate(by_depth) if page["depth"] == 0]
    numbers = {node.url: number for number, node in enumerate(nodes)}
    for link in links:
        # A crawl that is under way may have stored more since its pages were read.
        if (source := numbers.get(link["source"], len(nodes))) < len(by_depth):
            if (target := numbers.setdefault(link["target"], len(nodes))) == len(nodes):
                nodes.append(Node(link["target"]))
            connect(nodes, source, target)
    led_to = {target for start in starts if nodes[start].is_redirect for target in nodes[start].targets}
    find_ways(nodes, [start for start in starts if start not in led_to], [page["depth"] for page in by_depth])
    crawled_sites = {site_of(node.url) for node in nodes if node.was_tried}
    for node in nodes:
        node.kind = _kind(node, crawled_sites)
    return nodes


def _facts(page: Mapping[str, Any]) -> dict[str, Any]:
    return {name: page.get(name) for name in _PAGE_FIELDS}


def connect(nodes: list[Node], source: int, target: int) -> None:
    nodes[source].targets.append(target)
    if source != target:
        nodes[target].sources.append(source)


def find_ways(nodes: list[Node], starts: list[int], known_depths: Sequence[int] = ()) -> None:
    """Sets depths and parents. What no start leads to has no parent, and keeps its known depth."""
    _search(nodes, starts, 0)
    for number, node in enumerate(nodes):
        if node.depth < 0:
            _search(nodes, [number], known_depths[number] if known_depths else 0)


def page_ranks(nodes: list[Node]) -> list[float]:
    """Each node's PageRank. They add up to 1, and a page's link to itself does not count."""
    fan_outs = [len(node.targets) - (number in node.targets) for number, node in enumerate(nodes)]
    ranks = [1 / len(nodes)] * len(nodes)
    while True:
        shares = [_DAMPING * rank / (fan_out or 1) for rank, fan_out in zip(ranks, fan_outs, strict=True)]
        passed_on = [sum(map(shares.__getitem__, node.sources)) for node in nodes]
        rest = (1 - sum(passed_on)) / len(nodes)
        before, ranks = ranks, [rank + rest for rank in passed_on]
        if sum(abs(new - old) for new, old in zip(ranks, before, strict=True)) < _SETTLED:
            return ranks


def _search(nodes: list[Node], starts: list[int], first_depth: int) -> None:
    """Breadth first, where a redirect adds no depth. Of equal paths, one through the page's folder wins."""
    queue = deque(starts)
    for start in starts:
        nodes[start].depth = first_depth
    while queue:
        source = nodes[number := queue.popleft()]
        depth = source.depth + (not source.is_redirect)
        for target in source.targets:
            node = nodes[target]
            if node.depth < 0 or depth < node.depth:
                node.depth, node.parent = depth, number
                (queue.appendleft if source.is_redirect else queue.append)(target)
            elif node.depth == depth > source.depth and node.parent is not None:
                rival = nodes[node.parent]
                if _closeness(source, node) > _closeness(rival, node):
                    node.parent = number


def _closeness(source: Node, target: Node) -> int:
    folder = source.url.rpartition("/")[0] + "/"
    return len(folder) if target.url.startswith(folder) else 0


def _kind(node: Node, crawled_sites: set[str]) -> Kind:
    if node.is_broken:
        return "failed"
    if not node.was_tried:
        return "unvisited" if node.skipped or site_of(node.url) in crawled_sites else "external"
    if node.depth == 0:
        return "start"
    if node.is_redirect:
        return "redirect"
    if not node.targets:
        return "dead end"
    return "single parent" if len(node.sources) == 1 else "ordinary"
