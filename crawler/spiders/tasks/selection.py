"""Which of a shop's products a start page asks for, when they are not all on one listing."""

from collections.abc import Collection
from typing import Any, NamedTuple

from scrapy import Request

from crawler.extract.addresses.url_parts import is_below, language_of, same_page
from crawler.extract.discovery.matching import matches
from crawler.frontier.entries import NEWS
from crawler.spiders.tasks.task import Task


class Selection(NamedTuple):
    """The whole shop, unless `words` or `is_category` narrow it."""

    start: str = ""  # the home page, the category, or the search that robots.txt forbids
    folder: str = ""  # that a shop lies in, or one of its languages
    words: str | None = None
    is_category: bool = False
    has_total: bool = False  # that the products which its sitemap adds count towards

    def is_within_reach(self, url: str) -> bool:
        """Whether it is in the shop's folder. The same product in another language is not."""
        if self.folder == "/" and language_of(url):
            return False
        return f"/{url.split('/', 3)[-1]}".startswith(self.folder)

    def holds(self, url: str, breadcrumb: Collection[str], name: str | None = None) -> bool:
        """Whether a page is proved to lie in the category, or its product's name to match the words."""
        if self.words:
            return matches(self.words, name or "")
        return is_below(url, self.start) or same_page(self.start) in breadcrumb


class SelectionTask(Task, frozen=True):
    """A page on the way through a whole shop or a category."""

    selection: Selection

    def request(self, url: str, meta: dict[str, Any] | None = None, **fields: Any) -> Request:
        """It is queued once for each selection, and not once a run: two searches may need one home page."""
        once = {NEWS: [f"{self.selection.start} {self.__struct_config__.tag} {self.key(url)}"]}
        return super().request(url, once | (meta or {}), dont_filter=True, **fields)

    def key(self, url: str) -> str:
        """The same for two links that need not both be followed."""
        return f"{url.split('/')[2]}/{same_page(url)} 0"
