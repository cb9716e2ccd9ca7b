"""The running text of an element, a line for each paragraph."""

from selectolax.lexbor import LexborNode

from crawler.extract.reviews import roles, words
from crawler.extract.reviews.roles import role_of

DEEPEST_IN_A_REVIEW = 24  # levels of elements
_SHORTEST_TEASER = 30  # two paragraphs may share a shorter opening by chance
_LONGEST_BUTTON = 25
_LONGEST_PROMPT = 200

INLINE = frozenset(
    [
        "a",
        "abbr",
        "b",
        "bdi",
        "code",
        "em",
        "font",
        "i",
        "mark",
        "q",
        "s",
        "small",
        "span",
        "strong",
        "sub",
        "sup",
        "u",
        "wbr",
        "img",
    ]
)


def paragraphs(element: LexborNode) -> str:
    """An element's text, a line for each paragraph, without its buttons and "read more" links."""
    first = element.first_child
    if first is not None and first.next is None and first.is_text_node:
        return " ".join((first.text_content or "").split())
    parts: list[str] = []
    _gather(element, parts, 0)
    return joined([" ".join(part.split()) for part in "".join(parts).split("\0")])


def joined(texts: list[str]) -> str:
    """Paragraphs as one text. A teaser that the full text repeats is dropped."""
    texts = [text for text in texts if text]
    if (
        len(texts) > 1
        and len(teaser := texts[0].rstrip(".… ")) > _SHORTEST_TEASER
        and texts[1].startswith(teaser)
    ):
        del texts[0]
    return "\n".join(texts)


def _gather(element: LexborNode, parts: list[str], depth: int) -> None:
    for child in element.iter(include_text=True):
        tag = child.tag or ""
        if tag == "-text":
            parts.append(child.text_content or "")
        elif depth < DEEPEST_IN_A_REVIEW and not _is_control(child, tag):
            # The shop's own note gets a line of its own, so that it can be told from the text.
            edge = "" if tag in INLINE and not words.is_detail(" ".join(child.text().split())) else "\0"
            parts.append(edge)
            _gather(child, parts, depth + 1)
            parts.append(edge)


def _is_control(element: LexborNode, tag: str) -> bool:
    role = role_of(tag, element.attributes if element.is_element_node else {})
    if role is roles.NOISE and tag in ("span", "div"):  # "more" may also name the folded rest of the text
        text = element.text().strip()
        return len(text) < _LONGEST_BUTTON or bool(words.FURNITURE.fullmatch(text[:_LONGEST_PROMPT]))
    if tag == "a" and words.FURNITURE.fullmatch(element.text().strip(" .…\n")[:_LONGEST_PROMPT]):
        return True
    return role in (roles.NOISE, roles.ASIDE, roles.VARIANT, roles.REPLY) or tag == "svg"
