"""Automatic extraction, with a user's rules in place of the guesses that they name."""

from dataclasses import dataclass

from crawler.extract import read, sources
from crawler.extract.context import Facts
from crawler.extract.document import Document
from crawler.extract.page import Kind, Page, Route
from crawler.extract.product import ProductReader
from crawler.extract.reviews import find_comments
from crawler.extract.rules.reviews import overrides_reviews, ruled_comments
from crawler.extract.rules.selectors import CONSTANT, Rule, Scope
from crawler.extract.rules.values import PRODUCT_FIELDS, REVIEW_FIELDS, Found, currency_of_price, line, links
from crawler.extract.sources import ReviewPage, UnexpectedAnswer
from crawler.extract.sources.html import following


@dataclass(frozen=True)
class Rules:
    """A rule that matches nothing gives nothing: the guess that it replaces was wrong."""

    product: dict[str, Rule]
    listing: dict[str, Rule]
    reviews: dict[str, Rule]
    extra: dict[str, Rule]  # a product's fields that the user has named
    # The table and key of each rule under `on_miss = "guess"`. It is left out where it matches nothing.
    optional: frozenset[tuple[str, str]] = frozenset()

    def read(self, document: Document, expected: Kind | None = None) -> Page:
        """As `crawler.extract.read`. `expected` settles the kind of a page that fits rules of both kinds."""
        if self.optional:
            return self._matching(document).read(document, expected)
        scope = Scope(document)
        found = {field: rule.select(scope) for field, rule in self.product.items()}
        document.ruled = _values(found, document)
        page = read(document)
        if page.obstacle:
            return page
        listed = _links(self.listing, "products", scope, document)
        on_the_page = {field: found[field] for field in found if self.product[field].language != CONSTANT}
        if _is_product(document, page, on_the_page, listed, expected):
            if page.product is None:
                page.product = document.shared(ProductReader).product()
                page.comments = find_comments(document, page.product.url)
                page.review_routes = sources.review_routes(document)
            page.product.extra |= {
                name: line(rule.select(scope), document) for name, rule in self.extra.items()
            }
            page.kind, page.product_urls = "product", []
            page.needs_rendering = page.needs_rendering and not page.product.price
        elif listed:
            page = Page(
                kind="listing",
                product_urls=listed,
                next_url=page.next_url,
                needs_rendering=page.needs_rendering and bool(page.product_urls),
            )
        elif listed is not None:
            page.product_urls = []
        if page.kind != "listing":
            self._read_reviews(page, scope, document)
        rules = self.reviews if page.kind == "comments" else self.listing
        if (urls := _links(rules, "next", scope, document)) is not None:
            page.next_url = next(iter(urls), None)
            page.needs_rendering = page.needs_rendering and not urls
        return page

    def read_route(
        self, route: Route, text: str, product_url: str, *, facts: Facts | None = None
    ) -> ReviewPage:
        """As `crawler.extract.sources.read_route`. Rules apply to ordinary pages, not to platforms' APIs."""
        if self.optional:
            return self._matching(Document(text, route.url)).read_route(route, text, product_url, facts=facts)
        is_ruled = overrides_reviews(self.reviews)
        if route.source.partition(":")[0] != "html" or not (is_ruled or "next" in self.reviews):
            return sources.read_route(route, text, product_url, facts=facts)
        try:
            answer = sources.read_route(route, text, product_url, facts=facts)
        except UnexpectedAnswer:
            if "block" not in self.reviews:
                raise
            answer = ReviewPage()
        document = Document(text, route.url, facts=facts)
        scope = Scope(document)
        if is_ruled:
            comments = ruled_comments(self.reviews, scope, document, product_url, expected=True)
            if comments and not answer.comments:
                answer = ReviewPage(routes=following(document, route))
            answer.comments = comments if "block" in self.reviews else comments or answer.comments
        if (urls := _links(self.reviews, "next", scope, document)) is not None:
            answer.routes = [Route(route.source, url) for url in urls[:1]]
        return answer

    def _matching(self, document: Document) -> "Rules":
        scope, block = Scope(document), self.reviews.get("block")
        tables = {name: dict(getattr(self, name)) for name in ("product", "listing", "reviews", "extra")}
        for name, key in self.optional:
            # A review's fields are looked for within its block, so they stand or fall with that.
            is_in_block = name == "reviews" and key in REVIEW_FIELDS
            if not (block if block and is_in_block else tables[name][key]).select(scope):
                del tables[name][key]
        return Rules(**tables, optional=frozenset())

    def _read_reviews(self, page: Page, scope: Scope, document: Document) -> None:
        if overrides_reviews(self.reviews):
            url = page.product.url if page.product else document.url
            page.comments = ruled_comments(self.reviews, scope, document, url, expected=False)
            if page.comments and page.kind == "other":
                page.kind = "comments"
        link, pager = (_links(self.reviews, key, scope, document) for key in ("link", "next"))
        ruled = [Route("html", urls[0]) for urls in (link, pager) if urls]
        page.review_routes = list(dict.fromkeys(ruled + (page.review_routes if link is None else [])))


def _links(rules: dict[str, Rule], key: str, scope: Scope, document: Document) -> list[str] | None:
    """None when there is no such rule."""
    if key not in rules:
        return None
    return [url for url in links(rules[key].select(scope), document) if url != document.url]


def _is_product(
    document: Document, page: Page, found: dict[str, Found], listed: list[str] | None, expected: Kind | None
) -> bool:
    """A product page has cards of related products, and a listing's cards have names and prices."""
    identifying = [found[field] for field in ("name", "price", "sku") if field in found]
    if page.product is None:
        if expected == "product":
            return any(identifying)
        is_listing = page.product_urls if listed is None else listed
        has_one_each = len(identifying) > 1 and all(len(matches) == 1 for matches in identifying)
        return has_one_each or (page.kind == "other" and not is_listing and all(identifying or [[]]))
    if not listed or expected == "product":
        return True
    if identifying:
        return all(identifying)
    return expected is None or bool(document.shared(ProductReader).nodes)


def _values(found: dict[str, Found], document: Document) -> dict[str, object]:
    """Each rule's value, and under `sign` the currency that the price's rule found beside its amount."""
    values = {
        field: PRODUCT_FIELDS[field](matches, document) if matches else None
        for field, matches in found.items()
    }
    return values | {"sign": currency_of_price(found.get("price", []), document)}
