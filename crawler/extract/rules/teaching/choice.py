"""Tries the places that have an example on the shop's other pages, and takes the one that holds up."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from lxml.html import HtmlElement

from crawler.extract.rules.teaching import places
from crawler.extract.rules.teaching.examples import Example, are_same, tokens
from crawler.extract.rules.teaching.labels import label_of
from crawler.extract.rules.teaching.places import Place
from crawler.extract.rules.teaching.search import places_of
from crawler.extract.rules.teaching.specimen import Field, Specimen
from crawler.extract.rules.values import is_former
from crawler.items import Type

# Each counts for the share of the pages that it is true of.
_HAS_A_VALUE = 4.0
_AS_THE_RESOLVER = 3.0  # where the resolver is right about every example
_AGAINST_THE_RESOLVER = -3.0
_HAS_SEVERAL = -3.0  # matches with different values, so the first may be right only by chance
_BESIDE_ANOTHER_LABEL = -4.0  # as when the rows of a table move
# And these for the place as a whole.
_NEVER_VARIES = -2.0
_UNSEEN = -0.6
_NAMED_LIKE_THE_FIELD = 1.25

_CLOSE = 1.0  # a place that scores within this of the best, and gives other values, leaves the choice open
FEWEST_PAGES = 3  # other pages; with fewer, it means little that they agree
_SOME = 0.25  # of the pages
_MOST_ALTERNATIVES = 4
_MATCHES_COMPARED = 6
_OF_MANY_MATCHES = (Type.LONG_TEXT, Type.IMAGES, Type.PATH, Type.PAIRS)


class Unclear(Exception):
    """The examples do not settle a rule. `url` is a page that would do as another example."""

    def __init__(self, reason: str, url: str | None = None) -> None:
        super().__init__(reason)
        self.url = url


class Column:
    """What one place gives on each page."""

    def __init__(self, place: Place, field: Field, specimens: Sequence[Specimen]) -> None:
        self.place, self._field = place, field
        self.matches = {each: place.rule.select(each.scope) for each in specimens}
        self.values = {each: each.value(field, found) for each, found in self.matches.items()}

    def is_never_wrong(self, examples: Sequence[Example]) -> bool:
        return all(each.fits(self.values[each.specimen]) for each in examples if self.matches[each.specimen])

    def has_several(self, specimen: Specimen) -> bool:
        if self._field.type in _OF_MANY_MATCHES:
            return False
        found = self.matches[specimen][:_MATCHES_COMPARED]
        own = (each for each in found if not (self._field.key == "price" and is_former(each)))
        values = (specimen.value(self._field, [each]) for each in own)
        return any(each is not None and not are_same(each, self.values[specimen]) for each in values)

    def label_on(self, specimen: Specimen) -> str | None:
        first = next(iter(self.matches[specimen]), None)
        label = label_of(first) if isinstance(first, HtmlElement) else None
        return label.text if label and label.is_firm else None

    def has_moved(self, page: Specimen, seed: Specimen) -> bool:
        labels = {self.label_on(page), self.label_on(seed)}
        return None not in labels and len(labels) > 1

    def differs_from(self, other: "Column", pages: Sequence[Specimen]) -> list[Specimen]:
        """The pages on which both have a value, and not the same. A former price is no rival of the price."""
        stated = (page for page in pages if None not in (self.values[page], other.values[page]))
        return [
            page
            for page in stated
            if not are_same(self.values[page], other.values[page])
            and not (self._field.key == "price" and all(map(is_former, self.matches[page])))
        ]

    @cached_property
    def never_varies(self) -> bool:
        stated = [str(each) for each in self.values.values() if each is not None]
        return len(stated) > FEWEST_PAGES and len(set(stated)) == 1

    @property
    def is_named_like_the_field(self) -> bool:
        """Whether its class or its label has the field's name. For a price, any row's label would."""
        place, name = self.place, set(tokens(self._field.key))
        if place.label:
            return self._field.table == "extra" and not name.isdisjoint(tokens(place.label))
        is_chosen = place.weight == places.NAME and not place.is_unseen
        return is_chosen and any(word in place.selector.split()[-1].lower() for word in name)

    def score(self, pages: Sequence[Specimen], believed: Mapping[Specimen, Any], seed: Specimen) -> float:
        """`believed` has the values that a crawl reads today. `seed` is the page that it was found on."""
        total = 0.0
        for page in pages:
            if (value := self.values[page]) is not None:
                total += _HAS_A_VALUE + _HAS_SEVERAL * self.has_several(page)
                if are_same(value, believed.get(page)):
                    total += _AS_THE_RESOLVER
                    continue
                total += _AGAINST_THE_RESOLVER * (page in believed)
                total += _BESIDE_ANOTHER_LABEL * self.has_moved(page, seed)
        own = _NEVER_VARIES * self.never_varies + _NAMED_LIKE_THE_FIELD * self.is_named_like_the_field
        return self.place.weight + own + _UNSEEN * self.place.is_unseen + total / len(pages)


def choose(examples: Sequence[Example], specimens: Sequence[Specimen]) -> list[Place]:
    """A rule's selectors: the best place, and then one for each layout that lacks it. Raises Unclear.

    `specimens` include those of the examples.
    """
    field, typed = examples[0].field, {each.specimen: each for each in examples}
    believed = _believed(examples, specimens)
    known = {page: Example(page, field, value) for page, value in believed.items()} | typed
    chosen: list[Place] = []
    left = list(specimens)
    for seed in (*typed, *believed):
        while seed in left and (seed in typed or len(chosen) < _MOST_ALTERNATIVES):
            # Today's values may be wrong, so a place found from a typed example need not agree with them.
            binding = [known[page] for page in left if page in (typed if seed in typed else known)]
            ranked = _ranked(known[seed], binding, left, believed)
            if seed in typed:
                ranked = ranked or _from_another_example(known[seed], binding, left, believed)
                _check(
                    ranked, known[seed], [page for page in left if page not in typed], len(typed), believed
                )
            elif not ranked or ranked[0][1].place.weight <= places.GENERATED:
                known.pop(seed)
                break
            best = ranked[0][1]
            chosen.append(best.place)
            left = [page for page in left if not best.matches[page]]
    return chosen


def surest(field: Field, specimens: Sequence[Specimen], others: Sequence[Specimen] = ()) -> Place | None:
    """The best place that never disagrees with today's reading, and matches nothing on the `others`."""
    known = [Example(each, field, each.current(field)) for each in specimens]
    believed = {each.specimen: each.value for each in known if each.value is not None}
    # Pages with different values are also likelier to have different layouts.
    seeds = list({str(each.value): each for each in known if each.value is not None}.values())
    for seed in seeds[:FEWEST_PAGES]:
        for _, column in _ranked(seed, known, specimens, believed):
            right = [str(value) for value in column.values.values() if value is not None]
            if (
                column.place.weight > 0
                and len(right) >= len(believed) / 3
                and len(set(right)) >= min(len(seeds), 2)
                and not any(map(column.has_several, specimens))
                and not any(column.place.rule.select(each.scope) for each in others)
            ):
                return column.place
    return None


