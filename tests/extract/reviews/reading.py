"""Small pages, and the reviews found on them."""

import json

from crawler.extract.document import Document
from crawler.extract.finish import finish
from crawler.extract.reviews import find_comments

URL = "https://shop.example/p/blue-kettle"


def page(body, language="en"):
    return f'<!doctype html><html lang="{language}"><body><h1>Blue Kettle</h1>{body}</body></html>'


def reviews_on(body, language="en", url=URL):
    return [finish(each) for each in find_comments(Document(page(body, language), url), url)]


def fields(comments, *names):
    return [tuple(getattr(each, name) for name in names) for each in comments]


def jsonld(data):
    text = json.dumps(data).replace("</", "<\\/")
    return f'<script type="application/ld+json">{text}</script>'


def block(author="Ada K.", body="Boils fast.", stars=4, date="2024-03-05", more="", attributes=""):
    return (
        f'<div class="review" {attributes}><span class="author">{author}</span>'
        f'<span class="stars" aria-label="{stars} out of 5 stars"></span><time>{date}</time>'
        f'<p class="review-text">{body}</p>{more}</div>'
    )
