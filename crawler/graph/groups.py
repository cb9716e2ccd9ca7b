"""Folds pages into groups, which link to each other wherever their pages do."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from crawler.graph.model import Kind, Node, connect, find_ways

_DEEPEST_FOLDER = 3


class Grouping(NamedTuple):
    nodes: list[Node]
    places: list[int | None]  # for each page, its group, unless that was left out


def host(node: Node) -> str:
    return "/".join(node.url.split("/", 3)[:3]) + "/"


def folder(node: Node) -> str:
    """A site that was not crawled is one group."""
    if node.kind == "external":
        return host(node)
    return "/".join(node.url.partition("?")[0].split("/")[:-1][: 3 + _DEEPEST_FOLDER]) + "/"


def host_if_unfetched(node: Node) -> str | None:
    return None if node.was_tried else host(node)


def group(pages: list[Node], name_of: Callable[[Node], str | None], most: int) -> Grouping:
    """Keeps the `most` largest groups. A page for which `name_of` has no name stays itself."""
    names = [name_of(page) or number for number, page in enumerate(pages)]
    kept = {name for name, _ in Counter(names).most_common(most)}
    numbers = {
        name: number for number, name in enumerate(name for name in dict.fromkeys(names) if name in kept)
    }
    places = [numbers.get(name) for name in names]
    members: list[list[Node]] = [[] for _ in numbers]
    for page, place in zip(pages, places, strict=True):
        if place is not None:
            members[place].append(page)
    nodes = [_node(name, members[number]) for name, number in numbers.items()]
    for source, its_pages in enumerate(members):
        for target in dict.fromkeys(places[target] for page in its_pages for target in page.targets):
            if target is not None and (target != source or not nodes[source].members):
                connect(nodes, source, target)
    find_ways(nodes, [number for number, its in enumerate(members) if any(p.parent is None for p in its)])
    return Grouping(nodes, places)


def _node(name: str | int, pages: list[Node]) -> Node:
    if isinstance(name, str):
        return Node(name, members=sum(page.members or 1 for page in pages), kind=_kind(pages))
    (page,) = pages
    facts = (page.status, page.error, page.skipped, page.title, page.content_type, page.seconds)
    return Node(page.url, *facts, kind=page.kind)


def _kind(pages: list[Node]) -> Kind:
    kinds = {page.kind for page in pages}
    if "start" in kinds:
        return "start"
    return kinds.pop() if len(kinds) == 1 else "ordinary"
