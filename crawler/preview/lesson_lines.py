"""What `teach` has learnt, for a terminal and as JSON."""

import shlex
from collections.abc import Iterator
from textwrap import shorten
from typing import Any

from rich.console import RenderableType
from rich.padding import Padding

from crawler.extract.rules.selectors import CONSTANT
from crawler.extract.rules.teaching import Lesson
from crawler.extract.rules.teaching.choice import FEWEST_PAGES
from crawler.extract.rules.teaching.writing import toml_of
from crawler.preview.shop_lines import plain, table
from crawler.urls import without_secrets
from crawler.wording import counted

_SHOWN = 8
_LONGEST_TEXT = 45
_NEVER_VARIES = "  It is the same everywhere. Check that it is the product's own, and not the theme's."
_FEW_PAGES = "  Few other pages were found to try it on. Name a search or a category with --from URL."


def as_json(lesson: Lesson) -> dict[str, Any]:
    problem = lesson.problem
    return {
        "field": str(lesson.field),
        "table": lesson.field.table,
        "rule": None if problem else toml_of(lesson.written).as_string(),
        "pages": [each._asdict() | {"url": without_secrets(each.url)} for each in lesson.outcomes],
        "problem": problem and str(problem),
        "second_example": problem and problem.url and without_secrets(problem.url),
    }


def lesson_lines(lesson: Lesson) -> Iterator[RenderableType]:
    field = lesson.field
    if problem := lesson.problem:
        yield plain(f"{field}: {problem}", "yellow")
        if problem.url:
            example = shlex.join([without_secrets(problem.url), f"{field}=VALUE"])
            yield plain(f"  Add a second example to the command: {example}")
        return
    yield plain(f"{field} = {toml_of(lesson.written).as_string()}", "bold")
    others = [each for each in lesson.outcomes if not each.is_example]
    is_of_a_review = field.table == "reviews" and not field.is_link and field.key != "block"
    noun = "other review" if is_of_a_review else "other page"
    is_constant = lesson.places[0].language == CONSTANT
    missing = [each for each in others if each.value is None]
    if others:
        changed = sum(each.value != each.was for each in others)
        effect = "it is a new field" if all(each.was is None for each in others) else f"it changes {changed}"
        yield plain(
            f"  It has a value on {len(others) - len(missing)} of {counted(len(others), noun)}; {effect}."
        )
        # Some gaps first, and then the changes, since those are what a user has to check.
        rest = sorted(
            (each for each in others if each.value is not None), key=lambda each: each.value == each.was
        )
        rows = [
            (_cell(each.value), _cell(each.was), without_secrets(each.url)) for each in missing[:2] + rest
        ]
        headings = (str(field), "until now", "page")
        yield Padding(table(headings, rows[:_SHOWN], wide=headings), (0, 2), expand=False)
    never_varies = len(others) > FEWEST_PAGES and len({str(each.value) for each in others}) == 1
    if never_varies and not (missing or is_constant):
        yield plain(_NEVER_VARIES, "yellow")
    if missing and not field.is_link:
        yield plain(f"  If a page with a dash has one, add it as a second example: URL {field}=VALUE")
    if len(others) < FEWEST_PAGES and field.table in ("product", "extra") and not is_constant:
        yield plain(_FEW_PAGES, "yellow")


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return f"{len(value)} entries"
    is_prose = isinstance(value, str) and " " in value[:_LONGEST_TEXT]
    return shorten(str(value), _LONGEST_TEXT, placeholder="…") if is_prose else value
