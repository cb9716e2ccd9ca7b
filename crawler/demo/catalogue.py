"""What the shop holds now, and the records that a faultless crawl of it would store."""

from collections.abc import Iterator
from datetime import timedelta
from decimal import Decimal

from crawler.demo import generate
from crawler.demo.generate import CURRENCY, Article, Review
from crawler.demo.language import ENGLISH
from crawler.demo.options import Options
from crawler.items import Comment, Product

SEARCH_PATH = "/search?q=phone"

_RELATED = 4
_FEATURED_REVIEWS = 5


class Catalogue:
    """The generated contents plus any live changes. Only the changes take memory."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.numbers = range(1, options.products + 1)
        self._changed: dict[int, Article] = {}
        self._added: dict[int, list[Review]] = {}

    # What the pages show

    def article(self, number: int) -> Article:
        if number not in self.numbers:
            raise LookupError(f"no product {number}: the shop has 1 to {len(self.numbers)}")
        return self._changed.get(number) or generate.article(self.options, number)

    def search(self, query: str) -> range:
        """Every product is a phone, so a query finds all of them or none."""
        return self.numbers if "phone" in query.lower() or not query.strip() else range(0)

    def related(self, number: int) -> list[Article]:
        total = len(self.numbers)
        return [self.article((number + step) % total + 1) for step in range(min(_RELATED, total - 1))]

    def review_places(self, article: Article) -> range:
        """The places of the reviews that a visitor can reach, where 0 is the newest."""
        return range(article.review_count)[: self.options.review_cap]

    def reviews(self, article: Article, places: range) -> Iterator[Review]:
        added = self._added.get(article.number, [])
        generated = generate.review_count(self.options, article.number)
        for place in places:
            index = article.review_count - 1 - place
            if index < generated:
                yield generate.review(self.options.seed, article.number, index, generated)
            else:
                yield added[index - generated]

    def featured_reviews(self, article: Article) -> list[Review]:
        return list(self.reviews(article, self.review_places(article)[:_FEATURED_REVIEWS]))

    # What a crawl should store

    def product(self, base_url: str, number: int) -> Product:
        article = self.article(number)
        return Product(
            url=base_url + article.path,
            name=article.name,
            sku=article.sku,
            price=article.price,
            currency=CURRENCY,
            availability=article.availability,
            description=article.description,
            seller=article.seller,
            brand=article.brand,
            images=[base_url + image for image in article.images],
            rating=article.rating,
            review_count=article.review_count,
            offers=generate.offers(self.options, article),
            search_url=base_url + SEARCH_PATH,
            search_page=(number - 1) // self.options.page_size + 1,
            search_rank=number,
        )

    def products(self, base_url: str) -> Iterator[Product]:
        return (self.product(base_url, number) for number in self.numbers)

    def comments(self, base_url: str, number: int | None = None) -> Iterator[Comment]:
        """The reachable reviews of one product or of all, newest first within a product."""
        for article in map(self.article, self.numbers if number is None else [number]):
            for review in self.reviews(article, self.review_places(article)):
                yield Comment(
                    product_url=base_url + article.path,
                    author=review.author,
                    rating=float(review.rating),
                    title=review.title,
                    body=review.body,
                    published=review.published.isoformat(),
                    verified=review.verified or None,  # without the badge, the page does not say
                    reply=review.reply,
                )

    @property
    def product_count(self) -> int:
        return len(self.numbers)

    @property
    def comment_count(self) -> int:
        """The reviews that a visitor can reach."""
        cap = self.options.review_cap
        return sum(count if cap is None else min(count, cap) for count in self._declared_counts())

    @property
    def declared_count(self) -> int:
        """The reviews that the product pages claim."""
        return sum(self._declared_counts())

    def _declared_counts(self) -> Iterator[int]:
        for number in self.numbers:
            yield generate.review_count(self.options, number) + len(self._added.get(number, ()))

    # Live changes. Each swaps in a whole Article, so the serving thread never sees half of one.

    def set_price(self, number: int, price: Decimal | str) -> None:
        self._changed[number] = self.article(number)._replace(price=Decimal(price), old_price=None)

    def set_availability(self, number: int, availability: str) -> None:
        if availability not in ENGLISH.availability:
            raise ValueError(f"{availability!r} is not one of {', '.join(ENGLISH.availability)}")
        self._changed[number] = self.article(number)._replace(availability=availability)

    def add_review(self, number: int, author: str, rating: int, title: str | None, body: str) -> None:
        article = self.article(number)
        added = self._added.setdefault(number, [])
        published = generate.LAST_REVIEW_DAY + timedelta(days=len(added) + 1)
        added.append(Review(author, rating, title, body, published, verified=False, reply=None))
        self._changed[number] = article._replace(
            review_count=article.review_count + 1, star_total=article.star_total + rating
        )
