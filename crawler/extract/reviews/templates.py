"""A fast way to read the reviews of a list, which mostly share their markup.

The general reader's answer for one block shows which of its slots holds which field; see `slots.py`. Once
that has agreed with the general reader on further blocks, those with the same skeleton are read from their
slots. A template gives up on any block that the general reader might read otherwise, and the general reader
checks a sample of the rest. It takes only a few reviews to learn one, so each process learns its own.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from crawler.extract.reviews.dates import read_date
from crawler.extract.reviews.lines import Line
from crawler.extract.reviews.slots import Binding, Slots, split, text_in
from crawler.items import Comment

_AGREEMENTS = 3  # with the general reader, before a template is trusted
_SAMPLE_EVERY = 100
_LAST_TRY = 5  # the sighting after which a skeleton is left to the general reader
# These bound the memory, to some megabytes.
_MOST_TEMPLATES = 500
_MOST_VARIANTS = 100
_LONGEST_BLOCK = 20_000


@dataclass(slots=True)
class Template:
    bindings: list[Binding]
    # The other slots, such as the stars, take few values. The general reader reads each set of them once.
    others: list[int]
    variants: dict[tuple[str, ...], tuple[float | None, bool | None]] = field(default_factory=dict)
    agreements: int = 0
    uses: int = 0

    def variant(self, values: list[str]) -> tuple[str, ...]:
        return tuple([values[slot] for slot in self.others])

    def fill(self, values: list[str], product_url: str, language: str | None) -> Comment | None:
        comment = Comment(product_url=product_url)
        for name, slots, read in self.bindings:
            if (value := read([text_in(values[slot]) for slot in slots])) is None:
                return None
            setattr(comment, name, value)
        comment.published = read_date(comment.published, language)
        return comment if comment.published else None


_templates: dict[Hashable, Template] = {}
_sightings: Counter[Hashable] = Counter()  # of each skeleton, while it had no template


def forget() -> None:
    _templates.clear()
    _sightings.clear()


class TemplateReader:
    """For one block. If `read` gives nothing, `learn` takes the general reader's answer."""

    __slots__ = ("_block", "_key", "_values", "template")

    def __init__(self, block: LexborNode, setting: Hashable) -> None:
        """`setting` is whatever else the general reader's answer depends on."""
        html = block.html or ""
        skeleton, self._values = split(html) if len(html) < _LONGEST_BLOCK else ("", [])
        self._block, self._key = block, (setting, skeleton)
        self.template = _templates.get(self._key)

    def read(self, product_url: str, language: str | None) -> Comment | None:
        template = self.template
        if template is None or template.agreements < _AGREEMENTS:
            return None
        template.uses += 1
        facts = template.variants.get(template.variant(self._values))
        if facts is None or template.uses % _SAMPLE_EVERY == 0:
            return None
        if comment := template.fill(self._values, product_url, language):
            comment.rating, comment.verified = facts
        return comment

    def learn(self, comment: Comment | None, lines: list[Line], language: str | None) -> None:
        """`comment` is None if the block is no review."""
        if comment and self._values and not self.template:
            self._draft(comment, lines)
        template = self.template
        filled = template and template.fill(self._values, comment.product_url if comment else "", language)
        if not (template and filled):
            return
        variant = template.variant(self._values)
        facts = (comment.rating, comment.verified) if comment else (None, None)
        filled.rating, filled.verified = template.variants.get(variant, facts)
        if filled == comment:
            template.agreements += 1
            if len(template.variants) < _MOST_VARIANTS:
                template.variants[variant] = facts
        elif comment or variant in template.variants:
            self.template = None
            del _templates[self._key]
            _sightings[self._key] = _LAST_TRY

    def _draft(self, comment: Comment, lines: list[Line]) -> None:
        """Not at a skeleton's first sight, since some never come again. An odd review may spoil one try."""
        if len(_sightings) >= _MOST_TEMPLATES:
            forget()
        _sightings[self._key] += 1
        if 1 < _sightings[self._key] <= _LAST_TRY:
            slots = Slots(self._block, lines)
            if bindings := slots.bindings(comment):
                self.template = _templates[self._key] = Template(bindings, slots.others(bindings))
