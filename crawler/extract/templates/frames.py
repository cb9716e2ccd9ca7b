"""The *frame* of a page of reviews: all that stands before its first review and after its last.

The general reader looks there for more reviews, for what the list is about, and for the next page. A frame
needs no reading if it links to the next page in a known way, and has no tag but those of frames in which
the general reader found nothing else.
"""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from html import unescape
from urllib.parse import urljoin

from crawler.extract.reviews.belonging import topic_of_heading
from crawler.extract.templates.lessons import Lesson, Teach, digest

_MOST_SHAPES = 3_000
_REMEMBERED = 8192
_LONGEST_REMEMBERED = 1_000  # characters of a tag and its text
_VARYING = re.compile(
    r"""\d+|\s(?:href|src|srcset|content|title|alt|value|style|action|datetime|nonce|aria-label|on\w+|data-[\w-]+)"""
    r"""=(?:"[^"]*"?|'[^']*'?|\S*)"""
)
_DIGITS = re.compile(r"(\d{1,18})", re.ASCII)
_BEFORE_A_NUMBER = 8  # characters that say what it counts, such as "page="
_HREF = re.compile(r"""\shref=["']?([^\s"'#>]+)""")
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

    def links(self, among: Container[str]) -> Iterator[tuple[str, str, str]]:
        """Each link of such a shape that may lead on: its URL, its shape, and a digest of how it leads on."""
        for place, shape in enumerate(self._shapes):
            if shape in among and (href := _HREF.search(self._tags[place])):
                url = _resolved(self._url, unescape(href[1]))
                if step := _step(self._url, url):
                    # Its wrapper may say that it is disabled.
                    yield url, shape, digest(f"{self._shapes[place - 1]} {shape} {step}")


class Frames:
    """One shop's."""

    def __init__(self, teach: Teach) -> None:
        self._teach = teach
        self._shapes: set[str] = set()  # of tags, and of the ways to the next page
        self._links: set[str] = set()  # the shapes of the tags that have led there
        self.is_refuted = False

    def next_url(self, frame: Frame) -> str | None:
        """None unless the frame needs no reading."""
        if not frame.shapes <= self._shapes:
            return None
        return next((url for url, _, way in frame.links(self._links) if way in self._shapes), None)

    def learn(self, frame: Frame, next_url: str) -> None:
        """The general reader has found nothing in it but this link."""
        ways = {way: shape for url, shape, way in frame.links(frame.shapes) if url == next_url}
        new = (frame.shapes | ways.keys()) - self._shapes
        if ways and new and len(self._shapes) + len(new) <= _MOST_SHAPES:
            lesson = ["frame", sorted(new), sorted(ways.values())]
            self.adopt(lesson)
            self._teach(lesson)

    def refute(self) -> None:
        self.is_refuted = True
        self._teach(["frames refuted"])

    def adopt(self, lesson: Lesson) -> None:
        match lesson:
            case ["frame", shapes, links]:
                self._shapes.update(shapes)
                self._links.update(links)
            case ["frames refuted"]:
                self.is_refuted = True


def _step(here: str, url: str) -> str | None:
    """How an address follows from another: by an ending, or by a rise in one of its numbers."""
    ours, theirs = _DIGITS.split(here), _DIGITS.split(url)
    if len(ours) != len(theirs):
        return url.removeprefix(here) if url.startswith(here) else None
    changed = [at for at, part in enumerate(ours) if part != theirs[at]]
    if len(changed) != 1 or changed[0] % 2 == 0:
        return None
    (at,) = changed
    rise = int(theirs[at]) - int(ours[at])
    return f"{ours[at - 1][-_BEFORE_A_NUMBER:]} {rise} {len(ours) - at}" if rise > 0 else None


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
