"""Folds pages into groups, which link to each other wherever their pages do."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from crawler.graph.model import Kind, Node, connect, find_ways
from crawler.urls import origin_of, site_of

_DEEPEST_FOLDER = 3


class Grouping(NamedTuple):
    nodes: list[Node]
    places: list[int | None]  # for each page, its group, unless that was left out


def host(node: Node) -> str:
    return "/"


def folder(node: Node) -> str:
    """The page's folder, down to three levels. All of a site that was not crawled is one folder."""
    if node.kind == "external":
        return "/"
    return "/".join(["", *node.url.partition("?")[0].split("/")[3:-1][:_DEEPEST_FOLDER], ""])


def host_if_unfetched(node: Node) -> str | None:
    return None if node.was_tried else "/"


def group(pages: list[Node], path_of: Callable[[Node], str | None], most: int) -> Grouping:
    """Pages of one site with the same `path_of` are a group, and a page that has none stays itself.

    Only the `most` largest groups are kept.
    """
    keys = [
        (site_of(page.url), path) if (path := path_of(page)) else number for number, page in enumerate(pages)
    ]
    kept = {key for key, _ in Counter(keys).most_common(most)}
    numbers = {key: number for number, key in enumerate(key for key in dict.fromkeys(keys) if key in kept)}
    places = [numbers.get(key) for key in keys]
    members: list[list[Node]] = [[] for _ in numbers]
    for page, place in zip(pages, places, strict=True):
        if place is not None:
            members[place].append(page)
    nodes = [
        _copy(pages[key]) if isinstance(key, int) else _group(key[1], members[numbers[key]])
        for key in numbers
    ]
    for source, its_pages in enumerate(members):
        for target in dict.fromkeys(places[target] for page in its_pages for target in page.targets):
            if target is not None and (target != source or not nodes[source].members):
                connect(nodes, source, target)
    find_ways(nodes, [number for number, its in enumerate(members) if any(p.parent is None for p in its)])
    return Grouping(nodes, places)


def _group(path: str, pages: list[Node]) -> Node:
    members: Counter[Kind] = Counter()
    for page in pages:
        members.update(page.members or [page.kind])
    origin = origin_of(pages[0].url)
    return Node(origin + path, members=members, kind=_kind(set(members)))


def _copy(page: Node) -> Node:
    facts = (page.status, page.error, page.skipped, page.title, page.content_type, page.seconds)
    return Node(page.url, *facts, kind=page.kind)


def _kind(kinds: set[Kind]) -> Kind:
    if "start" in kinds:
        return "start"
    return kinds.pop() if len(kinds) == 1 else "ordinary"
