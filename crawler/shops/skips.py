"""Why a page was skipped though the shop answered. Unlike any other skip, these cannot hide a product."""

from enum import StrEnum

from crawler.frontier import verdicts


class NothingThere(StrEnum):
    NO_PRODUCT = "no product on the page"
    NOT_A_PAGE = "not a web page"
    PAST_THE_END = "past the last page, it redirects to the home page"
    OFF_SITE = verdicts.OFF_SITE
    MOVED = "redirects to a page with no product"
    LEADS_HOME = "redirects to the home page"
