"""Which path gives which page."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any
from urllib.parse import urlencode
from zlib import crc32

import orjson
from aiohttp import web

from crawler.demo import navigation, pictures, script_app, sitemaps
from crawler.demo.catalogue import Catalogue
from crawler.demo.generate import Article
from crawler.demo.paging import Paging
from crawler.demo.script_app import ScriptApp
from crawler.demo.theme import Theme

_NUMBER = "[0-9]{1,18}"
_BRANDS = {path: (index, name) for index, (path, name) in enumerate(navigation.BRAND_LINKS)}


class Storefront:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._options = catalogue.options
        self._theme = (ScriptApp if self._options.style == "app" else Theme)(catalogue)
        self._notices = dict(navigation.CUSTOMER_LINKS + navigation.FOOTER_LINKS + self._theme.departments)
        static = files("crawler.demo") / "static"
        self._static = {"shop.css": ((static / "shop.css").read_bytes(), "text/css")}
        if isinstance(self._theme, ScriptApp):
            script = self._theme.constants() + (static / "app.js").read_bytes()
            self._static["app.js"] = (script, "text/javascript")

    def routes(self) -> list[web.RouteDef]:
        product = f"/products/{{slug:[a-z-]+}}-{{number:{_NUMBER}}}"
        contents = {
            "/search": self._search,
            "/brands/{slug}": self._brand,
            f"{product}/reviews": self._reviews,
            product: self._product,
        }
        prefixes = ("", "/api") if self._options.style == "app" else ("",)
        return [
            *(web.get(prefix + path, handler) for prefix in prefixes for path, handler in contents.items()),
            web.get("/", self._home),
            web.get("/robots.txt", self._robots),
            web.get("/sitemap.xml", self._sitemap_index),
            web.get("/sitemap-pages.xml", self._page_sitemap),
            web.get(f"/sitemap-products-{{part:{_NUMBER}}}.xml", self._product_sitemap),
            web.get(f"/images/{{number:{_NUMBER}}}-{{view:front|back}}.svg", self._image),
            web.get("/static/{name}", self._static_file),
            web.get("/{path:.*}", self._notice),
        ]

    async def _home(self, request: web.Request) -> web.Response:
        return _answer(request, self._theme.home(_origin(request)))

    async def _search(self, request: web.Request) -> web.Response:
        query, say = request.query.get("q", ""), self._theme.say
        title = say("Search results for “{}”").format(query) if query else say("All phones")
        first_url = f"/search?{urlencode({'q': query})}" if query else "/search"
        return self._listing(request, title, self._catalogue.search(query), first_url)

    async def _brand(self, request: web.Request) -> web.Response:
        path = request.path.removeprefix("/api")
        if path not in _BRANDS:
            raise self._not_found(request)
        index, name = _BRANDS[path]
        return self._listing(request, name, self._catalogue.of_brand(index), path)

    def _listing(
        self, request: web.Request, title: str, numbers: Sequence[int], first_url: str
    ) -> web.Response:
        paging = self._paging(request, numbers, self._options.page_size, first_url)
        if _wants_json(request):
            return _json(request, script_app.listing_json(self._catalogue, title, paging))
        return _answer(request, self._theme.listing(_origin(request), title, paging))

    async def _product(self, request: web.Request) -> web.Response:
        article = self._article(request)
        if _wants_json(request):
            return _json(request, script_app.product_json(self._catalogue, article))
        chosen = next((each for each in article.variants if each.sku == request.query.get("variant")), None)
        return _answer(request, self._theme.product(_origin(request), article, chosen))

    async def _reviews(self, request: web.Request) -> web.Response:
        article = self._article(request)
        places = self._catalogue.review_places(article)
        paging = self._paging(request, places, self._options.reviews_per_page, f"{article.path}/reviews")
        if _wants_json(request):
            return _json(request, script_app.reviews_json(self._catalogue, article, paging))
        return _answer(request, self._theme.reviews(_origin(request), article, paging))

    async def _notice(self, request: web.Request) -> web.Response:
        if request.path not in self._notices:
            raise self._not_found(request)
        url = _origin(request) + request.path
        return _answer(request, self._theme.notice(url, self._notices[request.path]))

    async def _robots(self, request: web.Request) -> web.Response:
        text = f"{self._options.robots.rstrip()}\n\nSitemap: {_origin(request)}/sitemap.xml\n"
        return _answer(request, text, "text/plain")

    async def _sitemap_index(self, request: web.Request) -> web.Response:
        return _answer(request, sitemaps.index(_origin(request), self._catalogue), "application/xml")

    async def _page_sitemap(self, request: web.Request) -> web.Response:
        return _answer(request, sitemaps.pages(_origin(request)), "application/xml")

    async def _product_sitemap(self, request: web.Request) -> web.Response:
        paging = sitemaps.product_paging(self._catalogue, int(request.match_info["part"]))
        if not 1 <= paging.page <= paging.last:
            raise self._not_found(request)
        xml = sitemaps.products(_origin(request), self._options.seed, paging.shown)
        return _answer(request, xml, "application/xml")

    async def _image(self, request: web.Request) -> web.Response:
        svg = pictures.phone(int(request.match_info["number"]), request.match_info["view"])
        return _answer(request, svg, "image/svg+xml")

    async def _static_file(self, request: web.Request) -> web.Response:
        if request.match_info["name"] not in self._static:
            raise self._not_found(request)
        return _answer(request, *self._static[request.match_info["name"]])

    def _article(self, request: web.Request) -> Article:
        number = int(request.match_info["number"])
        if status := self._catalogue.removed.get(number):
            answer = self._not_found(request)
            answer.set_status(status)
            raise answer
        if number in self._catalogue.numbers:
            article = self._catalogue.article(number)
            if article.path == f"/products/{request.match_info['slug']}-{number}":
                return article
        raise self._not_found(request)

    def _paging(self, request: web.Request, everything: Sequence[int], size: int, first_url: str) -> Paging:
        try:
            paging = Paging(everything, size, int(request.query.get("page", "1")), first_url)
        except ValueError:
            raise self._not_found(request) from None
        if not 1 <= paging.page <= paging.last:
            raise self._not_found(request)
        return paging

    def _not_found(self, request: web.Request) -> web.HTTPNotFound:
        page = self._theme.notice(_origin(request) + request.path, "Page not found")
        return web.HTTPNotFound(text=page.decode(), content_type="text/html")


def _origin(request: web.Request) -> str:
    return f"{request.scheme}://{request.host}"


def _wants_json(request: web.Request) -> bool:
    return request.path.startswith("/api/")


def _json(request: web.Request, data: dict[str, Any]) -> web.Response:
    return _answer(request, orjson.dumps(data, default=str), "application/json")


def _answer(request: web.Request, content: str | bytes, content_type: str = "text/html") -> web.Response:
    body = content.encode() if isinstance(content, str) else content
    etag = f"{len(body):x}-{crc32(body):08x}"
    headers = {"ETag": f'"{etag}"'}
    if any(known.value in (etag, "*") for known in request.if_none_match or ()):
        return web.Response(status=304, headers=headers)
    return web.Response(body=body, headers=headers, content_type=content_type, charset="utf-8")
