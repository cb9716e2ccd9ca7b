"""What one page of a shop's sample adds to the layout of its reviews."""

from hashlib import blake2b

from crawler.extract.document import Document
from crawler.extract.finish import Markup, plain_text
from crawler.extract.layout.reviews import ReviewObservation
from crawler.extract.page import Page
from crawler.items import Comment


def observe_review(document: Document, page: Page) -> ReviewObservation | None:
    """`page` is what the document was read as, with no layout."""
    if not page.product:
        return None
    reviews = frozenset(_digest(each) for each in page.comments if each.body or each.title)
    return ReviewObservation(page.product.name or document.url, reviews)


def without_the_themes(comments: list[Comment], document: Document) -> list[Comment]:
    layout = document.layout and document.layout.reviews
    return [each for each in comments if _digest(each) not in layout.theme] if layout else comments


def _digest(comment: Comment) -> str:
    """Without the date, which a theme may fill with today's."""
    text = comment.body or comment.title
    said = f"{comment.author} {plain_text(text) if type(text) is Markup else text}"
    return blake2b(said.encode(errors="replace"), digest_size=8).hexdigest()
