"""Reviews that cannot be stored yet: their text is cut short, or their dates can be read in two ways."""

import dataclasses
from collections.abc import Sequence

from scrapy import Request
from scrapy.http import Response

from crawler.extract.finish import CutText
from crawler.fetch.cache import FROM_THIS_RUN
from crawler.frontier.entries import LAST
from crawler.frontier.verdicts import Fail, TryAgain
from crawler.items import Comment
from crawler.parsing.reading import Purpose, Reading
from crawler.shops.facts import ShopFacts
from crawler.spiders.tasks.task import Task, as_verdict
from crawler.spiders.tasks.visit import Visit
from crawler.urls import site_of

_NO_WHOLE_TEXT = "the page that a shortened review links to does not hold it"
_NO_LONGER = "a page that had reviews has none"


class WholeReviewTask(Task, frozen=True, tag="whole review"):
    """The page of a review that its list cuts short. The review travels with it, so that it is given once."""

    stage = "comments"

    cut: Comment

    async def run(self, visit: Visit, response: Response) -> None:
        cut = self.cut
        try:
            purpose = Purpose("route", source=f"whole:{cut.body}", product_url=cut.product_url)
            reading = await visit.read(response, purpose)
            if not reading.page.comments:
                raise TryAgain(_NO_WHOLE_TEXT)
        except (Fail, TryAgain) as error:
            if isinstance(error, Fail) or visit.lease.is_last_try:
                visit.emit(cut)
            raise
        (whole,) = reading.page.comments
        visit.emit(dataclasses.replace(cut, body=whole.body, reply=cut.reply or whole.reply))

    async def failed(self, visit: Visit, error: BaseException) -> None:
        visit.emit(self.cut)
        raise as_verdict(error)


class HeldReviewsTask(Task, frozen=True, tag="held reviews"):
    """A page that is read again at the end of the run, when another may have settled its dates."""

    stage = "comments"

    product: str
    source: str | None = None  # of its route, unless it is the product's own page

    async def run(self, visit: Visit, response: Response) -> None:
        purpose = (
            Purpose("route", source=self.source, product_url=self.product)
            if self.source
            else Purpose("product", is_promised=True)
        )
        if not (comments := (await visit.read(response, purpose)).page.comments):
            raise TryAgain(_NO_LONGER)
        for comment in comments:
            comment.product_url = self.product
        visit.emit(*map(_or_its_page, comments))


def emit_reviews(
    visit: Visit, reading: Reading, source: str | None = None, copies: Sequence[Comment] = ()
) -> None:
    """A page's reviews, with a request in place of those that need one. `copies` go with them."""
    comments = reading.page.comments
    if not comments:
        return
    product = comments[0].product_url
    shop = site_of(product if source else visit.request.url)
    if visit.request.method == "GET" and ShopFacts.of(visit.crawler).leaves_dates_open(shop, reading.assumed):
        meta = {LAST: True, FROM_THIS_RUN: True}
        visit.emit(HeldReviewsTask(product, source).request(visit.asked_url, meta, dont_filter=True))
    else:
        visit.emit(*map(_or_its_page, (*comments, *copies)))


def _or_its_page(comment: Comment) -> Comment | Request:
    if type(body := comment.body) is CutText:
        return WholeReviewTask(comment).request(body.url, dont_filter=True)
    return comment
