"""Small facts about a request or a response, which Scrapy leaves to be dug out of headers and meta."""

from scrapy import Request
from scrapy.http import Response


def header(message: Request | Response, name: str) -> str:
    """Empty if there is none."""
    return (message.headers.get(name) or b"").decode("latin-1")


def first_url(message: Request | Response) -> str:
    """The address that was asked for, before any redirect."""
    return str(message.meta.get("redirect_urls", [message.url])[0])
