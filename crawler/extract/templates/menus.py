"""A shop's menus, which are often most of its pages' markup, and are cut out before a page is parsed.

A menu is an element that the general reader takes for navigation, that holds little but links, and whose
HTML is the same to the letter on several pages. One that differs by a letter, as after a change of theme,
stays in its page. A page that gives little without its menus is read whole, and so is a sample of the others:
one disagreement, and the shop's menus stay for good.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple, TypeVar

from crawler.extract.document import Document
from crawler.extract.templates.lessons import Lesson, Teach, digest, is_sampled
from crawler.extract.visible.zones import NAVIGATION

T = TypeVar("T")

_PAGES_ALIKE = 3
_PAGES_WITHOUT = 50  # that have none of the menus, after which the theme may have changed
_FEWEST_LINKS = 12  # a breadcrumb, a pager or a row of tabs has fewer
_MOST_MENUS, _MOST_CANDIDATES, _MOST_TAGS = 8, 64, 20_000  # these bound the work on a hostile page
_LONGEST_PAGE = 2_000_000  # a longer one may be past a limit, which its remainder would not show
_ANCHOR = 200  # characters; searching for a menu's whole text is slow
_MARK = "data-menu-mark"

_WRAPPER = re.compile(r"<(/?)(nav|header|footer|aside|div|ul)\b[^<>]{0,1000}>", re.IGNORECASE)
# A reader may want any of these, wherever it stands.
_READ_ANYWHERE = re.compile(
    r"<(?:script|style|link|meta|base|title|main|h1|select|template|textarea)\b|item(?:prop|scope)|crumb",
    re.IGNORECASE,
)


class Menu(NamedTuple):
    opening: str  # its first tag
    content: str

    @property
    def holds_only_links(self) -> bool:
        return self.content.count("<a ") >= _FEWEST_LINKS and not _READ_ANYWHERE.search(self.content)

    def replaced_in(self, html: str, content: str = "") -> str:
        start = html.find(self.opening + self.content[:_ANCHOR]) + len(self.opening)
        is_there = start >= len(self.opening) and html.startswith(self.content, start)
        return f"{html[:start]}{content}{html[start + len(self.content) :]}" if is_there else html


@dataclass(slots=True)
class _Theme:
    """Of one kind of page."""

    menus: list[Menu] = field(default_factory=list)  # until it is learnt, those on every page so far
    adopted: set[str] = field(default_factory=set)  # digests of the menus that other processes have learnt
    pages: int = 0  # that it was learnt from
    uses: int = 0
    misses: int = 0
    is_refuted: bool = False

    def learn(self, html: str, url: str) -> None:
        self.menus = [each for each in self.menus if each.content in html] if self.pages else _found(html)
        self.pages += 1
        if known := [each for each in self.menus if digest(each.content) in self.adopted]:
            self.menus, self.pages = known, _PAGES_ALIKE
        elif self.pages == _PAGES_ALIKE:
            self.menus = _in_navigation(self.menus, html, url)


class Menus:
    """One shop's. Each kind of page has its own menus, and its own checks."""

    def __init__(self, teach: Teach) -> None:
        self._teach = teach
        self._themes: defaultdict[str, _Theme] = defaultdict(_Theme)

    def adopt(self, lesson: Lesson) -> None:
        match lesson:
            case ["menu", kind, name]:
                self._themes[kind].adopted.add(name)
            case ["menus refuted", kind]:
                self._themes[kind].is_refuted = True

    def read(
        self, html: str, url: str, kind: str, read: Callable[[str], T], is_solid: Callable[[T], bool]
    ) -> T:
        """Gives what `read(html)` would."""
        theme = self._themes[kind]
        if theme.is_refuted or len(html) > _LONGEST_PAGE:
            return read(html)
        if theme.pages < _PAGES_ALIKE:
            if is_solid(whole := read(html)):
                theme.learn(html, url)
                for menu in theme.menus if theme.pages == _PAGES_ALIKE else ():
                    self._teach(["menu", kind, digest(menu.content)])
            return whole
        rest = html
        for menu in theme.menus:
            rest = menu.replaced_in(rest)
        if rest is html:
            theme.misses += 1
            if theme.misses == _PAGES_WITHOUT:
                theme.pages = theme.uses = theme.misses = 0
            return read(html)
        if not is_solid(reading := read(rest)):
            return read(html)
        theme.uses += 1
        if is_sampled(theme.uses) and (whole := read(html)) != reading:
            theme.is_refuted = True
            self._teach(["menus refuted", kind])
            return whole
        return reading


def _found(html: str) -> list[Menu]:
    """The elements that could be menus, the longest first."""
    opened: dict[str, list[re.Match[str]]] = {}
    spans = []
    for tag in islice(_WRAPPER.finditer(html), _MOST_TAGS):
        alike = opened.setdefault(tag[2].lower(), [])
        if not tag[1]:
            alike.append(tag)
        elif alike:
            spans.append((alike.pop(), tag.start()))
    spans.sort(key=lambda span: span[0].end() - span[1])
    menus = (Menu(opening[0], html[opening.end() : end]) for opening, end in spans[:_MOST_CANDIDATES])
    return [menu for menu in menus if menu.holds_only_links]


def _in_navigation(menus: list[Menu], html: str, url: str) -> list[Menu]:
    kept: list[Menu] = []
    for menu in menus:
        if len(kept) < _MOST_MENUS and not any(menu.content in other.content for other in kept):
            # The content stays, since a header is known for the page's own by its many links.
            document = Document(menu.replaced_in(html, f"<i {_MARK}></i>{menu.content}"), url)
            mark = document.tree.css_first(f"[{_MARK}]")
            if mark and document.view.zones.of(mark) & NAVIGATION:
                kept.append(menu)
    return kept
