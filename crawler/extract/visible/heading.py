"""The heading that names the page. Pages have several `<h1>`, or none."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from crawler.extract.text import MAX_LINE, share_in, squeeze, words
from crawler.extract.visible.zones import NAVIGATION, OVERLAY, RELATED, Zones, ancestors, names
from crawler.extract.words import any_word

_STAND_INS = (
    'h2, h3, [itemprop="name"], [class*="product" i]:is([class*="name" i], [class*="title" i]), '
    '[id*="name" i], [id*="title" i], .title, .name'
)
_NOT_THE_NAME = re.compile(any_word("product_names.not_the_heading"))
_LOGO = re.compile(any_word("product_names.logo"))
_CANDIDATES = 40


def main_heading(tree: LexborHTMLParser, titles: str) -> LexborNode | None:
    """The heading most like the titles that the page gives itself in `<head>`."""
    best, score = _best(tree.tags("h1"), titles)
    if score < 0.5 and tree.body:
        others = [element for element in tree.body.css(_STAND_INS)[:400] if not _is_linked(element)]
        other, likeness = _best(others, titles)
        if likeness >= (1.2 if best and score >= 0 else 0.9):
            return other
    return best if score > -1 else None


def heading_text(heading: LexborNode) -> str:
    """A heading's words, less those for screen readers and scripts."""
    parts = []
    for node in heading.traverse(include_text=True):
        if node.tag == "br":
            parts.append(" ")
        elif node.is_text_node and (parent := node.parent) and parent.tag not in ("script", "style", "title"):
            if parent.mem_id == heading.mem_id:
                parts.append(node.text_content or "")
            elif not _NOT_THE_NAME.search(names(parent)):
                gap = "" if parent.tag in ("sup", "sub", "b", "i", "em", "mark") else " "
                parts.append(f"{gap}{node.text_content}{gap}")
    return squeeze("".join(parts))[:MAX_LINE]


def _best(elements: list[LexborNode], titles: str) -> tuple[LexborNode | None, float]:
    best, best_score = None, -1.0
    zones = Zones(None)
    opening = " ".join(words(titles)[:3])
    for element in elements[:_CANDIDATES]:
        text = squeeze(element.text(separator=" ")[:MAX_LINE])
        if not text or len(text) > 400:
            continue
        score = share_in(text, titles) * (0.8 + min(len(text), 40) / 200) + 0.5 * share_in(opening, text)
        if _is_logo(element):
            score -= 2.5
        elif zones.of(element) & (NAVIGATION | OVERLAY | RELATED):
            score -= 0.3
        if score > best_score:
            best, best_score = element, score
    return best, best_score


def _is_logo(element: LexborNode) -> bool:
    link = element.css_first("a[href]") or next((a for a in ancestors(element, 2) if a.tag == "a"), None)
    to_home = link is not None and link.attributes.get("href") in ("/", "./", "index.html", "/index.php")
    return to_home or bool(_LOGO.search(names(element)))


def _is_linked(element: LexborNode) -> bool:
    return any(node.tag in ("a", "nav") for node in ancestors(element, 3)) or bool(element.css_first("a"))
