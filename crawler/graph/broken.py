"""Broken links, and the pages on which to mend them."""

from collections.abc import Iterator
from typing import NamedTuple

from crawler.graph.model import Node


class Referrer(NamedTuple):
    page: Node
    redirect: Node | None  # what the page links to, if that only leads on to the broken page


def broken_pages(nodes: list[Node]) -> dict[Node, list[Referrer]]:
    """Each broken page with the pages that link to it. Those with the most links come first."""
    found = [(node, list(_referrers(nodes, node))) for node in nodes if node.is_broken]
    return dict(sorted(found, key=lambda pair: -len(pair[1])))


def _referrers(nodes: list[Node], broken: Node) -> Iterator[Referrer]:
    ways = [broken]
    for way in ways:
        for source in map(nodes.__getitem__, way.sources):
            if not source.is_redirect:
                yield Referrer(source, None if way is broken else way)
            elif source not in ways:
                ways.append(source)
