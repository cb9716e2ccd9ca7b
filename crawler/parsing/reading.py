"""What a worker asks the pool to read, and what comes back."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from crawler.extract.addresses.paths import is_home
from crawler.extract.context import Card
from crawler.extract.kinds.gist import Gist
from crawler.extract.page import CategoryLink, Page, Search
from crawler.items import Comment, Product
from crawler.platforms.catalogue import Catalogue, CataloguePage


class Body(NamedTuple):
    url: str
    content_type: str
    data: bytes
    headers: Mapping[str, str] = {}  # of a platform's list only, with names in lower case


class Purpose(NamedTuple):
    """Why a page was fetched."""

    # A listing is a page of results; a category is a link that may lead to one; a route leads to reviews.
    kind: Literal["start", "listing", "category", "catalogue", "product", "route"]
    site: str | None = None  # the text of a rules file
    query: str | None = None  # of a start page: it is wanted only for its search form
    must_type: bool = False  # that query, since its form does nothing without its script
    source: str = "html"  # of a route
    product_url: str = ""  # of a route
    card: Card | None = None  # that led to a product
    is_promised: bool = False  # the card surely stands for a product
    wants_breadcrumb: bool = False  # of a product
    words: str | None = None  # that we search the catalogue for ourselves
    facts: Mapping[str, str] | None = None  # what the fleet knows of the shop
    fetched_at: str | None = None
    ignored: Collection[str] = ()  # parameters that the shop's canonical links drop
    layout: bytes | None = None
    catalogue: Catalogue | None = None  # that the page is of
    listed: Product | None = None  # the product, as its platform's list gives it
    reviews_left: int | None = None  # to be read, by the count of that list or of the product's page
    wants_reviews: bool = True
    wants_quotes: bool = False  # of a listing's cards
    wants_catalogues: bool = False  # the lists that a page's platform has
    prefers_list: bool = False  # of a start page: if such a list stands for it, it needs no browser
    wants_observation: bool = False  # for the layout


class Quote(NamedTuple):
    """A product's terms, from somewhere cheaper than its page. See survey/trust.py."""

    product: Product
    kind: str  # those of one kind are trusted together, or not at all
    review_count: int | None = None
    is_rounded: bool = False  # as in Row

    @property
    def is_card(self) -> bool:
        return self.product.only == "card"


class Entry(NamedTuple):
    """A product as a listing or a catalogue shows it."""

    url: str  # less what the link says of the listing
    key: str = ""  # the same if the listing shows it again, whatever the link then carries
    card: Card = Card()
    state: str | None = None  # changes whenever the card does; None if it shows no price
    is_promised: bool = False
    is_match: bool = True  # of the words that we search for
    quote: Quote | None = None


@dataclass(slots=True, kw_only=True)
class ListingDetails:
    """What a listing holds besides its `Page`."""

    entries: dict[str, Entry] = field(default_factory=dict)  # by the link as it is written
    beside: list[Entry] = field(default_factory=list)  # products in boxes, which are not its results
    categories: list[CategoryLink] = field(default_factory=list)
    breadcrumb: Collection[str] = ()
    language: str | None = None  # the folder, such as `de`, that its links stay in
    is_home: bool = False
    is_search: bool = False
    is_in_a_side_bar: bool = False  # its only products are, as a theme's are on every page
    found_nothing: bool = False
    has_next_button: bool = False  # that no address is known for
    says_error: bool = False  # as an error page with recommendations does, or a category called Maintenance
    signature: int = 0  # the same on every page of one listing
    other_order: str | None = None  # the first page of the same listing, sorted in another way
    last_page: int = 0  # the highest number in its pager
    catalogue: Catalogue | None = None  # the platform's list of the whole shop
    category_catalogue: Catalogue | None = None  # and of the category that this page shows

    def own_catalogue(self, url: str) -> Catalogue | None:
        """The list that has all that the start page at this address leads to."""
        return self.catalogue if self.is_home or is_home(url) else self.category_catalogue


@dataclass(slots=True)
class Reading:
    """All that a spider needs of one response."""

    page: Page  # of a route, `review_routes` is what to fetch next
    declared: int | None = None  # the number of reviews that a route states
    others: int = 0  # as in ReviewPage
    limit: str | None = None  # as in ReviewPage
    results: ListingDetails = field(default_factory=ListingDetails)
    gist: Gist = field(default_factory=Gist)  # of a page with no product, unless it is a listing's later one
    search: Search | None = None
    has_canonical: bool = False  # the product's address is the one that its page declares
    settled: Mapping[str, str] = field(default_factory=dict)  # facts about the shop that the page proves
    assumed: Mapping[str, str] = field(default_factory=dict)  # facts that it needed, with its guesses
    catalogue_page: CataloguePage | None = None
    observation: bytes | None = None
    may_hide_more: bool = False  # reviews or results that only its scripts would load
    # The worker adds these, once it has decided about a browser.
    shortfall: str | None = None  # why the page holds more than was read
    was_rendered: bool = False
    drawn: str = ""  # the HTML that the browser drew

    @property
    def is_empty(self) -> bool:
        page = self.page
        return not (page.product or page.product_urls or page.comments or self.search or self.catalogue_page)

    @property
    def found(self) -> frozenset[Hashable]:
        """Stands for everything of value, so that two readings of one page can be compared."""
        page, product = self.page, self.page.product
        parts = {
            "product": product,
            "price": product and product.price is not None,
            "next": page.next_url and page.product_urls,
            "routes": page.review_routes,
            "search": self.search,
        }
        reviews = (key for key, _ in keyed(page.comments))
        return frozenset([*(name for name, part in parts.items() if part), *page.product_urls, *reviews])

    def take_in(self, later: "Reading") -> None:
        """Adds a later state of the same page."""
        page = self.page
        page.product = page.product or later.page.product
        page.product_urls = list(dict.fromkeys(page.product_urls + later.page.product_urls))
        page.comments = list((dict(keyed(page.comments)) | dict(keyed(later.page.comments))).values())
        self.results.entries |= later.results.entries
        if total := later.page.total:  # the range that a later state shows begins after this one's
            page.total = (
                replace(total, before=page.total.before) if page.total else replace(total, before=None)
            )
        page.next_url, page.review_routes = later.page.next_url, later.page.review_routes
        if page.product:  # a scripted pager may change the page's address
            for comment in page.comments:
                comment.product_url = page.product.url


def keyed(comments: list[Comment]) -> Iterator[tuple[Hashable, Comment]]:
    """A review keeps its key when its text is unfolded, and look-alikes have one each."""
    seen: Counter[Hashable] = Counter()
    for comment in comments:
        key = (comment.author, comment.published, comment.rating, comment.title, (comment.body or "")[:40])
        seen[key] += 1
        yield (*key, seen[key]), comment
