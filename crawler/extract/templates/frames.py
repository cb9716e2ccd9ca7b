"""The *frame* of a page of reviews: all that stands before its first review and after its last.

The general reader looks there for more reviews, for what the list is about, and for the next page. A frame
needs no reading if it links to the next page in a known way, and each *run* of its tags has been seen in a
frame where the general reader found nothing else. A tag counts by its *shape*, which leaves out what differs
from page to page. Runs are short enough for a pager or a side bar to vary, and long enough to tell where a
tag stands.
"""

import re
from collections.abc import Container, Iterator
from functools import lru_cache
from html import unescape
from typing import NamedTuple
from urllib.parse import urljoin
from zlib import crc32

from crawler.extract.reviews.belonging import topic_of_heading
from crawler.extract.templates.lessons import Lesson, Teach, digest
from crawler.urls import origin_of

_RUN = 6  # tags
_MOST_RUNS, _MOST_UNPROVEN = 20_000, 30
_REMEMBERED = 8192
_LONG_TAG = 1_000  # characters, with its text; too many to remember
_VARYING = re.compile(
    r"""\d+|\s(?:href|src|srcset|content|title|alt|value|style|action|datetime|nonce|aria-label|on\w+|data-[\w-]+)"""
    r"""=(?:"[^"]*"?|'[^']*'?|\S*)"""
)
_DIGITS = re.compile(r"(\d{1,18})", re.ASCII)
_BEFORE_A_NUMBER = 8  # characters that say what it counts, such as "page="
_HREF = re.compile(r"""\shref=["']?([^\s"'#>]+)""")
_ROOT = re.compile(r"<(html[^>]{0,500})", re.IGNORECASE)


class Link(NamedTuple):
    url: str
    run: int
    step: str


class Frame:
    def __init__(self, head: str, tail: str, url: str, language: str) -> None:
        """`language` stands for the one that its dates were read in, which `<html>` may contradict."""
        self._url = url
        root = _ROOT.search(head)
        # Each tag has the text that follows it. Two more stand for the language and the list.
        self._tags = [
            *[f"{language} {root and root[1]}"] * _RUN,
            *head.split("<"),
            "reviews",
            *tail.split("<"),
        ]
        self._shapes = [_remembered_shape(tag) if len(tag) < _LONG_TAG else _shape(tag) for tag in self._tags]
        # Each ends at a tag. A tuple of numbers has the same hash in every process.
        self.runs = list(map(hash, zip(*(self._shapes[start:] for start in range(_RUN)), strict=False)))

    def links(self, among: Container[int]) -> Iterator[Link]:
        """Those that end one of these runs, and whose address follows from the page's."""
        for place, run in enumerate(self.runs, _RUN - 1):
            if run in among and (href := _HREF.search(self._tags[place])):
                url = _resolved(self._url, unescape(href[1]))
                if step := _step(self._url, url):
                    yield Link(url, run, step)


class Frames:
    """One shop's."""

    def __init__(self, teach: Teach) -> None:
        self._teach = teach
        self._runs: set[int] = set()
        self._steps: dict[int, set[str]] = {}  # to the next page, by the run that its link ends
        self._unproven: list[Lesson] = []  # a shop with a random name in each frame must not flood the fleet
        self.is_refuted = False

    def next_url(self, frame: Frame) -> str | None:
        """None unless the frame needs no reading."""
        if not self._runs.issuperset(frame.runs):
            return None
        url = next(
            (link.url for link in frame.links(self._steps) if link.step in self._steps[link.run]), None
        )
        while url and self._unproven:
            self._teach(self._unproven.pop())
        return url

    def learn(self, frame: Frame, next_url: str) -> None:
        """The general reader has found nothing in it but this link."""
        # It heeds a pager's "Next" before its numbers, and those before a <link> in the head.
        links = [link for link in frame.links(set(frame.runs)) if link.url == next_url]
        if not links or len(frame.runs) > _MOST_RUNS:
            return
        link = links[-1]
        if len(self._runs) > _MOST_RUNS or len(self._unproven) > _MOST_UNPROVEN:
            self._runs, self._steps, self._unproven = set(), {}, []
        new = sorted(set(frame.runs) - self._runs)
        if new or link.step not in self._steps.get(link.run, ()):
            self._unproven.append(["frame", new, link.run, link.step])
            self.adopt(self._unproven[-1])

    def refute(self) -> None:
        self.is_refuted = True
        self._teach(["frames refuted"])

    def adopt(self, lesson: Lesson) -> None:
        match lesson:
            case ["frame", runs, run, step]:
                self._runs.update(runs)
                self._steps.setdefault(run, set()).add(step)
            case ["frames refuted"]:
                self.is_refuted = True


def _step(here: str, url: str) -> str | None:
    """A digest of how an address follows from another: by an ending, or by a rise in one of its numbers."""
    ours, theirs = _DIGITS.split(here), _DIGITS.split(url)
    if len(ours) != len(theirs):
        return digest(url.removeprefix(here)) if url.startswith(here) else None
    changed = [at for at, part in enumerate(ours) if part != theirs[at]]
    if len(changed) != 1 or changed[0] % 2 == 0:
        return None
    (at,) = changed
    rise = int(theirs[at]) - int(ours[at])
    return digest(f"{ours[at - 1][-_BEFORE_A_NUMBER:]} {rise} {len(ours) - at}") if rise > 0 else None


def _resolved(here: str, href: str) -> str:
    if href.startswith("/") and not (href.startswith("//") or "/." in href):
        return origin_of(here) + href
    try:
        return href if href.startswith(("http://", "https://")) else urljoin(here, href)
    except ValueError:
        return ""


def _shape(tag: str) -> int:
    """Of a text it keeps only whether there is one, and what it would say of the list as a heading."""
    markup, _, text = tag.partition(">")
    text = "" if markup.startswith(("script", "style")) else _DIGITS.sub("0", text.strip()[:_LONG_TAG])
    return crc32(f"{_VARYING.sub('', markup)} {text and _topic(text)}".encode(errors="replace"))


@lru_cache(maxsize=_REMEMBERED)
def _topic(text: str) -> bool | None:
    return topic_of_heading(unescape(text), is_main=False)


_remembered_shape = lru_cache(maxsize=_REMEMBERED)(_shape)
