"""Replies that are laid out like reviews: within the review that they answer, or just after it."""

from selectolax.lexbor import LexborNode

from crawler.extract.reviews import roles
from crawler.extract.reviews.candidates import is_named_as_review
from crawler.extract.reviews.fields import reply_in
from crawler.extract.reviews.lines import Line
from crawler.extract.reviews.roles import role_of
from crawler.extract.visible.zones import make_of, next_element, previous_element

_SIGNATURES = (roles.AUTHOR, roles.MARKED_AUTHOR, roles.DATE)
_TEXTS = (roles.PLAIN, roles.TEXT, roles.BODY, roles.MARKED_BODY)
_LONGEST_THREAD = 50  # bounds the work on a hostile page
_DEEPEST = 4  # levels from a reply up to the element that holds a review's replies


class Threads:
    """Tells the blocks that stand in a review's list of replies. Siblings share the answer."""

    def __init__(self) -> None:
        self._is_within: dict[int, bool] = {}

    def is_reply(self, element: LexborNode | None, depth: int = 0) -> bool:
        if element is None or depth > _DEEPEST or not element.is_element_node:
            return False
        if (verdict := self._is_within.get(element.mem_id)) is None:
            parent = element.parent
            # A page's layout has `children` and `answer` too, but not inside a review or beside one.
            verdict = role_of("div", element.attributes) is roles.REPLY and (
                not depth
                or any(map(is_named_as_review, (parent, previous_element(element), next_element(element))))
            )
            verdict = self._is_within[element.mem_id] = verdict or self.is_reply(parent, depth + 1)
        return verdict


def reply_after(block: LexborNode, reviews: set[int]) -> str | None:
    """`reviews` has the `mem_id` of each element that is known to be one."""
    if (after := next_element(block)) is None or after.mem_id in reviews:
        return None
    return reply_in(after) if role_of("div", after.attributes) is roles.REPLY else None


def with_nested_reply(block: LexborNode, lines: list[Line]) -> list[Line]:
    """A second, unrated entry with its own author or date is a reply, though nothing names it so."""
    firsts: dict[roles.Role, LexborNode] = {}
    signatures = [
        (line.element, firsts.setdefault(line.role, line.element))
        for line in lines
        if line.role in _SIGNATURES
    ]
    repeats = [(second, first) for second, first in signatures if second is not first]
    if repeats and (threaded := _with_thread(block, lines)):
        return threaded
    for second, first in repeats:
        if nested := _entry_of(second, first, block):
            inside = {element.mem_id for element in nested.traverse()}
            own = [each for each in lines if each.element.mem_id not in inside]
            return [*own, Line(roles.REPLY, "", nested)] if _answers(own, lines) else lines
    return lines


def _with_thread(block: LexborNode, lines: list[Line]) -> list[Line]:
    """Entries of a review's own class within it are replies, if it has an author and a text without them."""
    kind = make_of(block)
    entries = [each for each in block.traverse() if each.tag == block.tag and make_of(each) == kind][1:]
    if not (0 < len(entries) <= _LONGEST_THREAD and is_named_as_review(block)):
        return []
    inside = {element.mem_id for entry in entries for element in entry.traverse()}
    own = [line for line in lines if line.element.mem_id not in inside]
    has = {line.role for line in own}
    is_whole = not has.isdisjoint(_SIGNATURES) and not has.isdisjoint(_TEXTS)
    is_rated = any(line.role is roles.RATING and line.element.mem_id in inside for line in lines)
    return [*own, Line(roles.REPLY, "", entries[0])] if is_whole and not is_rated else []


def _answers(own: list[Line], every: list[Line]) -> bool:
    """Whether the rating and a text stay with the review, and another text goes with the reply."""

    def count(lines: list[Line], *wanted: roles.Role) -> int:
        return sum(line.role in wanted for line in lines)

    is_rated = 0 < count(own, roles.RATING) == count(every, roles.RATING)
    return is_rated and 0 < count(own, *_TEXTS) < count(every, *_TEXTS)


def _entry_of(second: LexborNode, first: LexborNode, block: LexborNode) -> LexborNode | None:
    """The largest element around the second signature that lacks the first, unless the two are a list's."""
    if make_of(first) != make_of(second):
        return None
    around_first = {parent.mem_id: child for child, parent in _way_up(first, block)}
    for child, parent in _way_up(second, block):
        if sibling := around_first.get(parent.mem_id):
            return child if child is not second and make_of(child) != make_of(sibling) else None
    return None


def _way_up(element: LexborNode, block: LexborNode) -> list[tuple[LexborNode, LexborNode]]:
    """Each element from this one up to the block, with its parent."""
    steps = []
    while element.mem_id != block.mem_id and (parent := element.parent) is not None:
        steps.append((element, parent))
        element = parent
    return steps
