"""Patterns for the HTML of one review, each drawn from the general reader's answer for it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from html import unescape
from operator import itemgetter
from typing import NamedTuple, Self

import orjson
from selectolax.lexbor import LexborNode

from crawler.extract.reviews.blocks import VisibleReviews
from crawler.extract.reviews.dates import find_date, read_date
from crawler.extract.reviews.ids import ID_ATTRIBUTES
from crawler.extract.reviews.lines import Line
from crawler.extract.reviews.roles import Attributes
from crawler.extract.templates.lessons import Lesson, Teach, digest
from crawler.extract.templates.slots import INERT, SLOT, Binding, Slots, form, text_in
from crawler.items import Comment

_AGREEMENTS = 3  # with the general reader, before a template is trusted
_MOST_VARIANTS = 100
_LONGEST_PIECE = 20_000
# Drawing a template costs as much as reading a page, and some shops' reviews never look alike.
_MOST_DRAWN = 60

Values = tuple[str, ...]


class Drawing(NamedTuple):
    """What defines a template."""

    markup: Sequence[str]  # around its slots
    bindings: Sequence[Binding]
    ids: dict[str, int]  # the slot of each attribute that may hold the review's id
    # The other slots, such as the stars, take few values. The general reader reads each set of them once.
    others: Sequence[int]
    echoes: Sequence[int]  # but these count only by their `form`

    @classmethod
    def of(cls, source: str, block: LexborNode, lines: list[Line], comment: Comment) -> Self | None:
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
        markup = [before + opening for before, opening in zip(parts[::3], [*openings, ""], strict=True)]
        return cls(markup, bindings, ids, [at for at in others if at not in echoes], echoes)


class Template:
    """All its markup must match to the letter. It gives up wherever the general reader might differ."""

    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self.name = digest(orjson.dumps(drawing, default=list).decode())
        self.variants: dict[str, tuple[float | None, bool | None]] = {}  # each one's rating and badge
        self.agreements = 0
        self.is_refuted = False
        self._readers = [(each.field, each.slots, each.reader) for each in drawing.bindings]
        # A pattern's last, empty group is there so that a variant never has no slots.
        self._variant_of = itemgetter(*drawing.others, -1)

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return _pattern(self.drawing.markup, 0)

    @cached_property
    def as_last(self) -> re.Pattern[str]:
        """Up to its last end tag, since what follows that leads to the next review."""
        markup = self.drawing.markup
        *before, last = markup[: max(at for at, part in enumerate(markup) if "</" in part or not at) + 1]
        end = last.find(">", last.rfind("</")) + 1
        return _pattern([*before, last[:end]], len(markup) - len(before) - 1)

    def read(
        self, values: Values, product_url: str, language: str | None
    ) -> tuple[Comment, Attributes] | None:
        is_trusted = self.agreements >= _AGREEMENTS and not self.is_refuted
        comment = self._filled(values, product_url, language) if is_trusted else None
        if not (comment and (facts := self.variants.get(self._variant(values, comment)))):
            return None
        comment.rating, comment.verified = facts
        ids = self.drawing.ids
        return comment, {name: unescape(values[slot]) for name, slot in ids.items()} if ids else {}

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

    def lessons(self) -> Iterator[Lesson]:
        if self.is_refuted:
            yield ["review refuted", self.name]
        elif self.agreements >= _AGREEMENTS:
            yield ["review", *self.drawing]
            yield from (["variant", self.name, name, *facts] for name, facts in self.variants.items())

    def _variant(self, values: Values, comment: Comment) -> str:
        variant, echoes = self._variant_of(values), self.drawing.echoes
        return _name_of((variant, *[form(values[at], comment) for at in echoes]) if echoes else variant)

    def _filled(self, values: Values, product_url: str, language: str | None) -> Comment | None:
        comment = Comment(product_url=product_url)
        for name, slots, read in self._readers:
            value = read(values[slots[0]]) if len(slots) == 1 else read(*[values[slot] for slot in slots])
            if value is None:
                return None
            setattr(comment, name, value)
        if comment.published is None:  # the general reader then looks for a date in the author's name
            return None if find_date(comment.author or "") else comment
        comment.published = read_date(comment.published, language)
        return comment if comment.published else None


class ReviewTemplates:
    """One shop's. A *piece* is a page's HTML from the start of one review to the start of the next."""

    def __init__(self, teach: Teach) -> None:
        self._teach = teach
        self._by_name: dict[str, Template] = {}
        self._by_tags: dict[int, list[Template]] = {}  # by their number of tags
        self._refuted: set[str] = set()
        self._drawn = 0

    def __bool__(self) -> bool:
        return bool(self._by_name)

    def read(
        self, pieces: list[str], product_url: str, language: str | None
    ) -> tuple[list[tuple[Comment, Attributes] | None], str]:
        """Each review that a template can read, and what follows the last one."""
        matches = [self._match(piece) for piece in pieces[:-1]]
        if pieces:
            last = (
                (each, found) for each in self._by_name.values() if (found := each.as_last.match(pieces[-1]))
            )
            matches.append(max(last, key=lambda match: match[1].end(), default=None))
        reviews = [match and match[0].read(match[1].groups(), product_url, language) for match in matches]
        return reviews, pieces[-1][match[1].end() :] if matches and (match := matches[-1]) else ""

    def learn(self, pieces: list[str], visible: VisibleReviews) -> bool:
        """Returns whether they agreed with the general reader. One that did not is never used again."""
        has_agreed, changed = True, {}
        for piece, (block, comment), lines in zip(
            pieces[:-1], visible.found, visible.named_lines, strict=False
        ):
            match = self._match(piece)
            if not match and self._drawn < _MOST_DRAWN and len(piece) < _LONGEST_PIECE:
                self._drawn += 1
                if drawing := Drawing.of(piece, block, lines, comment):
                    self._add(drawing)
                    match = self._match(piece)
            if match:
                template, found = match
                before = template.agreements < _AGREEMENTS, len(template.variants)
                if not template.agrees(found.groups(), comment, visible.language):
                    template.is_refuted, has_agreed = True, False
                if not has_agreed or before != (template.agreements < _AGREEMENTS, len(template.variants)):
                    changed[template.name] = template
        for template in changed.values():
            for lesson in template.lessons():
                self._teach(lesson)
        return has_agreed

    def adopt(self, lesson: Lesson) -> None:
        match lesson:
            case ["review", markup, bindings, *rest] if len(self._by_name) < _MOST_DRAWN:
                template = self._add(Drawing(markup, [Binding(*each) for each in bindings], *rest))
                template.agreements = _AGREEMENTS
            case ["variant", name, variant, rating, verified] if name in self._by_name:
                self._by_name[name].variants.setdefault(variant, (rating, verified))
            case ["review refuted", name]:
                self._refuted.add(name)
                if name in self._by_name:
                    self._by_name[name].is_refuted = True

    def _add(self, drawing: Drawing) -> Template:
        template = Template(drawing)
        if template.name not in self._by_name:
            template.is_refuted = template.name in self._refuted
            self._by_name[template.name] = template
            self._by_tags.setdefault("".join(drawing.markup).count("<"), []).append(template)
        return self._by_name[template.name]

    def _match(self, piece: str) -> tuple[Template, re.Match[str]] | None:
        for template in self._by_tags.get(piece.count("<"), ()):
            if found := template.pattern.fullmatch(piece):
                return template, found
        return None


def _pattern(markup: Sequence[str], absent_slots: int) -> re.Pattern[str]:
    *before, last = markup
    parts = (re.escape(part) + ("([^<]*+)" if part.endswith(">") else '([^"]*+)') for part in before)
    return re.compile("".join(parts) + re.escape(last) + "()" * (absent_slots + 1))


@lru_cache(maxsize=4096)
def _name_of(variant: object) -> str:
    return digest(repr(variant))


def _places(slots: Slots, openings: list[str], values: list[str]) -> dict[int, int]:
    """Where each slot of the parsed block is in its source, which lacks those that are quoted otherwise."""
    written = list(zip(openings, map(text_in, values), strict=True))
    places, start = {}, 0
    for slot, parsed in enumerate(zip(slots.openings, slots.texts, strict=True)):
        if written[start : start + 1] == [parsed]:
            places[slot], start = start, start + 1
    return places
