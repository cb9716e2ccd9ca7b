"""Scrapy's default policy for the Referer, which otherwise parses three URLs for each link."""

import re

from scrapy.spidermiddlewares.referer import DefaultReferrerPolicy

# With no login, usual port, fragment or empty part to strip.
_BARE = re.compile(r"https?://[a-z\d.-]+(?::(?!80/|443/)\d+)?/[\w/%.~-]*(?:\?[\w%.~=&+-]+)?", re.ASCII)


class ReferrerPolicy(DefaultReferrerPolicy):
    def referrer(self, response_url: str, request_url: str) -> str | None:
        if request_url[:5] == response_url[:5] and _BARE.fullmatch(response_url):
            return response_url
        return super().referrer(response_url, request_url)
