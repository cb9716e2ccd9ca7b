"""A visitor's choice of currency: `?currency=GBP` on any page, which a cookie then remembers."""

from collections.abc import Iterator
from functools import cache

from aiohttp import web
from aiohttp.typedefs import Handler

from crawler.demo.catalogue import Catalogue
from crawler.demo.options import CURRENCIES
from crawler.demo.storefront import Storefront

_NAME = "currency"  # of the parameter and of the cookie


def routes_in_any_currency(catalogue: Catalogue) -> Iterator[web.RouteDef]:
    @cache
    def routes(currency: str) -> list[web.RouteDef]:
        return Storefront(catalogue.in_currency(currency)).routes()

    def handler(place: int) -> Handler:
        async def answer(request: web.Request) -> web.StreamResponse:
            asked = request.query.get(_NAME, "")
            choices = (asked, request.cookies.get(_NAME, ""), catalogue.currency)
            currency = next(each for each in choices if each in CURRENCIES)
            response: web.StreamResponse = await routes(currency)[place].handler(request)
            if asked == currency:
                response.set_cookie(_NAME, currency)
            return response

        return answer

    for place, route in enumerate(routes(catalogue.currency)):
        yield web.get(route.path, handler(place))