def _believed(examples: Sequence[Example], specimens: Sequence[Specimen]) -> dict[Specimen, Any]:
    """The values that a crawl reads today, as further examples. None, if the user has corrected one."""
    field = examples[0].field
    for example in examples:
        current, record = example.specimen.current(field), example.specimen.record
        # An earlier rule that has nothing for this page is to be added to, and not replaced.
        is_a_gap = current is None and any(_is_ruled(each, field) for each in specimens) and record
        if not (example.fits(current) or is_a_gap):
            return {}
    return {each: value for each in specimens if (value := each.current(field)) is not None}


def _is_ruled(specimen: Specimen, field: Field) -> bool:
    sources = getattr(specimen.record, "sources", {})
    return specimen.current(field) is not None and (
        field.table == "extra" or sources.get(field.key) == "rules"
    )


def _ranked(
    seed: Example, binding: Sequence[Example], pages: Sequence[Specimen], believed: Mapping[Specimen, Any]
) -> list[tuple[float, Column]]:
    columns = (Column(place, seed.field, pages) for place in places_of(seed))
    scored = [
        (each.score(pages, believed, seed.specimen), each) for each in columns if each.is_never_wrong(binding)
    ]
    return sorted(scored, key=lambda each: -round(each[0], 3))


def _from_another_example(
    seed: Example, binding: Sequence[Example], pages: Sequence[Specimen], believed: Mapping[Specimen, Any]
) -> list[tuple[float, Column]]:
    """Where every place of one example is wrong on another's page, that page's own place must go first."""
    ranked = (_ranked(each, binding, pages, believed) for each in binding if each is not seed)
    return next(filter(None, ranked), [])


