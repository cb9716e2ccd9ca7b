"""Tells a real page that has no product from a notice in the shop's theme, such as "Slow down".

No word is relied on. A real page bears the name that its address or its link gave it, or says much, and
shows at one address. A notice does none of these, and it passes. So a real page is seldom asked for twice.
"""

from scrapy.http import Response

from crawler.extract.addresses.url_parts import same_page
from crawler.extract.kinds.gist import Gist
from crawler.frontier.verdicts import TryAgain, Unavailable
from crawler.shops.facts import asked_again
from crawler.spiders.tasks.visit import DOUBTED, Visit, passed_note
from crawler.urls import site_of

_A_HABIT = 3
_MOST_ALIKE = 3  # addresses that one real page may have
_MOST_ADDRESSES = 1_000_000


async def ask_twice(visit: Visit, doubt: str) -> None:
    """Has the page retried with this reason, unless an earlier try raised the same doubt."""
    lease, sighting = visit.lease, f"{visit.asked_url} {doubt}"
    if not (lease.is_last_try or await visit.job.noted(lease.run, "asked twice", [sighting])):
        lease.note("asked twice", sighting, most=_MOST_ADDRESSES, even_if_retried=True)
        raise TryAgain(doubt)


async def ask_twice_unless_usual(visit: Visit, doubt: str) -> None:
    """As `ask_twice`, until a few of the shop's pages have raised this doubt twice. It is then its habit."""
    name = f"usual {site_of(visit.asked_url)} {doubt}"
    if await visit.job.note_count(visit.lease.run, name) < _A_HABIT:
        await ask_twice(visit, doubt)
        visit.lease.note(name, visit.asked_url, most=_A_HABIT)


async def refuse_a_notice(
    visit: Visit,
    response: Response,
    gist: Gist,
    *,
    label: str = "",
    is_owed: bool = False,
    is_search: bool = False,
) -> bool:
    """Raises if the page is a notice, or may be one. True if all that speaks for it is that it came twice.

    `label` is that of the link to it. `is_owed` says that products were expected of its address.
    Several searches may have the same results.
    """
    lease, address = visit.lease, same_page(visit.request.url)
    # A redirect may lead to a notice's own address, so there a name counts only over products.
    is_named = gist.is_named_by(visit.asked_url, label) or (gist.has_cards and gist.is_named_by(response.url))
    digest = gist.text if is_named else gist.wording
    shown = f"shown {site_of(visit.request.url)} {digest}"
    was_seen = bool(await visit.job.noted(lease.run, shown, [address]))
    elsewhere = await visit.job.note_count(lease.run, shown) - was_seen
    lease.note(shown, address, most=_MOST_ADDRESSES, even_if_retried=True)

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

    # It stands, unless later pages cast doubt on it. Of many that are alike, the first is asked for again,
    # and the others only if that one has changed.
    # A start page is left out, since reading it again would count its declared products twice.
    if not (DOUBTED in visit.request.meta or is_search or visit.is_start_page):
        again = asked_again(response)
        again.meta.update({DOUBTED: digest, "retry_times": 1})  # a retry passes the cache
        if addresses == 1:
            lease.when_noted(shown, again, at_least=2)
        else:
            lease.when_noted(passed_note(digest), again)
    return is_like_a_notice
