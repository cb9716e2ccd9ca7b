"""One line of text from an element or from a string of markup."""

import html
import re

from selectolax.lexbor import LexborNode

_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,500}>")


def squeeze(text: str) -> str:
    return " ".join(text.split())


def plain(markup: str) -> str:
    """A short value without its tags and entities, which templates often encode twice."""
    if "&" in markup:
        markup = html.unescape(html.unescape(markup))
    return squeeze(_TAG.sub(" ", markup) if "<" in markup else markup)


def text_of(element: LexborNode) -> str:
    return squeeze(element.text())
