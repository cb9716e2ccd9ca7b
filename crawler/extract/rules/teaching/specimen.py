"""A page, or one review of it, that rules are tried on."""

from dataclasses import dataclass, field
from typing import Any, Self

from crawler.extract import read
from crawler.extract.document import Document
from crawler.extract.finish import finish, finish_page
from crawler.extract.page import Page
from crawler.extract.rules.reviews import reviews_and_blocks
from crawler.extract.rules.selectors import Rule, Scope
from crawler.extract.rules.values import PRODUCT_FIELDS, REVIEW_FIELDS, Found, line
from crawler.fields import COMMENT_FIELDS, is_stated
from crawler.fields import PRODUCT_FIELDS as PRODUCT_TYPES
from crawler.items import Comment, Product, Type


@dataclass(frozen=True)
class Field:
    """A key of a rules file."""

    table: str
    key: str

    def __str__(self) -> str:
        return self.key if self.table in ("product", "extra") else f"{self.table}.{self.key}"

    @property
    def is_link(self) -> bool:
        return self.table == "listing" or (self.table == "reviews" and self.key in ("link", "next"))

    @property
    def type(self) -> Type:
        types = {"product": PRODUCT_TYPES, "reviews": COMMENT_FIELDS}.get(self.table, {})
        return types.get(self.key, Type.TEXT)


@dataclass(eq=False)
class Specimen:
    document: Document
    page: Page  # as a crawl reads it today
    scope: Scope
    record: Product | Comment | None
    _values: dict[tuple[object, ...], Any] = field(default_factory=dict)

    @classmethod
    def of(cls, document: Document, page: Page | None = None) -> Self:
        page = page or finish_page(read(document))
        return cls(document, page, Scope(document), page.product)

    @property
    def url(self) -> str:
        return self.document.url

    def reviews(self, rules: dict[str, Rule]) -> list["Specimen"]:
        """Those that have a block on the page, under these rules for reviews."""
        _, blocks = reviews_and_blocks(rules, self.scope, self.document, self.url, expected=False)
        return [Specimen(self.document, self.page, scope, finish(review)) for scope, review in blocks]

    def current(self, wanted: Field) -> Any:
        """What a crawl gives today."""
        record = self.record
        value = record and (
            record.extra.get(wanted.key) if wanted.table == "extra" else getattr(record, wanted.key)
        )
        return value if is_stated(value) else None

    def value(self, wanted: Field, found: Found) -> Any:
        """What a crawl would store from these matches. It is cached, as many rules match the same."""
        key = (wanted, *(id(each) if isinstance(each, dict | list) else each for each in found))
        if found and key not in self._values:
            self._values[key] = self._read(wanted, found)
        return self._values.get(key)

    def _read(self, wanted: Field, found: Found) -> Any:
        if wanted.table == "extra":
            return line(found, self.document)
        is_review = wanted.table == "reviews"
        record: Product | Comment = Comment(product_url="") if is_review else Product(url="")
        reader = (REVIEW_FIELDS if is_review else PRODUCT_FIELDS)[wanted.key]
        setattr(record, wanted.key, reader(found, self.document))
        value = getattr(finish(record), wanted.key)
        return value if is_stated(value) else None
