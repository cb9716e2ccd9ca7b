"""Which of a shop's products a start page asks for, when they are not all on one listing."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Self

from crawler.extract.matching import matches
from crawler.extract.url_parts import is_below, language_of, same_page


class Selection(NamedTuple):
    """The whole shop, unless `words` or `is_category` narrow it."""

    start: str  # the home page, the category, or the search that robots.txt forbids
    folder: str = ""  # that a shop lies in, or one of its languages
    words: str | None = None
    is_category: bool = False
    has_total: bool = False  # that the products which its sitemap adds count towards

    @classmethod
    def unpacked(cls, packed: Sequence[Any] | None) -> Self | None:
        return cls(*packed) if packed else None

    def packed(self) -> list[Any]:
        """A plain list, since the queue would spell out the name of a class."""
        return list(self)

    def is_within_reach(self, url: str) -> bool:
        """The same product in another language is not."""
        if self.folder == "/" and language_of(url):
            return False
        return f"/{url.split('/', 3)[-1]}".startswith(self.folder)

    def holds(self, url: str, breadcrumb: Collection[str], name: str | None = None) -> bool:
        """Whether a page is proved to lie in the category, or its product's name to match the words."""
        if self.words:
            return matches(self.words, name or "")
        return is_below(url, self.start) or same_page(self.start) in breadcrumb
