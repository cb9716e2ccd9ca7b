"""PrestaShop: its search, and its productcomments module, whose page size the shop fixes."""

from crawler.extract.context import DATE_ORDER
from crawler.extract.document import Document
from crawler.extract.page import ReviewPage, Route
from crawler.extract.reviews.date_order import settle_date_order
from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.records import long_text, short_text
from crawler.extract.reviews.stars import out_of_five
from crawler.extract.sources.answer import Fetched, count, rows_at, with_query
from crawler.extract.sources.clues import attribute, in_language, url_in_script
from crawler.items import Comment
from crawler.platforms.base import Platform

_MARKER = "[data-list-comments-url]"


class PrestaShop(Platform):
    name, title = "prestashop", "PrestaShop"
    review_marker = _MARKER

    def search_url(self, document: Document, query: str) -> str | None:
        url = "var prestashop" in document.html and url_in_script(document, r'"search":"(?=http)')
        return with_query(url, {"s": query}) if url else None

    def review_routes(self, document: Document) -> list[Route]:
        url = document.absolute(attribute(document, _MARKER, "data-list-comments-url"))
        return [Route(in_language(self.name, document), with_query(url, {"page": 1}))] if url else []

    def read_reviews(self, fetched: Fetched) -> ReviewPage:
        data = fetched.json()
        rows = rows_at(data, "comments", "id_product_comment", "content")
        comments = [
            Comment(
                product_url=fetched.product_url,
                # Rows also hold the full name, even where the shop has chosen to hide it.
                author=short_text(row.get("customer_name")),
                rating=out_of_five(row.get("grade")),
                title=short_text(row.get("title")),
                body=long_text(row["content"]),
                published=read_date(row.get("date_add"), fetched.language),
                review_id=short_text(row["id_product_comment"]),
            )
            for row in rows
        ]
        settle_date_order(comments, fetched.facts, fetched.product_url, f"{DATE_ORDER} prestashop")
        page, total = fetched.number("page", 1), count(data.get("comments_nb"))
        size = count(data.get("comments_per_page")) or len(rows)
        has_next = rows and (total is None or page * size < total)
        return ReviewPage(
            comments=comments,
            routes=fetched.then({"page": page + 1}, is_guess=total is None) if has_next else [],
            declared=total,
        )
