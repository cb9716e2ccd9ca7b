"""Reviews that a list cuts short with an ellipsis, and links to their whole text."""

import re
from collections import Counter

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.finish import CutText
from crawler.extract.reviews.addresses import NOT_FOR_READING, shows_one_review, usable
from crawler.extract.reviews.runs import Run
from crawler.extract.words import any_word
from crawler.items import Comment

_LONGEST_LABEL = 30
# The link's own label may follow the dots.
_ELLIPSIS = re.compile(rf"(?:…|\.\.)[\])]?\s*([^.…]{{0,{_LONGEST_LABEL}}})$")
_WHOLE = re.compile(any_word("review_links.whole"))
_NOT_LETTERS = re.compile(r"[\W_]+")
_BROKEN_END = 6  # letters; a cut may fall within an entity or a character


def letters(text: str | None) -> str:
    """A text less its case, spacing and punctuation, in which two sources often differ."""
    return _NOT_LETTERS.sub("", text).casefold() if text else ""


def is_cut(text: str) -> bool:
    return _ellipsis_at(text) is not None


def opening_of(text: str) -> str:
    """The letters that the whole text must begin with."""
    kept = letters(text[: _ellipsis_at(text)])
    return kept[: max(len(kept) - _BROKEN_END, len(kept) // 2)]


def link_cut_texts(found: list[tuple[LexborNode, Comment]], runs: dict[int, Run], document: Document) -> None:
    """Marks each such text with its link. One that several reviews share leads to a list."""
    cut = [
        (comment, whole_text_link(runs.get(block.mem_id) or [block], document))
        for block, comment in found
        if is_cut(comment.body or "")
    ]
    uses = Counter(url for _, url in cut)
    for comment, url in cut:
        if url and uses[url] == 1 and comment.body and opening_of(comment.body):
            comment.body = CutText(comment.body, url)


def _ellipsis_at(text: str) -> int | None:
    end = text[-2 * _LONGEST_LABEL :]
    found = _ELLIPSIS.search(end) if ".." in end or "…" in end else None
    if found and (not found[1] or _WHOLE.search(found[1].lower())):
        return len(text) - len(end) + found.start()
    return None


def whole_text_link(run: Run, document: Document) -> str | None:
    """A link that says "read more", or else one to a numbered review, such as the author's name may be."""
    unlabelled = None
    for link in (link for element in run for link in element.css("a[href]")):
        label = link.text(strip=True).lower()
        if not (url := usable(document, link.attributes["href"])) or NOT_FOR_READING.search(label):
            continue
        if len(label) <= _LONGEST_LABEL and (_WHOLE.search(label) or label in ("...", "…")):
            return url
        if shows_one_review(url, document):
            unlabelled = unlabelled or url
    return unlabelled
