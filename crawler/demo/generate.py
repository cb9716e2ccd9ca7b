"""Any product or review, computed from the seed and its numbers alone."""

from datetime import date
from decimal import Decimal
from hashlib import blake2b
from typing import NamedTuple, TypeVar

from crawler.demo import words
from crawler.demo.options import Options

LAST_REVIEW_DAY = date(2025, 11, 30)

_AVAILABILITIES = ("InStock",) * 8 + ("OutOfStock", "PreOrder")
_GTIN_PREFIX = "952"  # GS1 keeps it for examples
_GTINS_EACH = 1001  # for a product and its variants
_STORAGE_SURCHARGE = 50
_REVIEW_DAYS = 1000
_AUTHOR_STRIDE = 263  # shares no factor with len(AUTHORS), so every name is used before one repeats
_BRAND_SLUGS = tuple(brand.lower().replace("è", "e") for brand in words.BRANDS)

T = TypeVar("T")


class Variant(NamedTuple):
    name: str
    sku: str
    gtin: str | None
    mpn: str | None
    price: Decimal
    availability: str


class Article(NamedTuple):
    """A product as the shop knows it. `number` counts from 1, in the order of the search results."""

    number: int
    path: str
    name: str
    sku: str
    brand: str
    seller: str
    description: str
    price: Decimal
    old_price: Decimal | None
    availability: str
    review_count: int
    star_total: int
    gtin: str | None
    mpn: str | None
    specs: dict[str, str]
    variants: tuple[Variant, ...] = ()  # the first has the product's own price, availability and codes

    @property
    def categories(self) -> list[str]:
        return [words.CATEGORY, self.brand]

    def showing(self, variant: Variant) -> "Article":
        """As its page is drawn with this variant chosen."""
        return self._replace(
            price=variant.price,
            old_price=self.old_price if variant.price == self.price else None,
            availability=variant.availability,
            gtin=variant.gtin,
            mpn=variant.mpn,
        )

    @property
    def rating(self) -> float | None:
        return round(self.star_total / self.review_count, 1) if self.review_count else None

    @property
    def images(self) -> list[str]:
        return [f"/images/{self.number}-{view}.svg" for view in ("front", "back")]


class Review(NamedTuple):
    author: str
    rating: int
    title: str | None
    body: str
    published: date
    verified: bool
    reply: str | None


def dice(seed: int, subject: object) -> bytes:
    """Sixteen bytes that look random and depend only on the arguments."""
    return blake2b(f"{seed}:{subject}".encode(), digest_size=16).digest()


def _pick(choices: tuple[T, ...], roll: int) -> T:
    return choices[roll % len(choices)]


def brand_path(brand: int) -> str:
    return f"/brands/{_BRAND_SLUGS[brand]}"


def product_path(seed: int, number: int) -> str:
    brand, series = _pick(_BRAND_SLUGS, number - 1), _pick(words.SERIES, number + seed)
    return f"/products/{brand}-{series.lower()}-{number}"


def review_count(options: Options, number: int) -> int:
    fewest, most = options.reviews
    return fewest + int.from_bytes(dice(options.seed, number)[12:]) % (most - fewest + 1)


def article(options: Options, number: int) -> Article:
    roll = dice(options.seed, number)
    brand, series = _pick(words.BRANDS, number - 1), _pick(words.SERIES, number + options.seed)
    price = Decimal((79 + roll[0] * 6) * 100 + _pick((0, 0, 50, 90, 95, 99), roll[1])).scaleb(-2)
    price = round(price * options.price_level / 100, 2)
    count = review_count(options, number)
    stars = _pick(words.STAR_CYCLES, number + options.seed)
    cycles, rest = divmod(count, len(stars))
    look, ability, extra = words.DESCRIPTIONS
    product = Article(
        number=number,
        path=product_path(options.seed, number),
        name=f"{brand} {series} {number} {_pick(words.EDITIONS, roll[2])}",
        sku=f"{brand[:3].upper()}-{10_000 + number}",
        brand=brand,
        seller=_pick(words.SELLERS, roll[3]),
        description=f"{_pick(look, roll[4])} {_pick(ability, roll[5])} {_pick(extra, roll[6])}",
        price=price,
        old_price=price + 20 + roll[7] % 8 * 10 if roll[8] % 3 == 0 else None,
        availability=_pick(_AVAILABILITIES, roll[9]),
        review_count=count,
        star_total=cycles * sum(stars) + sum(stars[:rest]),
        gtin=_gtin(options, number, 0),
        mpn=None if options.codes == "none" else f"{series[:2].upper()}{options.seed % 100}-{number:04}X",
        specs={"Weight": f"{140 + roll[10] % 90} g", "Battery": f"{3000 + roll[11] % 20 * 100} mAh"},
    )
    return with_variants(options, product)


def with_variants(options: Options, product: Article) -> Article:
    """The product, with variants that follow from its price and availability."""
    variants = []
    for index in range(options.variants):
        size, colour = divmod(index, len(words.COLOURS))
        variants.append(
            Variant(
                name=f"{words.COLOURS[colour]}, {128 * (size + 1)} GB",
                sku=f"{product.sku}-{index + 1:02}",
                gtin=_gtin(options, product.number, index),
                mpn=f"{product.mpn}{index + 1}" if product.mpn and index else product.mpn,
                price=product.price + _STORAGE_SURCHARGE * size,
                availability="OutOfStock" if index % 4 == 3 else product.availability,
            )
        )
    return product._replace(variants=tuple(variants)) if variants else product


def _gtin(options: Options, number: int, variant: int) -> str | None:
    if options.codes != "gtin":
        return None
    serial = int.from_bytes(dice(options.seed, "gtin")) + number * _GTINS_EACH + variant
    digits = f"{_GTIN_PREFIX}{serial % 10**9:09}"
    total = sum(map(int, digits[::2])) + 3 * sum(map(int, digits[1::2]))
    return f"{digits}{-total % 10}"


def review(seed: int, number: int, index: int, count: int) -> Review:
    """One of a product's `count` reviews, where index 0 is the oldest. No two share author and day."""
    roll = dice(seed, f"{number}:{index}")
    stars = _pick(words.STAR_CYCLES, number + seed)
    place = index % len(stars)
    rating = stars[place]
    if place in words.SHORT_REVIEW_PLACES:
        title, body = None, words.SHORT_REVIEW
    else:
        title = _pick(words.TITLES[rating], roll[0])
        verdict = _pick(words.VERDICTS[rating], roll[1])
        body = f"{_pick(words.OPENINGS, roll[2])} {_pick(words.DETAILS, roll[3])} {verdict}"
    days_ago = number % 28 + (count - 1 - index) * _REVIEW_DAYS // count
    return Review(
        author=_pick(words.AUTHORS, seed + number * 37 + index * _AUTHOR_STRIDE),
        rating=rating,
        title=title,
        body=body,
        published=date.fromordinal(LAST_REVIEW_DAY.toordinal() - days_ago),
        verified=roll[4] % 3 > 0,
        reply=_pick(words.REPLIES, roll[5]) if roll[6] % 8 == 0 else None,
    )
