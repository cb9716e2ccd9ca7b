"""The shop spiders. Each serves some stages of a job; `shop` serves all three."""

from crawler.spiders.products import ProductPages
from crawler.spiders.search import SearchPages


class ShopSpider(SearchPages):
    name = "shop"
    stages = ("comments", "product", "search")  # so that products begun are finished before more are found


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
