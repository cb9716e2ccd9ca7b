"""The limits of size and nesting, checked before parsing: the parser's own cost grows with depth squared."""

import re

MAX_CHARACTERS = 16_000_000
MAX_TAGS = 200_000
MAX_DEPTH = 1_000
# A parser reopens every unclosed <b> or <font> in each later block, so a small page can make a vast tree.
MAX_REOPENED = 1_000_000

_TAG = re.compile(
    r"<(?:!--(?:[^-]++|-(?!->))*+"
    r"|(?i:script)\b(?:[^<]++|<(?!/(?i:script)))*+"
    r"|(/?[a-zA-Z][^\s/<>]*+))"
)
# Void elements, those whose end tag is optional, and the shapes that SVG closes with a slash.
_FLAT = frozenset(
    re.findall(
        r"\w+",
        "area base br col embed hr img input link meta param source track wbr "
        "p li dd dt td th tr tbody thead tfoot colgroup option optgroup "
        "path circle rect line polygon polyline ellipse stop use",
    )
)
_CONTAINERS = frozenset(["div", "section", "article", "ul", "ol", "table", "form", "nav", "svg", "button"])
_FORMATTING = frozenset(["b", "big", "code", "em", "font", "i", "s", "small", "strike", "strong", "tt", "u"])


def exceeded_limit(html: str) -> str | None:
    """The limit that a page is past, in words for the user."""
    if len(html) > MAX_CHARACTERS:
        return f"page is longer than the limit of {MAX_CHARACTERS:,} characters"
    tags = html.count("<")
    if tags > MAX_TAGS:
        return f"page has more than the limit of {MAX_TAGS:,} tags"
    if tags > MAX_DEPTH and _too_deep(" ".join(_TAG.findall(html)).lower().split()):
        return f"page is nested past the limit of {MAX_DEPTH:,} levels, or leaves too many tags unclosed"
    return None


def _too_deep(tags: list[str]) -> bool:
    stack: list[str] = []
    unclosed = reopened = 0
    for tag in tags:
        if tag[0] != "/":
            reopened += unclosed
            if tag not in _FLAT:
                stack.append(tag)
                unclosed += tag in _FORMATTING
                if len(stack) > MAX_DEPTH:
                    return True
            continue
        name = tag[1:]
        if unclosed and name in _FORMATTING:
            unclosed -= 1
        if stack and stack[-1] == name:
            stack.pop()
        elif name in _CONTAINERS and name in stack:
            while stack.pop() != name:
                pass
    return reopened > MAX_REOPENED
