"""What the page's own `<style>` elements cross out. Linked style sheets are never fetched."""

import re

from propcache import cached_property
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

_LAST_NAME = re.compile(r"[.#]([\w-]+)$")
_LONGEST_RULE = 1_000  # these bound the work on a hostile page
_MOST_RULES = 100


class Styles:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._matched: dict[str, set[int]] = {}

    def strikes(self, element: LexborNode) -> bool:
        if not self.rules:
            return False
        own = [*(element.attributes.get("class") or "").split(), element.id or ""]
        return any(element.mem_id in self._match(each) for name in own for each in self.rules.get(name, ()))

    @cached_property
    def rules(self) -> dict[str, list[str]]:
        """The selectors of the rules that draw a line through text, by the class or id that they end in."""
        selectors: dict[str, list[str]] = {}
        sheet = "".join(
            text for style in self._tree.tags("style") if "line-through" in (text := style.text())
        )
        for before in sheet.split("line-through", _MOST_RULES)[:-1]:
            rule = before[-_LONGEST_RULE:].rpartition("{")[0]
            for selector in re.split(r"[{}]|\*/", rule)[-1].split(","):
                if name := _LAST_NAME.search(selector.strip()):
                    selectors.setdefault(name[1], []).append(selector.strip())
        return selectors

    def _match(self, selector: str) -> set[int]:
        if selector not in self._matched and len(self._matched) < _MOST_RULES:
            try:
                self._matched[selector] = {element.mem_id for element in self._tree.css(selector)}
            except SelectolaxError:
                self._matched[selector] = set()
        return self._matched.get(selector, set())
