"""Learns rules from examples: finds each on its page, and tries each place on the shop's other pages."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from crawler.extract.rules.checks import parse_rule
from crawler.extract.rules.overrides import Rules
from crawler.extract.rules.selectors import CONSTANT, Rule
from crawler.extract.rules.teaching.choice import Unclear, choose
from crawler.extract.rules.teaching.examples import Example
from crawler.extract.rules.teaching.places import Place, Written
from crawler.extract.rules.teaching.repeats import (
    links_named,
    onward_link,
    product_links,
    review_block,
    urls_at,
)
from crawler.extract.rules.teaching.search import holders, places_of
from crawler.extract.rules.teaching.specimen import Field, Specimen
from crawler.urls import without_tracking

Typed = Sequence[tuple[Specimen, str]]  # one field's examples, each with its page

_BLOCK = Field("reviews", "block")
MOST_REVIEWS = 60  # that a rule is tried on


class Outcome(NamedTuple):
    """What a rule gives on a page, or in one review of it."""

    url: str
    value: Any
    was: Any  # without the rule
    is_example: bool


@dataclass
class Lesson:
    field: Field
    places: Sequence[Place] = ()  # the first that matches counts
    outcomes: Sequence[Outcome] = ()
    problem: Unclear | None = None

    @property
    def written(self) -> Written | list[Written]:
        return self.places[0].written if len(self.places) == 1 else [each.written for each in self.places]

    @property
    def rule(self) -> Rule:
        return parse_rule(str(self.field), self.written)


def teach(
    examples: Mapping[Field, Typed], constants: Mapping[Field, str], pages: Sequence[Specimen], rules: Rules
) -> list[Lesson]:
    """`pages` include those of the examples. `rules` are the shop's so far."""
    lessons: list[Lesson] = []
    products = [each for each in pages if each.page.product or _is_example(each, examples)]
    for wanted, typed in examples.items():
        if wanted.is_link:
            lessons.append(_link_lesson(wanted, typed, pages))
        elif wanted.table != "reviews":
            own = [Example(page, wanted, value, is_typed=True) for page, value in typed]
            lessons.append(_field_lesson(own, products))
    of_reviews = {key: typed for key, typed in examples.items() if key.table == "reviews" and not key.is_link}
    if of_reviews:
        lessons += _review_lessons(of_reviews, [each for each in pages if each.page.kind != "listing"], rules)
    for wanted, value in constants.items():
        shown = products if wanted.table != "reviews" else []
        outcomes = [
            Outcome(each.url, each.value(wanted, [value]), each.current(wanted), False) for each in shown
        ]
        lessons.append(Lesson(wanted, [Place(CONSTANT, value)], outcomes))
    return lessons


def _is_example(page: Specimen, examples: Mapping[Field, Typed]) -> bool:
    of_products = (typed for key, typed in examples.items() if key.table in ("product", "extra"))
    return any(page is each for typed in of_products for each, _ in typed)


def _absent(wanted: Field, page: Specimen, value: str) -> Lesson:
    what = "no link has the address or the words" if wanted.is_link else "nothing reads as"
    return Lesson(wanted, problem=Unclear(f"{what} “{value}” on {page.url}"))


def _field_lesson(examples: list[Example], specimens: Sequence[Specimen]) -> Lesson:
    lesson = Lesson(wanted := examples[0].field)
    if absent := next((each for each in examples if not places_of(each)), None):
        return _absent(wanted, absent.specimen, absent.value)
    try:
        lesson.places = choose(examples, specimens)
    except Unclear as problem:
        return Lesson(wanted, problem=problem)
    rule, typed = lesson.rule, {each.specimen for each in examples}
    lesson.outcomes = [
        Outcome(each.url, each.value(wanted, rule.select(each.scope)), each.current(wanted), each in typed)
        for each in specimens
    ]
    return lesson


def _link_lesson(wanted: Field, typed: Typed, pages: Sequence[Specimen]) -> Lesson:
    if absent := next((each for each in typed if not links_named(*each)), None):
        return _absent(wanted, *absent)
    own = [page for page, _ in typed]
    like = [each for each in pages if each in own or bool(each.page.product) == bool(own[0].page.product)]
    try:
        if wanted.key == "products":
            place = product_links(typed, like)
        else:
            place = onward_link(typed, like, is_next=wanted.key == "next")
    except Unclear as problem:
        return Lesson(wanted, problem=problem)
    return Lesson(wanted, [place], [_link_outcome(wanted, place, each, each in own) for each in like])


def _link_outcome(wanted: Field, place: Place, specimen: Specimen, is_example: bool) -> Outcome:
    urls, page = urls_at(place, specimen), specimen.page
    if wanted.key == "products":
        now, before = (list(map(without_tracking, each)) or None for each in (urls, page.product_urls))
        return Outcome(specimen.url, now, before, is_example)
    route = next((each.url for each in page.review_routes), None)
    return Outcome(
        specimen.url,
        next(iter(urls), None),
        page.next_url if wanted.table == "listing" else route,
        is_example,
    )


def _review_lessons(
    examples: Mapping[Field, Typed], pages: Sequence[Specimen], rules: Rules
) -> Iterator[Lesson]:
    """A rule for the block is learnt only if an example is in none of the reviews that are found today."""
    reviews = {page: page.reviews(rules.reviews) for page in pages}
    pages = list(dict.fromkeys([*(page for typed in examples.values() for page, _ in typed), *pages]))
    if not all(_in_reviews(key, *each, reviews) for key, typed in examples.items() for each in typed):
        block = _block_lesson(examples, pages)
        if block.problem:
            yield block
            return
        reviews = {page: page.reviews({"block": block.rule}) for page in pages}
        block.outcomes = [
            Outcome(page.url, len(reviews[page]), len(page.page.comments), False) for page in pages
        ]
        yield block
    for wanted, typed in examples.items():
        found = [_in_reviews(wanted, page, value, reviews) for page, value in typed]
        if None in found:
            yield _absent(wanted, *typed[found.index(None)])
        else:
            own = list(filter(None, found))
            others = [each for page in pages for each in reviews.get(page, ())][:MOST_REVIEWS]
            yield _field_lesson(own, list(dict.fromkeys([*(each.specimen for each in own), *others])))


def _in_reviews(
    wanted: Field, page: Specimen, value: str, reviews: Mapping[Specimen, list[Specimen]]
) -> Example | None:
    examples = (Example(review, wanted, value, is_typed=True) for review in reviews.get(page, ()))
    return next(filter(places_of, examples), None)


def _block_lesson(examples: Mapping[Field, Typed], pages: Sequence[Specimen]) -> Lesson:
    page = pages[0]
    values = {key: value for key, typed in examples.items() for each, value in typed if each is page}
    # The longest value is the likeliest to be on the page only once.
    ordered = sorted(values, key=lambda key: -len(values[key]))
    parts = [holders(Example(page, key, values[key], is_typed=True)) for key in ordered]
    if not parts[0]:
        return _absent(ordered[0], page, values[ordered[0]])
    try:
        return Lesson(_BLOCK, [review_block(list(filter(None, parts)), pages)])
    except Unclear as problem:
        return Lesson(_BLOCK, problem=problem)
