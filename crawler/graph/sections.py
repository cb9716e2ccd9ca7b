"""The site's own hierarchy, which decides where the picture draws each page."""

import re
from collections.abc import Iterator

from crawler.graph.model import Node

_INDEX_FILE = re.compile(r"/(index|default)\.\w+$", re.IGNORECASE)


def hierarchy(nodes: list[Node]) -> list[int | None]:
    """For each node, the one that it is drawn under, which always links to it.

    A page hangs from the index page of the nearest folder around it, by the shortest path within that folder.
    Otherwise it hangs from the page before it on a shortest path from the start. Those paths alone would put
    much of a site under its sitemap, or its list of latest posts.
    """
    places = [_place(node) for node in nodes]
    uppers = [node.parent for node in nodes]
    settled = {number for number, node in enumerate(nodes) if node.parent is None}
    indexes = (number for number, place in enumerate(places) if "/" in place)
    for index in sorted(indexes, key=lambda number: -len(places[number])):
        inside = (places[index] + "/", places[index] + "?")
        level = [index]
        while level:
            links = [
                (source, target)
                for source in level
                for target in nodes[source].targets
                if target not in settled and places[target].startswith(inside)
            ]
            level = []
            for source, target in sorted(links, key=lambda link: _remoteness(nodes, *link)):
                if target not in settled and (
                    uppers[target] == source or target not in _lineage(uppers, source)
                ):
                    uppers[target] = source
                    settled.add(target)
                    level.append(target)
    return uppers


def _remoteness(nodes: list[Node], source: int, target: int) -> tuple[bool, int]:
    """Ranks a link as a parent. A chapter is linked back to, and has fewer links than a sitemap."""
    return source not in nodes[target].targets, len(nodes[source].targets)


def _place(node: Node) -> str:
    """`/docs`, `/docs/` and `/docs/index.html` are one place."""
    return _INDEX_FILE.sub("", node.url.partition("://")[2]).rstrip("/")


def _lineage(uppers: list[int | None], number: int | None) -> Iterator[int]:
    while number is not None:
        yield number
        number = uppers[number]
