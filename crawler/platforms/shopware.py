"""Shopware 6: its list of reviews, whose pager is a form."""

from crawler.extract.document import Document
from crawler.extract.page import ReviewPage, Route, UnexpectedAnswer
from crawler.extract.sources.answer import Fetched, count, with_query
from crawler.extract.sources.clues import attribute, in_language
from crawler.extract.sources.html import comments_in
from crawler.platforms.base import Platform

_MARKER = "form.product-detail-review-pagination-form"


class Shopware(Platform):
    name, title = "shopware", "Shopware"
    review_marker = _MARKER

    def review_routes(self, document: Document) -> list[Route]:
        url = document.absolute(attribute(document, _MARKER, "action"))
        if not url:
            return []
        parent = attribute(document, f"{_MARKER} [name=parentId]", "value")
        query: dict[str, object] = {"parentId": parent} if parent else {}
        return [Route(in_language(self.name, document), with_query(url, {**query, "p": 1}))]

    def read_reviews(self, fetched: Fetched) -> ReviewPage:
        document = fetched.document()
        if not document.tree.css_first('[class*="product-detail-review"]'):
            raise UnexpectedAnswer("it is not a list of reviews")
        comments = comments_in(document, fetched)
        page = fetched.number("p", 1)
        controls = [
            control.attributes for control in document.tree.css(f"{_MARKER} :is([name=p], [data-page])")
        ]
        has_next = any((count(each.get("value") or each.get("data-page")) or 0) > page for each in controls)
        return ReviewPage(
            comments=comments, routes=fetched.then({"p": page + 1}) if comments and has_next else []
        )
