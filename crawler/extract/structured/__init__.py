"""A page's schema.org data, in one shape whatever its syntax.

A node is a dict as in JSON-LD. `@type` is a list of short names and `@syntax` is `json-ld`, `microdata`
or `rdfa`; the last two also carry their `@element`. A reference by `@id` is replaced with the node that
it names, so nodes can form cycles: go through them with `walk` or `of_type`.
"""

from selectolax.lexbor import LexborHTMLParser

from crawler.extract.structured.attributes import MICRODATA, RDFA, read_attributes
from crawler.extract.structured.jsonld import read_jsonld
from crawler.extract.structured.nodes import (
    Node,
    children,
    is_a,
    markup,
    number,
    of_type,
    rating,
    text,
    values,
    walk,
)

__all__ = [
    "Node",
    "children",
    "is_a",
    "markup",
    "number",
    "of_type",
    "rating",
    "read_jsonld",
    "read_marked_up",
    "text",
    "values",
    "walk",
]


def read_marked_up(tree: LexborHTMLParser) -> list[Node]:
    """The outermost nodes of microdata, and then of RDFa."""
    return [*read_attributes(tree, MICRODATA), *read_attributes(tree, RDFA)]
