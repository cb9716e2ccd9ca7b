"""The shop spiders. Each serves some stages of a job; `shop` serves all three."""

from crawler.spiders.products import ProductPages
from crawler.spiders.search import SearchPages


class ShopSpider(SearchPages):
    """Result pages go first, before the results can shift. Then products that were begun are finished."""

    name = "shop"
    stages = ("search", "comments", "product")
    start_stage = "search"


class SearchSpider(SearchPages):
    name = "search"
    stages = ("search",)


class ProductSpider(ProductPages):
    name = "product"
    stages = ("product",)
    upstream = ("search",)


class CommentsSpider(ProductPages):
    name = "comments"
    stages = ("comments",)
    upstream = ("search", "product")
