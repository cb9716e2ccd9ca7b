"""The reviews on a page, and the ways from it to more."""

from crawler.extract.document import Document
from crawler.extract.page import Route
from crawler.items import Comment


def find_comments(document: Document, product_url: str) -> list[Comment]:
    bodies = document.tree.css("[itemprop=reviewBody]")
    return [Comment(product_url=product_url, body=" ".join(body.text().split())) for body in bodies]


def find_review_routes(document: Document) -> list[Route]:
    links = document.tree.css("a[href*='/reviews']")
    return [Route("html", url) for link in links[:1] if (url := document.absolute(link.attributes["href"]))]
