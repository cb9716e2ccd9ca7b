"""What passes between a browser, which knows nothing of shops, and the code that reads its pages."""

from collections.abc import Hashable
from typing import NamedTuple

MARK = "data-crawler-control"  # the browser numbers the visible ones with this attribute
CLICKABLE = (
    'button, summary, a:is(:not([href]), [href=""], [href^="#"], [href^="javascript"]), [onclick], '
    '[role="button"], [role="tab"], input[type="button"], :is(div, span, li)[class*="more" i]'
)


class Snapshot(NamedTuple):
    url: str
    html: str


class Typing(NamedTuple):
    """Words for a search box that only a script can submit."""

    selector: str  # CSS; its first visible match is the box
    text: str


class Submitted(NamedTuple):
    """Where the page went to search for them. It has not been fetched."""

    method: str
    url: str
    body: bytes = b""


class Progress(NamedTuple):
    """A snapshot as its reader sees it."""

    found: frozenset[Hashable]  # stands for each thing of value, such as a product link or a review
    is_shell: bool = False
    wants_more: bool = False  # nothing says that this is all
    promises_more: bool = False  # something says that it is not
    controls: tuple[int, ...] = ()  # the numbers of the buttons that may bring more, the likeliest first
    obstacle: str | None = None
    typing: Typing | None = None  # to do in place of scrolling and clicking
