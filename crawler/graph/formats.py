"""The map for other tools. Links are streamed, since there may be millions."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from io import TextIOWrapper
from typing import Any, BinaryIO

from lxml import etree

from crawler.graph.model import Node, page_ranks
from crawler.store.export import NOT_IN_XML
from crawler.store.export.csv import cell

Links = Iterable[Mapping[str, Any]]

_NODE_TYPES = {
    **dict.fromkeys(("url", "title", "kind", "error", "content_type"), "string"),
    **dict.fromkeys(("status", "depth"), "long"),
    "pagerank": "double",
}
_EDGE_TYPES = {"text": "string", "nofollow": "boolean"}


def write_csv(nodes: list[Node], links: Links, file: BinaryIO) -> None:
    statuses = {node.url: node.status for node in nodes}
    text_file = TextIOWrapper(file, "utf-8", newline="")
    rows = csv.writer(text_file)
    rows.writerow(("source", "target", "text", "nofollow", "target_status"))
    for link in links:
        source, target = link["source"], link["target"]
        rows.writerow((source, target, cell(link["text"]), int(link["nofollow"]), statuses.get(target)))
    text_file.detach()


def write_graphml(nodes: list[Node], links: Links, file: BinaryIO) -> None:
    with etree.xmlfile(file, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns"):
            for owner, types in (("node", _NODE_TYPES), ("edge", _EDGE_TYPES)):
                for name, kind in types.items():
                    xml.write(
                        etree.Element("key", {"id": name, "for": owner, "attr.name": name, "attr.type": kind})
                    )
            with xml.element("graph", edgedefault="directed"):
                for elements in (_nodes(nodes), _edges(nodes, links)):
                    for element, values in elements:
                        for name, value in values.items():
                            etree.SubElement(element, "data", key=name).text = value
                        xml.write(element, "\n")


def write_gexf(nodes: list[Node], links: Links, file: BinaryIO) -> None:
    with etree.xmlfile(file, encoding="utf-8") as xml:
        xml.write_declaration()
        with (
            xml.element("gexf", xmlns="http://www.gexf.net/1.2draft", version="1.2"),
            xml.element("graph", defaultedgetype="directed"),
        ):
            for owner, types in (("node", _NODE_TYPES), ("edge", _EDGE_TYPES)):
                with xml.element("attributes", {"class": owner}):
                    for name, kind in types.items():
                        xml.write(etree.Element("attribute", id=name, title=name, type=kind))
            for tag, elements in (("nodes", _nodes(nodes)), ("edges", _edges(nodes, links))):
                with xml.element(tag):
                    for element, values in elements:
                        xml.write(_in_gexf(element, values), "\n")


def _in_gexf(element: Any, values: dict[str, str]) -> Any:
    if "url" in values:
        element.set("label", values.get("title", values["url"]))
    holder = etree.SubElement(element, "attvalues")
    for name, value in values.items():
        etree.SubElement(holder, "attvalue", {"for": name, "value": value})
    return element


def _nodes(nodes: list[Node]) -> Iterator[tuple[Any, dict[str, str]]]:
    for number, (node, rank) in enumerate(zip(nodes, page_ranks(nodes), strict=True)):
        values = {name: rank if name == "pagerank" else getattr(node, name) for name in _NODE_TYPES}
        yield etree.Element("node", id=f"n{number}"), _texts(values)


def _edges(nodes: list[Node], links: Links) -> Iterator[tuple[Any, dict[str, str]]]:
    ids = {node.url: f"n{number}" for number, node in enumerate(nodes)}
    for number, link in enumerate(links):
        if link["source"] in ids and link["target"] in ids:
            edge = etree.Element(
                "edge", id=f"e{number}", source=ids[link["source"]], target=ids[link["target"]]
            )
            yield edge, _texts({"text": link["text"], "nofollow": str(link["nofollow"]).lower()})


def _texts(values: Mapping[str, object]) -> dict[str, str]:
    return {name: NOT_IN_XML.sub("\ufffd", str(value)) for name, value in values.items() if value is not None}
