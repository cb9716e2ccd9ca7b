"""Keeps a crawl with its shop: a redirect that the page's task does not allow is never requested."""

from scrapy import Request

from crawler.frontier.lease import current_lease
from crawler.frontier.verdicts import Absent
from crawler.shops.skips import NothingThere
from crawler.spiders.tasks import task_of


class StayWithShopMiddleware:
    def process_request(self, request: Request) -> None:
        lease, earlier = current_lease(), request.meta.get("redirect_urls")
        # A start page carries no task. It may be a short link, or the shop's former address.
        if not (earlier and lease and lease.request is request and request.cb_kwargs):
            return
        if not task_of(lease.stage, request.cb_kwargs).may_redirect(earlier[0], request.url):
            raise Absent(NothingThere.OFF_SITE)
