"""The map as one HTML file that needs no network."""

import math
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from string import Template
from typing import Any, BinaryIO

import orjson

from crawler.graph import groups
from crawler.graph.broken import broken_pages
from crawler.graph.layout import lay_out
from crawler.graph.model import Node, page_ranks
from crawler.graph.sections import hierarchy
from crawler.graph.sigma import library_script
from crawler.urls import site_of

MOST_NODES = 30_000
MOST_LINKS = 3_000_000
MOST_REFERRERS = 100_000  # in the list of broken links, shared evenly among the broken pages

_SCRIPTS = (
    "modules",
    "words",
    "view",
    "state",
    "scene",
    "labels",
    "drawing",
    "pointer",
    "lists",
    "panel",
    "search",
    "app",
)
_COLUMNS = (
    "url",
    "title",
    "kind",
    "depth",
    "parent",
    "targets",
    "members",
    "outcome",
    "content_type",
    "seconds",
)
_RADIUS_DAMPING = 14  # a page with 500 links in is then about four times as wide as one with none


def write_picture(nodes: list[Node], file: BinaryIO) -> str | None:
    """Writes the page. Returns a notice if the map was too large to show every address."""
    views, notice = _views(nodes)
    data = {
        "site": site_of(nodes[0].url),
        "pages": sum(node.was_tried for node in nodes),
        "unchecked": sum(not node.was_tried for node in nodes),
        "links": sum(len(node.targets) for node in nodes),
        "notice": notice,
        "views": views,
        "broken": _broken(nodes),
    }
    static = files("crawler.graph") / "static"
    script = "\n".join([library_script(), *((static / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)])
    html = Template((static / "map.html").read_text("utf-8")).substitute(
        style=(static / "map.css").read_text("utf-8"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        data=orjson.dumps(data).decode().replace("<", "\\u003c"),  # so that no title can end the element
    )
    file.write(html.encode())
    return notice


def _broken(nodes: list[Node]) -> list[dict[str, Any]]:
    """The broken pages, named by URL since a very large map has nodes only for groups."""
    broken = broken_pages(nodes)
    each = max(1, MOST_REFERRERS // (len(broken) or 1))
    return [
        {
            "url": node.url,
            "outcome": node.outcome,
            "links": len(referrers),
            "referrers": [(page.url, redirect and redirect.url) for page, redirect in referrers[:each]],
        }
        for node, referrers in broken.items()
    ]


def _views(nodes: list[Node]) -> tuple[dict[str, Any], str | None]:
    notice = None
    pages: list[Node] | None = nodes
    if not _fits(nodes):
        too_large = f"More than {MOST_NODES:,} addresses or {MOST_LINKS:,} links"
        pages = groups.group(nodes, groups.host_if_unfetched, len(nodes)).nodes
        notice = f"{too_large}, so those that were not fetched are grouped by host."
        if not _fits(pages):
            pages = None
            notice = f"{too_large}, so pages are drawn in groups: the {MOST_NODES:,} largest at most."
    views = {"page": _view(pages)} if pages else {}
    for name, path_of in (("folder", groups.folder), ("host", groups.host)):
        grouping = groups.group(pages or nodes, path_of, MOST_NODES)
        views[name] = _view(grouping.nodes) | {"places": grouping.places if pages else []}
    return views, notice


def _fits(nodes: list[Node]) -> bool:
    return len(nodes) <= MOST_NODES and sum(len(node.targets) for node in nodes) <= MOST_LINKS


def _view(nodes: list[Node]) -> dict[str, Any]:
    """One view's data, as a list for each column, which is quick to parse; see static/view.js."""
    ranks = page_ranks(nodes)
    link_count = sum(len(node.sources) for node in nodes)
    by_links = [_radius(len(node.sources) + sum((node.members or {}).values())) for node in nodes]
    by_rank = [_radius(rank * link_count) for rank in ranks]
    uppers = hierarchy(nodes)
    outside = {number for number, node in enumerate(nodes) if node.kind == "external"}
    places = lay_out(uppers, list(map(max, by_links, by_rank)), outside)
    return {
        **{name: [getattr(node, name) for node in nodes] for name in _COLUMNS},
        "upper": uppers,
        "x": [round(place.real, 2) for place in places],
        "y": [round(place.imag, 2) for place in places],
        "radius": {"links": by_links, "rank": by_rank},
        "rank": [round(rank * len(nodes), 2) for rank in ranks],
    }


def _radius(weight: float) -> float:
    return round(1 + math.log1p(weight) ** 2 / _RADIUS_DAMPING, 2)
