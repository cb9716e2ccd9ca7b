"""The page of one review that a list cut short. The source's argument is the text as the list gave it."""

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.finish import finish_all
from crawler.extract.kinds.obstacles import find_obstacle
from crawler.extract.page import ReviewPage
from crawler.extract.reviews.cut_texts import is_cut, letters, opening_of
from crawler.extract.reviews.prose import INLINE, paragraphs
from crawler.extract.sources.answer import Fetched
from crawler.extract.sources.html import comments_in
from crawler.items import Comment

_PROSE_TAGS = INLINE | {"p", "br"}


def read(fetched: Fetched) -> ReviewPage:
    """Gives that one review. Boxes beside it may hold others, and a teaser of this one."""
    document, opening = fetched.document(), opening_of(fetched.argument or "")
    if document.refusal:
        return ReviewPage(obstacle=document.refusal)
    found = [
        each for each in finish_all(comments_in(document, fetched)) if letters(each.body).startswith(opening)
    ]
    if all(is_cut(each.body or "") for each in found):
        found += [Comment(product_url=fetched.product_url, body=text) for text in _texts(document, opening)]
    if not found:
        return ReviewPage(obstacle=find_obstacle(document))
    return ReviewPage(comments=[max(found, key=lambda each: len(letters(each.body)))])


def _texts(document: Document, opening: str) -> list[str]:
    """A lone review may be laid out too plainly to be recognised, but its first words are known."""
    texts = []
    for node in document.tree.body.traverse(include_text=True) if document.tree.body else ():
        start = letters(node.text_content) if node.is_text_node else ""
        if (
            start
            and start[: len(opening)] == opening[: len(start)]
            and (holder := _prose_around(node, opening))
        ):
            texts.append(paragraphs(holder))
    return texts


def _prose_around(text: LexborNode, opening: str) -> LexborNode | None:
    """The outermost element that begins with the opening, and holds nothing but paragraphs."""
    holder, element = None, text.parent
    while element is not None and element.tag not in ("script", "body"):
        if holder and any(child.tag not in _PROSE_TAGS for child in element.iter()):
            break
        if letters(element.text()).startswith(opening):
            holder = element
        if element.tag not in _PROSE_TAGS:
            break
        element = element.parent
    return holder
