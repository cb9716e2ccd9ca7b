"""Tells a real page that has no product from a notice in the shop's theme, such as "Slow down".

It relies on no particular words. A real page is headed as its address or its link is, or has much text, and
appears at one address. A notice is short, is the same at many addresses, and is gone when we ask again.
"""

from scrapy.http import Response

from crawler.extract.addresses.url_parts import same_page
from crawler.extract.kinds.gist import Gist
from crawler.frontier.verdicts import TryAgain, Unavailable
from crawler.shops.facts import asked_again
from crawler.spiders.tasks.visit import DOUBTED, Visit, passed_note
from crawler.urls import site_of

_USUAL = 3  # pages
_MOST_ALIKE = 3  # addresses that one real page may have


async def ask_twice(visit: Visit, doubt: str) -> None:
    """Has the page retried with this reason, unless an earlier try raised the same doubt."""
    lease, sighting = visit.lease, f"{visit.asked_url} {doubt}"
    if not (lease.is_last_try or await visit.noted("asked twice", [sighting])):
        visit.note("asked twice", sighting, even_if_retried=True)
        raise TryAgain(doubt)


async def ask_twice_unless_usual(visit: Visit, doubt: str) -> None:
    """As `ask_twice`, but no longer once a few of the shop's pages have shown the same on both tries."""
    name = f"usual {site_of(visit.asked_url)} {doubt}"
    if await visit.note_count(name) < _USUAL:
        await ask_twice(visit, doubt)
        visit.lease.note(name, visit.asked_url, most=_USUAL)


async def refuse_a_notice(
    visit: Visit,
    response: Response,
    gist: Gist,
    *,
    label: str = "",
    is_owed: bool = False,
    is_search: bool = False,
) -> bool:
    """Raises if the page is a notice, or may be one. True if it looks like one, but came the same twice.

    `label` is that of the link to it. `is_owed` says that products were expected of its address.
    Several searches may have the same results.
    """
    lease, address = visit.lease, same_page(visit.request.url)
    # A redirect may lead to a notice's own address, so there a name counts only over products.
    is_named = gist.is_named_by(visit.asked_url, label) or (gist.has_cards and gist.is_named_by(response.url))
    digest = gist.text if is_named else gist.wording
    shown = f"shown {site_of(visit.request.url)} {digest}"
    was_seen = bool(await visit.noted(shown, [address]))
    elsewhere = await visit.note_count(shown) - was_seen
    visit.note(shown, address, even_if_retried=True)

    addresses, too_many = elsewhere + 1, 2 if gist.is_bare else _MOST_ALIKE + 1
    may_repeat = is_named or gist.counts_none or is_search
    is_like_a_notice = gist.is_slight and not is_named
    if is_like_a_notice and is_owed and not gist.counts_none:
        raise Unavailable("the page shows no product, and is not named as its address is")
    if addresses >= too_many and not may_repeat:
        raise Unavailable("the page shows a notice that other addresses show too")
    is_suspect = is_like_a_notice and addresses > 1 and not may_repeat
    is_unsettled = is_suspect if was_seen else (is_like_a_notice or is_owed)
    if is_unsettled and not lease.is_last_try:
        raise TryAgain("the page may be a passing notice")

    # The page is accepted for now. If other addresses later show the same, the first is asked for again,
    # and the rest only if that one has changed.
    # A start page is left out, since reading it again would count its declared products twice.
    if not (DOUBTED in visit.request.meta or is_search or visit.is_start_page):
        again = asked_again(response)
        again.meta.update({DOUBTED: digest, "retry_times": 1})  # a retry passes the cache
        if addresses == 1:
            lease.when_noted(shown, again, at_least=2)
        else:
            lease.when_noted(passed_note(digest), again)
    return is_like_a_notice
