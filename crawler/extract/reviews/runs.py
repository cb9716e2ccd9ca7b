"""Reviews with no element of their own, each a run of siblings: a `dt` and its `dd`, or two rows."""

from itertools import pairwise

from selectolax.lexbor import LexborNode

from crawler.extract.reviews import roles
from crawler.extract.reviews.candidates import Group
from crawler.extract.reviews.dates import find_absolute_date
from crawler.extract.reviews.lines import LONGEST_BYLINE
from crawler.extract.reviews.roles import role_of
from crawler.extract.visible.zones import next_element

Run = list[LexborNode]

_LONGEST_RUN = 12


def runs_around(group: Group) -> dict[int, Run]:
    """The run around each sibling that holds a date, if text stands between them all."""
    parent = group[0].parent
    if parent is None or _are_neighbours(group):
        return {}
    siblings = [each for each in parent.iter() if each.tag not in ("br", "-comment", "script")]
    dated = {each.mem_id for each in group if _is_dated(each)}
    places = [place for place, each in enumerate(siblings) if each.mem_id in dated]
    gaps = [siblings[one + 1 : other] for one, other in pairwise(places)]
    if not gaps or not all(len(gap) < _LONGEST_RUN and any(map(_has_own_text, gap)) for gap in gaps):
        return {}
    tail = siblings[places[-1] + 1 :][:_LONGEST_RUN]
    leading = _leading_kinds(gaps[-1], tail)
    starts = [
        place - _count_leading(siblings[max(0, place - _LONGEST_RUN) : place], leading) for place in places
    ]
    trailing = {
        _kind(each)
        for place, end in zip(places, starts[1:], strict=False)
        for each in siblings[place + 1 : end]
    }
    last = next((index for index, each in enumerate(tail) if _kind(each) not in trailing), len(tail))
    ends = [*starts[1:], places[-1] + 1 + last]
    return {
        siblings[place].mem_id: siblings[start:end]
        for place, start, end in zip(places, starts, ends, strict=True)
    }


def _are_neighbours(group: Group) -> bool:
    """A quick way past an ordinary list, whose first two entries are both dated and have nothing between."""
    after = next_element(group[0])
    return after is not None and after.mem_id == group[1].mem_id and all(map(_is_dated, group[:2]))


def _leading_kinds(gap: Run, tail: Run) -> list[tuple[str | None, str | None]]:
    """What stands before a review's date: the part of a gap after a rule, or that the last review lacks."""
    kinds = [_kind(each) for each in gap]
    if rules := [index for index, each in enumerate(gap) if each.tag == "hr"]:
        return kinds[rules[-1] + 1 :]
    after_last = {_kind(each) for each in tail[: len(gap)]}
    shared = [index for index, kind in enumerate(kinds) if kind in after_last]
    return kinds[shared[-1] + 1 :] if shared else kinds


def _count_leading(before: Run, leading: list[tuple[str | None, str | None]]) -> int:
    candidates = list(reversed(before))[: len(leading)]
    return next(
        (index for index, each in enumerate(candidates) if _kind(each) not in leading), len(candidates)
    )


def _is_dated(element: LexborNode) -> bool:
    lines = element.text(separator="\n", strip=True).split("\n")
    return any(len(line) < LONGEST_BYLINE and find_absolute_date(line) for line in lines)


def _has_own_text(element: LexborNode) -> bool:
    role = role_of(element.tag or "", element.attributes)
    return role not in (roles.NOISE, roles.REPLY) and bool(element.text(strip=True))


def _kind(element: LexborNode) -> tuple[str | None, str | None]:
    return element.tag, element.attributes.get("class")
