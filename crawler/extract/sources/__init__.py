"""Every way of getting more reviews or products, behind one interface."""

from crawler.extract.document import Document
from crawler.extract.page import Route
from crawler.extract.reviews import find_comments
from crawler.extract.sources.answer import Answer, UnexpectedAnswer

__all__ = ["Answer", "UnexpectedAnswer", "read_route"]


def read_route(route: Route, text: str, product_url: str) -> Answer:
    """What the text that was fetched from the route holds, and where to go next."""
    document = Document(text, route.url)
    link = document.tree.css_first("[rel=next][href]")
    url = link and document.absolute(link.attributes["href"])
    return Answer(comments=find_comments(document, product_url), routes=[Route("html", url)] if url else [])
