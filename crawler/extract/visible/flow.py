"""The visible text as one string, so that a pattern can run over it and lead back to the elements."""

import re
from bisect import bisect_right
from itertools import accumulate

from propcache import cached_property
from selectolax.lexbor import LexborHTMLParser, LexborNode

Span = tuple[int, int]

_SILENT = frozenset(["script", "style", "textarea", "title", "iframe"])
_INVISIBLE = re.compile("[\u200b\u200e\u200f\ufeff]")


def _has_content(element: LexborNode) -> bool:
    return (child := element.first_child) is not None and not child.is_empty_text_node


class Flow:
    """`text` holds each text node between two line breaks. Positions and spans count its characters."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._ends: dict[int, int] = {}
        line_of: dict[int, int] = {}
        lines: list[str] = []
        nodes: list[LexborNode] = []
        count = 0
        opened: LexborNode | None = None  # the element just before, if no text has come since
        for node in tree.body.traverse(include_text=True, skip_empty=True) if tree.body else ():
            if not node.is_text_node:
                line_of[node.mem_id] = count
                opened = node
                continue
            is_silent = opened is not None and opened.tag in _SILENT and _has_content(opened)
            opened = None
            if not is_silent and (line := " ".join((node.text_content or "").split())):
                line_of[node.mem_id] = count
                lines.append(line if line.isascii() else _INVISIBLE.sub("", line).strip())
                nodes.append(node)
                count += 1
        self._line_of, self._nodes, self.lines = line_of, nodes, lines
        self.starts = list(accumulate([len(line) + 1 for line in lines], initial=1))
        self.text = "\n".join(["", *lines, ""])

    @cached_property
    def lower(self) -> str:
        # İ is the one letter whose lower case is longer, which would shift every position after it.
        return self.text.replace("İ", "i").lower()

    def line_at(self, position: int) -> int:
        return max(min(bisect_right(self.starts, position), len(self.lines)) - 1, 0)

    def element_at(self, position: int) -> LexborNode:
        node = self._nodes[self.line_at(position)]
        return node.parent or node

    def start(self, element: LexborNode) -> int:
        return self.starts[self._line_of.get(element.mem_id, 0)]

    def span(self, element: LexborNode) -> Span:
        key = element.mem_id
        return self.starts[self._line_of.get(key, 0)], self._ends.get(key) or self._end(element)

    def text_in(self, element: LexborNode, limit: int = 500) -> str:
        start, end = self.span(element)
        return self.text[start : min(end, start + limit)].replace("\n", " ").strip()

    def _end(self, element: LexborNode) -> int:
        """An element ends where the next one starts."""
        path = []
        node: LexborNode | None = element
        end = None
        while node is not None and (end := self._ends.get(node.mem_id)) is None:
            path.append(node.mem_id)
            sibling = node.next
            while sibling is not None and sibling.mem_id not in self._line_of:
                sibling = sibling.next
            if sibling is not None:
                end = self.start(sibling)
                break
            node = node.parent
        end = len(self.text) if end is None else end
        for key in path:
            self._ends[key] = end
        return end
