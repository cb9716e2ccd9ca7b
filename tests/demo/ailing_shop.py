"""The demo shop with two more ways to go wrong, for the chaos run."""

import re
from contextlib import contextmanager
from dataclasses import replace

from aiohttp import web

from crawler.demo import Catalogue, DemoShop
from crawler.demo.currencies import routes_in_any_currency
from crawler.demo.theme import Theme


class AilingShop(DemoShop):
    _refreshed = None  # while old copies are served, the paths that have had theirs

    def notice(self):
        """Answers for every page but robots.txt with a notice in the shop's own theme."""
        return self._answering(Theme(self.catalogue).notice(f"{self.url}/", "Take it easy"))

    @contextmanager
    def stale(self):
        """As a CDN may, first serves each product's page with old prices, which were twice as high."""
        self._refreshed = set()
        try:
            yield
        finally:
            self._refreshed = None

    def _middlewares(self):
        old = Catalogue(replace(self.options, price_level=2 * self.options.price_level))
        (old_page,) = (
            route.handler
            for route in routes_in_any_currency(old)
            if re.fullmatch(r"/products/[^/]+", route.path)
        )

        @web.middleware
        async def serve_old_copies(request, handler):
            path, refreshed = request.rel_url.raw_path_qs, self._refreshed
            if refreshed is None or path in refreshed or not re.fullmatch(r"/products/[^/]+", path):
                return await handler(request)
            refreshed.add(path)
            response = await old_page(request)
            response.headers["Age"] = "86400"
            return response

        return [*super()._middlewares(), serve_old_copies]
