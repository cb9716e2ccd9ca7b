"""The visible text as one string, so that a pattern can run over it and lead back to the elements."""

from bisect import bisect_right
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

Span = tuple[int, int]

_DIRECTION_MARKS = ("\u200e", "\u200f", "\u200b")


class Flow:
    """`text` holds a line for each text node. Positions and spans count its characters."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._nodes: list[LexborNode] = []
        self._line_of: dict[int, int] = {}
        self._ends: dict[int, int] = {}
        lines: list[str] = []
        silent = {
            child.mem_id
            for element in tree.css("script, style, textarea, title, iframe")
            if (child := element.first_child)
        }
        line_of, nodes = self._line_of, self._nodes
        for node in tree.body.traverse(include_text=True, skip_empty=True) if tree.body else ():
            if not node.is_text_node:
                line_of[node.mem_id] = len(lines)
            elif node.mem_id not in silent and (line := " ".join((node.text_content or "").split())):
                if not line.isascii():
                    for mark in _DIRECTION_MARKS:
                        line = line.replace(mark, "").strip()
                line_of[node.mem_id] = len(lines)
                lines.append(line)
                nodes.append(node)
        self.lines = lines
        self.starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        self.text = "\n".join([*lines, ""])
        # İ is the one letter whose lower case is longer, which would shift every position after it.
        self.lower = self.text.replace("İ", "i").lower()

    def line_at(self, position: int) -> int:
        return min(bisect_right(self.starts, position), len(self.lines)) - 1

    def element_at(self, position: int) -> LexborNode:
        node = self._nodes[self.line_at(position)]
        return node.parent or node

    def start(self, element: LexborNode) -> int:
        return self.starts[self._line_of.get(element.mem_id, 0)]

    def span(self, element: LexborNode) -> Span:
        return self.start(element), self._end(element)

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
