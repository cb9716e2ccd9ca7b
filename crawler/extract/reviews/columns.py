"""The reviews of a list are rows of one table, so what most cells of a column are, all of them are."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import takewhile

from selectolax.lexbor import LexborNode

from crawler.extract.reviews import roles
from crawler.extract.reviews.byline import Likeness, likeness_to_a_name
from crawler.extract.reviews.fields import read_block
from crawler.extract.reviews.lines import Line, parent_of
from crawler.extract.reviews.prose import DEEPEST_IN_A_REVIEW
from crawler.extract.reviews.roles import Role
from crawler.extract.visible.zones import ancestors
from crawler.items import Comment

Read = tuple[LexborNode, Comment, list[Line]]

_FIELDS = {"author": roles.MARKED_AUTHOR, "title": roles.MARKED_TITLE, "body": roles.MARKED_BODY}
_FEWEST_VOTES = 2
_SHARE_OF_NAMES = 0.75  # of a list's headings, for them to be authors; nicknames come in any shape


def agree_on_columns(rows: list[Read], language: str | None) -> None:
    """Reads again each row that took an unnamed line for something else than most rows did."""
    take_headings_as_authors([(comment, lines) for _, comment, lines in rows])
    if len(rows) <= _FEWEST_VOTES:
        return
    cells = [_unnamed_cells(block, lines) for block, _, lines in rows]
    votes: dict[Hashable, Counter[Role | None]] = defaultdict(Counter)
    for own, (_, comment, _) in zip(cells, rows, strict=True):
        for column, line in own.items():
            votes[column][_role_taken(line, comment)] += 1
    settled = {
        column: role
        for column, counts in votes.items()
        for role, count in counts.most_common(1)
        if role and count >= _FEWEST_VOTES and 3 * count >= 2 * counts.total()
    }
    for own, (block, comment, lines) in zip(cells, rows, strict=True):
        named = {id(line): settled[column] for column, line in own.items() if column in settled}
        if any(id(line) in named and _role_taken(line, comment) is not named[id(line)] for line in lines):
            renamed = [Line(named.get(id(line), line.role), line.text, line.element) for line in lines]
            again = read_block(block.attributes, renamed, comment.product_url, language)
            for field in (*_FIELDS, "rating", "published", "verified"):
                setattr(comment, field, getattr(again, field))


def take_headings_as_authors(read: list[tuple[Comment, list[Line]]]) -> None:
    """If each review's heading is all that could name its author. Few lists have titles but no authors."""
    headings = []
    for comment, lines in read:
        name = comment.author or comment.title
        if not any(line.text == name and _may_be_an_author(line, lines) for line in lines):
            return
        headings.append(name or "")
    if sum(bool(likeness_to_a_name(each)) for each in headings) >= _SHARE_OF_NAMES * len(headings):
        for comment, _ in read:
            if not comment.author:
                comment.author, comment.title = comment.title, None


def _may_be_an_author(line: Line, lines: list[Line]) -> bool:
    """schema.org's `name` of a review is its title, but some shops put the author's name there."""
    if line.role is not roles.MARKED_TITLE:
        return line.role is roles.HEADING
    beside = {each.role for each in lines if parent_of(each) == parent_of(line)}
    is_in_the_byline = roles.DATE in beside and not beside & {roles.BODY, roles.MARKED_BODY}
    return (
        is_in_the_byline and line.element.tag == "span" and likeness_to_a_name(line.text) > Likeness.ONE_WORD
    )


def _unnamed_cells(block: LexborNode, lines: list[Line]) -> dict[Hashable, Line]:
    """By their column: the path to a line, and its place among how many lines on that path."""
    paths: dict[Hashable, list[Line]] = defaultdict(list)
    for line in lines:
        if line.role <= roles.HEADING:
            within = takewhile(
                lambda node: node.mem_id != block.mem_id, ancestors(line.element, DEEPEST_IN_A_REVIEW)
            )
            paths[tuple((node.tag, node.attrs.get("class")) for node in within)].append(line)
    return {(path, place, len(own)): line for path, own in paths.items() for place, line in enumerate(own)}


def _role_taken(line: Line, comment: Comment) -> Role | None:
    return next((role for field, role in _FIELDS.items() if getattr(comment, field) == line.text), None)