def _check(
    ranked: list[tuple[float, Column]],
    seed: Example,
    others: list[Specimen],
    examples: int,
    believed: Mapping[Specimen, Any],
) -> None:
    """Raises Unclear unless the first of the ranked places is clearly the one that the user meant."""
    if not ranked:
        raise Unclear("the examples stand in different places, and no rule gives them all")
    (score, best), value = ranked[0], f"“{seed.value}”"
    for its_score, rival in ranked[1:]:
        is_a_row = _is_another_row(rival, best)
        if not (is_a_row or its_score > score - _CLOSE) or (
            rival.place.is_unseen and not best.place.is_unseen
        ):
            continue
        one, other, apart = _named(best.place), _named(rival.place), rival.differs_from(best, others)
        # Today's value decides a page on which they differ, unless the rival is a row that mostly differs.
        is_settled = not is_a_row or len(apart) <= len(others) / 2
        for page in apart:
            if not (is_settled and are_same(best.values[page], believed.get(page))):
                both = f"{one} gives “{best.values[page]}”, and {other} gives “{rival.values[page]}”"
                raise Unclear(f"{value} is in several places: on another page, {both}", page.url)
        if is_a_row and best.place.label and len(others) < FEWEST_PAGES and examples == 1:
            raise Unclear(f"{value} is in several places: {one} and {other}")
    if len(others) >= FEWEST_PAGES and examples == 1:
        _check_alone(best, seed, others, believed)


def _check_alone(
    best: Column, seed: Example, others: list[Specimen], believed: Mapping[Specimen, Any]
) -> None:
    """A place with no label and no name may have the example by chance, so other pages must confirm it."""
    place, found = best.place, f"“{seed.value}” is on the page, but"
    is_named = place.weight > places.DATA or best.is_named_like_the_field
    missing = [page for page in others if best.values[page] is None]
    if len(missing) > len(others) * _SOME and not is_named:
        raise Unclear(f"{found} its place has a value on few other pages", missing[0].url)
    if place.language == "jmespath" and place.weight == places.POSITION:
        raise Unclear(f"{found} only as one of a list, such as the variants", others[0].url)
    stated = [page for page in others if page not in missing]
    moved = [page for page in stated if page not in believed and best.has_moved(page, seed.specimen)]
    if moved and place.weight < places.NAME:
        raise Unclear(
            f"{found} on another page its place has the label “{best.label_on(moved[0])}”", moved[0].url
        )
    wrong = [page for page in stated if page in believed and not are_same(best.values[page], believed[page])]
    if len(wrong) > len(stated) * _SOME and not is_named:
        raise Unclear(f"{found} its place gives “{best.values[wrong[0]]}” on another page", wrong[0].url)


def _is_another_row(rival: Column, best: Column) -> bool:
    """The user may well mean a row that only some products have, unless the field's name says which."""
    is_labelled = rival.place.weight > places.MARKUP and rival.place.label != best.place.label
    is_outnamed = best.place.label and best.is_named_like_the_field and not rival.is_named_like_the_field
    return is_labelled and not (rival.never_varies or is_outnamed)


def _named(place: Place) -> str:
    return f"the label “{place.label}”" if place.label else place.selector
