"""What the shop holds now, and the records that a faultless crawl of it would store."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from datetime import timedelta
from decimal import Decimal
from typing import Any, Self

from crawler.demo import generate, words
from crawler.demo.generate import Article, Review
from crawler.demo.language import ENGLISH
from crawler.demo.options import CURRENCIES, Options
from crawler.items import Comment, Offer, Product, shop_of

SEARCH_PATH = "/search?q=phone"

_RELATED = 4
_FEATURED_REVIEWS = 5


class Catalogue:
    """The generated contents plus any live changes. Only the changes take memory."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.numbers = range(1, options.products + 1)
        self.currency = options.currency
        self.removed: dict[int, int] = {}  # by number, the status that its pages answer with
        self._changed: dict[int, Article] = {}
        self._added: dict[int, list[Review]] = {}

    def in_currency(self, currency: str) -> Self:
        """The same contents, live changes included, as a visitor sees them who chose this currency."""
        view = copy(self)
        view.currency = currency
        return view

    # What the pages show

    @property
    def listed(self) -> Sequence[int]:
        """The numbers of the products that have not been removed."""
        return self._left_of(self.numbers)

    def article(self, number: int) -> Article:
        article = self._held(number)
        if self.currency == self.options.currency:
            return article
        rate = CURRENCIES[self.currency][1] / CURRENCIES[self.options.currency][1]
        return article._replace(
            price=round(article.price * rate, 2),
            old_price=article.old_price and round(article.old_price * rate, 2),
            variants=tuple(each._replace(price=round(each.price * rate, 2)) for each in article.variants),
        )

    def of_brand(self, brand: int) -> Sequence[int]:
        return self._left_of(self.numbers[brand :: len(words.BRANDS)])

    def _left_of(self, numbers: range) -> Sequence[int]:
        return [number for number in numbers if number not in self.removed] if self.removed else numbers

    def _held(self, number: int) -> Article:
        if number not in self.numbers:
            raise LookupError(f"no product {number}: the shop has 1 to {len(self.numbers)}")
        return self._changed.get(number) or generate.article(self.options, number)

    def search(self, query: str) -> Sequence[int]:
        """Every product is a phone, so a query finds all of them or none."""
        return self.listed if "phone" in query.lower() or not query.strip() else range(0)

    def related(self, number: int) -> list[Article]:
        total = len(self.numbers)
        following = ((number + step) % total + 1 for step in range(min(_RELATED, total - 1)))
        return [self.article(other) for other in following if other not in self.removed]

    def review_places(self, article: Article) -> range:
        """The places of the reviews that a visitor can reach, where 0 is the newest."""
        return range(article.review_count)[: self.options.review_cap]

    def reviews(self, article: Article, places: Iterable[int]) -> Iterator[Review]:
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
        url = base_url + article.path
        rank = number - sum(other < number for other in self.removed)
        offers = [
            Offer(**variant._asdict(), currency=self.currency, url=f"{url}?variant={variant.sku}")
            for variant in article.variants
        ]
        return Product(
            url=url,
            name=article.name,
            sku=article.sku,
            price=article.price,
            currency=self.currency,
            availability=article.availability,
            description=article.description,
            seller=article.seller,
            brand=article.brand,
            images=[base_url + image for image in article.images],
            rating=article.rating,
            review_count=article.review_count,
            offers=offers,
            gtin=article.gtin,
            mpn=article.mpn,
            list_price=article.old_price,
            categories=article.categories,
            specs=article.specs,
            shop=shop_of(url),
            search_url=base_url + SEARCH_PATH,
            search_page=(rank - 1) // self.options.page_size + 1,
            search_rank=rank,
        )

    def products(self, base_url: str) -> Iterator[Product]:
        return (self.product(base_url, number) for number in self.listed)

    def comments(self, base_url: str, number: int | None = None) -> Iterator[Comment]:
        """The reachable reviews of one product or of all, newest first within a product."""
        for article in map(self.article, self.listed if number is None else [number]):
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
        return len(self.listed)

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
        for number in self.listed:
            yield generate.review_count(self.options, number) + len(self._added.get(number, ()))

    # Live changes. Each swaps in a whole Article, so the serving thread never sees half of one.

    def set_price(self, number: int, price: Decimal | str, variant: int | None = None) -> None:
        self._change(number, variant, price=Decimal(price))

    def set_availability(self, number: int, availability: str, variant: int | None = None) -> None:
        if availability not in ENGLISH.availability:
            raise ValueError(f"{availability!r} is not one of {', '.join(ENGLISH.availability)}")
        self._change(number, variant, availability=availability)

    def _change(self, number: int, variant: int | None, **values: Any) -> None:
        """A change to the whole product makes its variants anew. Variants are numbered from 1."""
        article = self._held(number)
        if variant in (None, 1):
            old_price = None if "price" in values else article.old_price
            article = article._replace(old_price=old_price, **values)
        if variant is None:
            self._changed[number] = generate.with_variants(self.options, article)
            return
        variants = list(article.variants)
        if not 1 <= variant <= len(variants):
            raise LookupError(f"no variant {variant}: a product has {len(variants)}")
        variants[variant - 1] = variants[variant - 1]._replace(**values)
        self._changed[number] = article._replace(variants=tuple(variants))

    def add_review(self, number: int, author: str, rating: int, title: str | None, body: str) -> None:
        article = self._held(number)
        added = self._added.setdefault(number, [])
        published = generate.LAST_REVIEW_DAY + timedelta(days=len(added) + 1)
        added.append(Review(author, rating, title, body, published, verified=False, reply=None))
        self._changed[number] = article._replace(
            review_count=article.review_count + 1, star_total=article.star_total + rating
        )
