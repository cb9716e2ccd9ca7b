"""A pattern for the HTML of one review, drawn from the general reader's answer for it."""

import re
from dataclasses import dataclass, field
from html import unescape
from operator import itemgetter
from typing import Self

from selectolax.lexbor import LexborNode

from crawler.extract.reviews.dates import find_date, read_date
from crawler.extract.reviews.ids import ID_ATTRIBUTES
from crawler.extract.reviews.lines import Line
from crawler.extract.reviews.roles import Attributes
from crawler.extract.reviews.slots import INERT, SLOT, Binding, Slots, form, text_in
from crawler.items import Comment

_AGREEMENTS = 3  # with the general reader, before a template is trusted
_MOST_VARIANTS = 100

Values = tuple[str, ...]


@dataclass(slots=True, kw_only=True)
class Template:
    """All its markup must match to the letter. It gives up wherever the general reader might differ."""

    pattern: re.Pattern[str]
    bindings: list[Binding]  # whose slots are the pattern's groups
    ids: dict[str, int]  # the group of each attribute that may hold the review's id
    # The other slots, such as the stars, take few values. The general reader reads each set of them once.
    variant_of: itemgetter  # type: ignore[type-arg]
    echoes: list[int]  # but these count only by their `form`
    variants: dict[object, tuple[float | None, bool | None]] = field(default_factory=dict)
    agreements: int = 0
    is_refuted: bool = False

    @classmethod
    def drawn(cls, source: str, block: LexborNode, lines: list[Line], comment: Comment) -> Self | None:
        """`source` is the HTML as it was sent, from this block's start to the next one's."""
        slots = Slots(block, lines)
        parts = SLOT.split(source)
        openings, values = parts[1::3], parts[2::3]
        places = _places(slots, openings, values)
        found = slots.bindings(comment) or []
        if not found or any(slot not in places for binding in found for slot in binding.slots):
            return None
        bindings = [binding._replace(slots=[places[slot] for slot in binding.slots]) for binding in found]
        first_tag = len(SLOT.findall(source.partition(">")[0]))
        ids = {name: at for at in range(first_tag) if (name := openings[at].strip(' ="')) in ID_ATTRIBUTES}
        if ids.keys() != block.attributes.keys() & ID_ATTRIBUTES or "<script" in source.lower():
            return None
        read = {place for binding in bindings for place in binding.slots}
        read |= {places[slot] for slot in slots.unread() if slot in places}
        others = [
            at for at, value in enumerate(values) if at not in read and not INERT.match(openings[at] + value)
        ]
        loose = {places[slot] for slot in slots.loose() if slot in places}
        echoes = [at for at in others if at in loose and form(values[at], comment) != text_in(values[at])]
        others = [at for at in others if at not in echoes]
        parts[2::3] = ["([^<]*+)" if opening == ">" else '([^"]*+)' for opening in openings]
        pattern = "".join(part if place % 3 == 2 else re.escape(part) for place, part in enumerate(parts))
        # The last, empty group is there so that a variant never has no slots.
        return cls(
            pattern=re.compile(f"{pattern}()"),
            bindings=bindings,
            ids=ids,
            variant_of=itemgetter(*others, -1),
            echoes=echoes,
        )

    def read(self, values: Values, product_url: str, language: str | None) -> Comment | None:
        is_trusted = self.agreements >= _AGREEMENTS and not self.is_refuted
        comment = self._filled(values, product_url, language) if is_trusted else None
        if not (comment and (facts := self.variants.get(self._variant(values, comment)))):
            return None
        comment.rating, comment.verified = facts
        return comment

    def attributes(self, values: Values) -> Attributes:
        return {name: unescape(values[group]) for name, group in self.ids.items()}

    def agrees(self, values: Values, general: Comment, language: str | None) -> bool:
        """Compares itself with the general reader, and learns the variant. Giving up is no disagreement."""
        if self.is_refuted or not (comment := self._filled(values, general.product_url, language)):
            return True
        variant, facts = self._variant(values, comment), (general.rating, general.verified)
        comment.rating, comment.verified = self.variants.get(variant, facts)
        comment.review_id = general.review_id
        if comment == general and len(self.variants) < _MOST_VARIANTS:
            self.variants[variant] = facts
            self.agreements += 1
        return comment == general

    def _variant(self, values: Values, comment: Comment) -> object:
        variant = self.variant_of(values)
        return (variant, *[form(values[at], comment) for at in self.echoes]) if self.echoes else variant

    def _filled(self, values: Values, product_url: str, language: str | None) -> Comment | None:
        comment = Comment(product_url=product_url)
        for name, slots, read in self.bindings:
            value = read(values[slots[0]]) if len(slots) == 1 else read(*[values[slot] for slot in slots])
            if value is None:
                return None
            setattr(comment, name, value)
        if comment.published is None:  # the general reader then looks for a date in the author's name
            return None if find_date(comment.author or "") else comment
        comment.published = read_date(comment.published, language)
        return comment if comment.published else None


def _places(slots: Slots, openings: list[str], values: list[str]) -> dict[int, int]:
    """Where each slot of the parsed block is in its source, which lacks those that are quoted otherwise."""
    written = list(zip(openings, map(text_in, values), strict=True))
    places, start = {}, 0
    for slot, parsed in enumerate(zip(slots.openings, slots.texts, strict=True)):
        if written[start : start + 1] == [parsed]:
            places[slot], start = start, start + 1
    return places
