"""Reviews with no id and no name that agree in everything, on different pages of one list.

The store takes such a pair for one review seen twice, unless one page gives both. A list that ends at its
declared total has shown nothing twice, so its last page gives them together.
"""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from zlib import crc32

import msgspec

from crawler.extract.finish import CutText
from crawler.items import Comment
from crawler.store.reviews.similarity import is_named

_MOST = 300  # reviews that are remembered, since they travel with each request


class Twins(msgspec.Struct, frozen=True, omit_defaults=True):
    seen: tuple[int, ...] = ()  # a digest of each such review so far
    repeated: tuple[Comment, ...] = ()  # one of each kind that a later page has shown again

    def beside(self, last_page: Sequence[Comment]) -> list[Comment]:
        """The copies to emit with the last page, so that it has as many of each as the whole list."""
        missing = Counter(self.seen) - Counter(map(_digest, last_page)) if self.repeated else Counter()
        return [
            dataclasses.replace(each, review_id=None)
            for each in self.repeated
            for _ in range(missing[_digest(each)])
        ]


def twins_after(before: Twins | None, page: Sequence[Comment]) -> Twins | None:
    """None until a list has shown such a review, which most never do."""
    nameless = [
        (_digest(each), each) for each in page if not is_named(each.author) and type(each.body) is not CutText
    ]
    seen, kinds = (before.seen, before.repeated) if before else ((), ())
    repeated = {_digest(each): each for each in kinds}
    repeated |= {digest: dataclasses.replace(each) for digest, each in nameless if digest in seen}
    # One that has an id counts only as the twin of one that has none.
    seen += tuple(digest for digest, each in nameless if not each.review_id or digest in repeated)
    return Twins(seen[-_MOST:], tuple(repeated.values())[:_MOST]) if seen else None


def _digest(comment: Comment) -> int:
    said = f"{comment.author} {comment.published} {comment.rating} {comment.title} {comment.body}"
    return crc32(said.encode(errors="replace"))
