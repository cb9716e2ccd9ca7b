"""What a visitor sees of one page. Each part is worked out when a reader first asks for it."""

from bisect import bisect_left
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from propcache import cached_property
from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.context import Card
from crawler.extract.values.text import are_alike
from crawler.extract.visible.flow import Flow, Span
from crawler.extract.visible.heading import heading_opening_with, heading_text, line_like, main_heading
from crawler.extract.visible.prices import PrintedPrice, printed_prices
from crawler.extract.visible.zones import HIDDEN, NAVIGATION, OVERLAY, RELATED, Zones

T = TypeVar("T")

BLANK = "\x01"  # stands for each character of the frame, once that is taken out
OPENING = 5_000  # characters
_A_PARAGRAPH = 200  # a longer line is prose, not a label or a name


class View:
    def __init__(
        self, tree: LexborHTMLParser, titles: str, card: Card | None = None, slot: str | None = None
    ) -> None:
        """`slot` selects the heading on the shop's other product pages."""
        self._found: dict[object, Any] = {}
        self._slot = slot
        self._tree = tree
        self._titles = titles
        self._card_name = card and card.name

    def lasting(self, reader: Callable[..., T], page: object, *arguments: Hashable) -> T:
        """`reader(page, *arguments)`, for a reader that depends on the page and its heading alone."""
        key = reader, arguments
        if key not in self._found:
            self._found[key] = reader(page, *arguments)
        found: T = self._found[key]
        return found

    def unless_same_as(self, old: "View") -> "View":
        """For a page that is read again: its old view, with all its work, unless the heading differs."""
        vars(self).update({name: vars(old)[name] for name in ("flow", "prices") if name in vars(old)})
        if (self._slot, self._card_name) == (old._slot, old._card_name):
            return old
        ids = [each.heading and each.heading.mem_id for each in (self, old)]
        return old if ids[0] == ids[1] else self

    @cached_property
    def flow(self) -> Flow:
        return Flow(self._tree)

    @property
    def has_flow(self) -> bool:
        return "flow" in vars(self)

    @cached_property
    def heading(self) -> LexborNode | None:
        """What names the page: by the layout or its titles, unless its card names something else."""
        usual = self._tree.css(self._slot) if self._slot else []
        heading = (
            usual[0] if len(usual) == 1 and usual[0].text().strip() else self._heading_like(self._titles)
        )
        if not self._card_name or (heading and are_alike(heading_text(heading), self._card_name)):
            return heading
        by_card = heading_opening_with(self._tree, self._card_name) or self._heading_like(self._card_name)
        return by_card if by_card and are_alike(heading_text(by_card), self._card_name) else heading

    def _heading_like(self, name: str) -> LexborNode | None:
        heading, is_like = main_heading(self._tree, name)
        return heading if is_like else line_like(name, self.flow, self.count_prices) or heading

    @cached_property
    def zones(self) -> Zones:
        return Zones(self.heading, self._holds_most_prices)

    def _holds_most_prices(self, element: LexborNode) -> bool:
        return 2 * self.count_prices(self.flow.span(element)) > len(self.prices)

    @cached_property
    def prose(self) -> int:
        """How much of the text is in long paragraphs."""
        return sum(len(line) for line in self.flow.lines if len(line) > _A_PARAGRAPH and line[0] != BLANK)

    @cached_property
    def opening(self) -> str:
        """The start of the page's own text, in lower case: enough to tell a short page from a long one."""
        kept, length = [], 0
        for line, start in zip(self.flow.lines, self.flow.starts, strict=False):
            if not self.zones.of(self.flow.element_at(start)) & (NAVIGATION | HIDDEN | OVERLAY | RELATED):
                kept.append(line)
                if (length := length + len(line)) > OPENING:
                    break
        return "\n".join(kept).lower()

    @cached_property
    def prices(self) -> list[PrintedPrice]:
        return printed_prices(self.flow)

    @cached_property
    def _price_starts(self) -> list[int]:
        return [price.start for price in self.prices]

    def count_prices(self, span: Span) -> int:
        return bisect_left(self._price_starts, span[1]) - bisect_left(self._price_starts, span[0])

    def prices_in(self, span: Span) -> list[PrintedPrice]:
        first = bisect_left(self._price_starts, span[0])
        return self.prices[first : first + self.count_prices(span)]
