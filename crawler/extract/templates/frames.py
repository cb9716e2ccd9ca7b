"""The *frame* of a page of reviews: all that stands before its first review and after its last.

The general reader looks there for more reviews, for what the list is about, and for the next page. A frame
needs no reading if it links to the next page in a known way, and has no tag but those of frames in which
the general reader found nothing else.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from urllib.parse import urljoin

from crawler.extract.page_numbers import one_page_on, page_number
from crawler.extract.reviews.belonging import topic_of_heading
from crawler.extract.templates.lessons import Lesson, Teach, digest

_MOST_SHAPES = 3_000
_REMEMBERED = 8192
_LONGEST_REMEMBERED = 1_000  # characters of a tag and its text
_VARYING = re.compile(
    r"""\d+|\s(?:href|src|srcset|content|title|alt|value|style|action|datetime|nonce|aria-label|on\w+|data-[\w-]+)"""
    r"""=(?:"[^"]*"?|'[^']*'?)"""
)
_DIGITS = re.compile(r"\d+")
_HREF = re.compile(r'href="([^"#]+)')
_ROOT = re.compile(r"<(html[^>]{0,500})", re.IGNORECASE)


class Frame:
    def __init__(self, html: str, url: str, language: str) -> None:
        """`language` stands for the one that its dates were read in, which `<html>` may contradict."""
        self._url = url
        self._tags = html.split("<")  # each with the text that follows it
        self._shapes = [
            _remembered_shape(tag) if len(tag) < _LONGEST_REMEMBERED else _shape(tag) for tag in self._tags
        ]
        root = _ROOT.search(html)
        self.shapes = {*self._shapes, _remembered_shape(f"{language} {root and root[1]}")}

    def onward_links(self) -> Iterator[tuple[str, str]]:
        """Each link to this address's next page, and its shape. Its wrapper may say that it is disabled."""
        here = self._url
        following = one_page_on(here)
        digits = str((page_number(here) or 1) + 1)
        for place, tag in enumerate(self._tags):
            if digits in tag and (href := _HREF.search(tag)) and digits in href[1]:
                url = _resolved(here, unescape(href[1]))
                if url == following or (not following and url.startswith(here) and page_number(url) == 2):
                    ending = "" if following else url.removeprefix(here)
                    yield url, digest(f"{self._shapes[place - 1]} {self._shapes[place]} {ending}")


class Frames:
    """One shop's."""

    def __init__(self, teach: Teach) -> None:
        self._teach = teach
        self._shapes: set[str] = set()
        self.is_refuted = False

    def next_url(self, frame: Frame) -> str | None:
        """None unless the frame needs no reading."""
        if not frame.shapes <= self._shapes:
            return None
        return next((url for url, shape in frame.onward_links() if shape in self._shapes), None)

    def learn(self, frame: Frame, next_url: str) -> None:
        """The general reader has found nothing in it but this link."""
        links = {shape for url, shape in frame.onward_links() if url == next_url}
        new = (frame.shapes | links) - self._shapes
        if links and new and len(self._shapes) + len(new) <= _MOST_SHAPES:
            self._shapes |= new
            self._teach(["frame", sorted(new)])

    def refute(self) -> None:
        self.is_refuted = True
        self._teach(["frames refuted"])

    def adopt(self, lesson: Lesson) -> None:
        match lesson:
            case ["frame", shapes]:
                self._shapes.update(shapes)
            case ["frames refuted"]:
                self.is_refuted = True


def _resolved(here: str, href: str) -> str:
    if href.startswith("/") and not (href.startswith("//") or "/." in href):
        return "/".join(here.split("/", 3)[:3]) + href
    try:
        return href if href.startswith(("http://", "https://")) else urljoin(here, href)
    except ValueError:
        return ""


def _shape(tag: str) -> str:
    """A tag less what differs from page to page, and what its text would say of the list as a heading."""
    markup, _, text = tag.partition(">")
    is_code = markup.startswith(("script", "style"))
    return _digest_of(
        _VARYING.sub("", markup), "" if is_code else _DIGITS.sub("0", text[:_LONGEST_REMEMBERED])
    )


@lru_cache(maxsize=_REMEMBERED)
def _digest_of(markup: str, text: str) -> str:
    return digest(f"{markup} {topic_of_heading(unescape(text), is_main=False)}")


_remembered_shape = lru_cache(maxsize=_REMEMBERED)(_shape)
