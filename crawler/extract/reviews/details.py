"""What a shop prints about a review: the variant that was bought, readers' votes and the author's photos.

None of it is the review's text. Votes change from day to day, so a text that held them would seem edited.
"""

import re
from collections import Counter
from itertools import takewhile

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.reviews import roles
from crawler.extract.reviews.byline import read_byline
from crawler.extract.reviews.lines import LONGEST_FACT, Line
from crawler.extract.reviews.words import COUNTED_VOTES, FURNITURE, VARIANT, is_detail
from crawler.extract.values.text import squeeze
from crawler.extract.visible.zones import ancestors, names
from crawler.extract.words import any_word, word_list
from crawler.items import Comment

MAX_PHOTOS = 20

_NAMED_TEXTS = (roles.BODY, roles.MARKED_BODY)
_MAY_HOLD_DETAILS = frozenset((roles.PLAIN, roles.TEXT, roles.ASIDE, *_NAMED_TEXTS))
_HELPFUL = re.compile(any_word("reviews.helpful"))
_VOTING = word_list("review_names.voting")
_COUNTERS = ", ".join(["button", *(f'[class*="{stem}" i]' for stem in _VOTING)])
_COUNTER = re.compile(r"[^\d/]{0,25}(\d{1,6})\W{0,3}")
_FOR = re.compile(rf"(?<![a-z]){any_word('reviews.helpful', 'review_names.vote_for')}(?![a-z])")
_AGAINST = re.compile(rf"(?<![a-z]){any_word('review_names.vote_against')}(?![a-z])")
_PHOTO = re.compile(any_word("review_names.photo"))
_NO_PHOTO = re.compile(any_word("review_names.not_a_photo"))
_IMAGE_FILE = re.compile(r"(?i)^[^?]*\.(?:jpe?g|png|webp|avif)(?:\?|$)")
_ADDRESSES = word_list("product_names.image_attributes")
_NAMED_WITHIN = 4  # levels from a picture up


def take_variant(lines: list[Line], comment: Comment) -> list[Line]:
    """Returns the lines less those about the variant or the votes, which may also open or end the text."""
    kept: list[Line] = []
    variant: list[str] = []
    for line in lines:
        if line.role is roles.VARIANT:
            is_a_label = line.text.endswith(":") and not VARIANT.match(f"{line.text} X")  # "Item type:"
            variant += [] if is_a_label else [line.text]
        elif line.role in _MAY_HOLD_DETAILS and ("\n" in line.text or line.role not in _NAMED_TEXTS):
            text, notes = _apart(line.text, fewest=line.role in _NAMED_TEXTS)
            variant += [note for note in notes if VARIANT.match(note)]
            kept += [Line(line.role, text, line.element)] * bool(text) if notes else [line]
            kept += [Line(roles.ASIDE, note, line.element) for note in notes if not is_detail(note)]
        else:
            kept.append(line)
    comment.variant = " | ".join(dict.fromkeys(variant)).replace(": | ", ": ") or None
    return kept


def _apart(text: str, *, fewest: int) -> tuple[str, list[str]]:
    """The author's lines, of which `fewest` stay even if they are "Size: Perfect", and the shop's notes."""
    if "\n" not in text:
        return ("", [text]) if is_detail(text) else (text, [])
    lines = text.split("\n")
    start = _count_notes(lines[: len(lines) - fewest])
    end = len(lines) - _count_notes(lines[start + fewest :][::-1])
    return "\n".join(lines[start:end]), lines[:start] + lines[end:]


def _count_notes(lines: list[str]) -> int:
    """Up to the last detail that only a badge or a button's label, such as "Report", stands before."""
    count = 0
    for place, line in enumerate(lines, 1):
        if is_detail(line):
            count = place
        elif len(line) > LONGEST_FACT or (read_byline(line).rest and not FURNITURE.fullmatch(line)):
            break
    return count


def add_votes_and_photos(comment: Comment, block: LexborNode, document: Document) -> None:
    markup = (block.html or "").lower()
    if comment.helpful is None and (
        any(map(markup.__contains__, _VOTING)) or _HELPFUL.search(block.text().lower())
    ):
        comment.helpful = votes_in(block)
    if "<img" in markup and not comment.images:
        urls = filter(None, map(document.absolute, photos_in(block)))
        comment.images = list(dict.fromkeys(urls))[:MAX_PHOTOS]


def drop_shared_photos(comments: list[Comment]) -> None:
    """A picture that several authors have is the theme's."""
    with_photos = [each for each in comments if each.images]
    authors = Counter(url for url, _ in {(url, each.author) for each in with_photos for url in each.images})
    for comment in with_photos:
        comment.images = [url for url in comment.images if authors[url] == 1]


def votes_in(block: LexborNode) -> int | None:
    """From "12 people found this helpful", or else from the first counter that is not of votes against."""
    if found := COUNTED_VOTES.search(squeeze(block.text(separator=" "))):
        return int(re.sub(r"\D", "", found[1] or found[2]) or 1)
    for element in block.css(_COUNTERS):
        if counter := _COUNTER.fullmatch(text := squeeze(element.text(separator=" "))):
            said = f"{names(element)} {text} {' '.join(filter(None, element.attributes.values()))}".lower()
            if _AGAINST.search(said):
                return None
            if _FOR.search(said):
                return int(counter[1])
    return None


def photos_in(block: LexborNode) -> list[str]:
    """Pictures that link to their full size, or are named as photos. One before any text is a portrait."""
    addresses = []
    is_past_text = False
    for node in block.traverse(include_text=True, skip_empty=True):
        is_past_text |= node.is_text_node
        if node.tag != "img":
            continue
        around = list(takewhile(lambda each: each.mem_id != block.mem_id, ancestors(node, _NAMED_WITHIN)))
        links = (each.attrs.get("href") or "" for each in around if each.tag == "a")
        full_size = next(filter(_IMAGE_FILE.search, links), None)
        address = full_size or next(filter(None, map(node.attrs.get, _ADDRESSES)), "")
        named = " ".join(map(names, around))
        is_photo = full_size or (is_past_text and _PHOTO.search(named))
        if is_photo and not _NO_PHOTO.search(f"{named} {address.rpartition('/')[2].lower()}"):
            addresses.append(address)
    return addresses
