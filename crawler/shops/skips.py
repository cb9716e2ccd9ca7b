"""Why a page was skipped."""

from enum import StrEnum

from crawler.frontier import verdicts

CUT_SHORT = "cut short by max_pages"  # as the frontier words it
NEEDS_A_BROWSER = "it needs a browser, and render is never"


class NothingThere(StrEnum):
    """The reasons that mean that no product was missed. Any other skip may hide one."""

    NO_PRODUCT = "no product on the page"
    NOT_A_PAGE = "not a web page"
    PAST_THE_END = "past the last page"
    OFF_SITE = verdicts.OFF_SITE
    MOVED = "redirects to a page with no product"
    LEADS_HOME = "redirects to the home page"
    GONE = "the shop no longer has it"
    NO_CATEGORY = "a link of the shop's that leads to no category"
    NO_CATALOGUE = "no catalogue there, so another way was taken"
    NO_SITEMAP = "no sitemap there"
    OTHER_WAY = "forbidden by robots.txt, so another way was taken"
