"""What a platform can offer. Every part is optional."""

from collections.abc import Mapping
from typing import ClassVar

from crawler.extract.document import Document
from crawler.extract.page import ReviewPage, Route
from crawler.extract.sources.answer import Fetched
from crawler.items import Offer
from crawler.platforms.catalogue import Catalogue, CataloguePage


class Platform:
    name: ClassVar[str]  # in queued requests, so never change one
    title: ClassVar[str]  # for users
    review_marker: ClassVar[str | None] = None  # selects the pages that `review_routes` is worth asking about

    def search_url(self, document: Document, query: str) -> str | None:
        """The platform's own search for products, if the page is of this platform."""
        return None

    def catalogue(self, document: Document) -> Catalogue | None:
        """The list of all the shop's products, if the page is of this platform."""
        return None

    def category_catalogue(self, document: Document) -> Catalogue | None:
        """The list of the products in the category that this page shows."""
        return None

    def read_catalogue(
        self, catalogue: Catalogue, fetched: Fetched, headers: Mapping[str, str]
    ) -> CataloguePage:
        """The names of `headers` are in lower case. Raises UnexpectedAnswer."""
        raise NotImplementedError

    def variants(self, document: Document) -> list[Offer]:
        """Those that a product's page holds for the platform's own scripts."""
        return []

    def details(self, document: Document) -> dict[str, object]:
        """The description and the images, where the platform's markup for machines has only part of them."""
        return {}

    def review_routes(self, document: Document) -> list[Route]:
        """The first page of each way to more of this product's reviews, the best first."""
        return []

    def read_reviews(self, fetched: Fetched) -> ReviewPage:
        """Raises UnexpectedAnswer."""
        raise NotImplementedError
