"""A sitemap index, one sitemap of other pages, and as many of products as they need."""

from collections.abc import Iterable
from html import escape

from crawler.demo.catalogue import Catalogue
from crawler.demo.generate import product_path
from crawler.demo.navigation import BRAND_LINKS, FOOTER_LINKS
from crawler.demo.paging import Paging

_PRODUCTS_EACH = 500


def product_paging(catalogue: Catalogue, page: int) -> Paging:
    return Paging(catalogue.listed, _PRODUCTS_EACH, page, "/sitemap.xml")


def index(origin: str, catalogue: Catalogue) -> str:
    parts = range(1, product_paging(catalogue, 1).last + 1)
    paths = ["/sitemap-pages.xml", *(f"/sitemap-products-{part}.xml" for part in parts)]
    return _xml("sitemapindex", "sitemap", origin, paths)


def pages(origin: str) -> str:
    return _xml("urlset", "url", origin, ["/", *(path for path, _ in BRAND_LINKS + FOOTER_LINKS)])


def products(origin: str, seed: int, numbers: Iterable[int]) -> str:
    return _xml("urlset", "url", origin, (product_path(seed, number) for number in numbers))


def _xml(root: str, entry: str, origin: str, paths: Iterable[str]) -> str:
    origin = escape(origin)
    entries = "".join(f"<{entry}><loc>{origin}{path}</loc></{entry}>\n" for path in paths)
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{entries}</{root}>
"""
