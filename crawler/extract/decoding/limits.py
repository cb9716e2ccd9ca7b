"""The limits of size and nesting, checked before parsing: the parser's own cost grows with depth squared."""

import re

MAX_CHARACTERS = 16_000_000
MAX_TAGS = 200_000
MAX_DEPTH = 1_000
MAX_ATTRIBUTES = 2_000
# A parser reopens every unclosed <b> or <font> in each later block, so a small page can make a vast tree.
MAX_REOPENED = 1_000_000

_SAMPLE_GAP = 2 * MAX_ATTRIBUTES
# Groups are atomic because Python before 3.11.5 mismatches possessive ones (gh-106052).
_ATTRIBUTE = r"""[\s/]*+[\w:@.-]++(?>\s*+=\s*+(?:"[^"]*+"|'[^']*+'|[^\s<>]*+)|)"""
_CROWDED_TAG = re.compile(rf"<[a-zA-Z][\w:-]*+(?:{_ATTRIBUTE}){{{MAX_ATTRIBUTES}}}")
_ORDINARY_TAGS = 12_000  # so few parse quickly however they are nested
_ORDINARY_LENGTH = 20  # characters for each tag; a page with fewer is little but tags
# Of identical tags, a parser reopens only three.
_FORMATTING_WITH_ATTRIBUTES = re.compile(r"<[bcefistuBCEFISTU](?i:|ig|ode|m|ont|mall|trike|trong|t)[\s/]")
_TAG = re.compile(
    r"<(?:!--(?s:.*?)(?=-->|\Z)"
    r"|(?i:script)\b(?>(?:[^<]++|<(?!/(?i:script)))*)"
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
    if _has_crowded_tag(html):
        return f"page has a tag with more than the limit of {MAX_ATTRIBUTES:,} attributes"
    if (
        tags > MAX_DEPTH
        and _may_be_costly(html, tags)
        and _too_deep(" ".join(_TAG.findall(html)).lower().split())
    ):
        return f"page is nested past the limit of {MAX_DEPTH:,} levels, or leaves too many tags unclosed"
    return None


def _has_crowded_tag(html: str) -> bool:
    """A parser compares each attribute with all before it. A tag that long cannot hide between samples."""
    for position in range(_SAMPLE_GAP, len(html), _SAMPLE_GAP):
        start = html.rfind("<", position - _SAMPLE_GAP, position)
        if start >= 0 and _CROWDED_TAG.match(html, start):
            return True
    return False


def _may_be_costly(html: str, tags: int) -> bool:
    """Following the nesting costs as much as parsing, and an ordinary page is cheap however it is nested."""
    if tags > _ORDINARY_TAGS or len(html) < _ORDINARY_LENGTH * tags:
        return True
    # Reopening is worst when half the tags are reopened in each of the other half.
    if (tags // 2) ** 2 <= MAX_REOPENED:
        return False
    return len(_FORMATTING_WITH_ATTRIBUTES.findall(html)) * tags > MAX_REOPENED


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
