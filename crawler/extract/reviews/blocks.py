"""The reviews that a page shows, marked up or not."""

from functools import cached_property

from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.reviews import candidates, ids, roles
from crawler.extract.reviews.belonging import Surroundings, is_another_product
from crawler.extract.reviews.candidates import Group
from crawler.extract.reviews.evidence import Evidence, is_review, is_small
from crawler.extract.reviews.fields import read_block, reply_in
from crawler.extract.reviews.lines import Line, lines_of
from crawler.extract.reviews.roles import Attributes, role_of
from crawler.extract.reviews.sections import review_sections
from crawler.extract.text import text_of
from crawler.items import Comment

_MAX_MISSES = 100
_WITHOUT_A_NAME = (roles.PLAIN, roles.TEXT)


class VisibleReviews:
    """`lists` holds the reviews of each list on the page, and `found` each review with its element."""

    def __init__(self, document: Document, product_url: str, language: str | None, *, expected: bool) -> None:
        """With `expected`, the page was fetched for its reviews, so it needs no heading to say so."""
        self.lists: list[list[Comment]] = []
        self.found: list[tuple[LexborNode, Comment]] = []
        self._blocks: list[LexborNode] = []
        self._document = document
        self._product_url = product_url
        self._language = language
        self._expected = expected
        self._surroundings = Surroundings()
        self._taken: set[int] = set()
        self._around_taken: set[int] = set()
        self._misses = 0
        self._read_group(candidates.marked_group(document), Evidence.MARKED)
        # Markup often covers only the first few reviews, but then the others stand beside them.
        if not self._fills_its_list():
            named = candidates.named_elements(document)
            for group in candidates.named_groups(named):
                self._read_group(group, Evidence.NAMED)
            if not self._blocks and (body := document.tree.body):
                self._read_unnamed(document, body, named)

    def _read_unnamed(self, document: Document, body: LexborNode, named: list[LexborNode]) -> None:
        for section in [body] if self._expected else review_sections(document, named):
            groups = candidates.repeated_groups(candidates.cues_within(section), section)
            for group in groups:
                if len(group) > 1 or not self._blocks:
                    self._read_group(group, Evidence.REPEATED)
        if not self._blocks and not self._expected:
            for group in candidates.repeated_groups(candidates.plain_cues(document), body)[:8]:
                if len(group) > 1:
                    self._read_group(group, Evidence.REPEATED)

    def _fills_its_list(self) -> bool:
        parent = self._blocks[0].parent if len(self._blocks) > 1 else None
        if parent is None or not self._blocks[0].text().strip():
            return False
        tag = self._blocks[0].tag
        return sum(child.tag == tag for child in parent.iter()) == len(self._blocks)

    def _read_group(self, group: Group, evidence: Evidence) -> None:
        found: list[tuple[LexborNode, Comment]] = []
        is_promising = False
        for place, block in enumerate(group):
            if self._misses > _MAX_MISSES or (
                not is_promising and place > 3 and evidence is not Evidence.MARKED
            ):
                break
            if self._overlaps(block):
                is_promising = True
                continue
            if not is_promising and evidence is Evidence.REPEATED and not is_small(block):
                continue
            attributes = block.attributes
            if (in_section := self._is_in_section(block, attributes)) is None:
                is_promising = is_promising or evidence is Evidence.NAMED
                continue
            lines = [
                line
                for line in lines_of(block)
                if line.role not in _WITHOUT_A_NAME or not self._is_product_name(line.text)
            ]
            comment = read_block(attributes, lines, self._product_url, self._language)
            # Beside a list that is dated, undated look-alikes are teasers.
            is_teaser = self.found and self.found[0][1].published and not comment.published
            if is_teaser or not is_review(comment, lines, evidence, in_section, alone=len(group) == 1):
                self._misses += 1
                continue
            is_promising = True
            self._take(block)
            if not self._is_of_another_product(attributes, lines):
                comment.reply = comment.reply or _reply_beside(block)
                found.append((block, comment))
        if found:
            self.found += found
            self.lists.append(with_ids(found))

    def _is_in_section(self, block: LexborNode, attributes: Attributes) -> bool | None:
        """None for a block that is ruled out."""
        topic = self._surroundings.about_reviews(block)
        if topic is False or role_of("div", attributes) is roles.REPLY:
            return None
        return bool(topic) or self._expected

    def _is_product_name(self, text: str) -> bool:
        """The line that says which variant was bought: "Blue Kettle | 1.7 l"."""
        rest = text.removeprefix(self.product_name)
        return len(rest) < min(len(text), 40) and (not rest or rest.startswith((" |", " (", " /")))

    @cached_property
    def product_name(self) -> str:
        heading = self._document.tree.css_first("h1")
        return text_of(heading) if heading else ""

    def _overlaps(self, block: LexborNode) -> bool:
        if block.mem_id in self._around_taken:
            return True
        element: LexborNode | None = block if self._taken else None
        while element is not None and element.mem_id not in self._around_taken:
            if element.mem_id in self._taken:
                return True
            element = element.parent
        return False

    def _take(self, block: LexborNode) -> None:
        self._blocks.append(block)
        self._taken.add(block.mem_id)
        element = block.parent
        while element is not None and element.mem_id not in self._around_taken:
            self._around_taken.add(element.mem_id)
            element = element.parent

    def _is_of_another_product(self, attributes: Attributes, lines: list[Line]) -> bool:
        link = attributes.get("data-product-url")
        for line in lines:
            if not line.text and line.role is roles.PRODUCT and (anchor := line.element.css_first("[href]")):
                link = anchor.attributes["href"]
        return bool(link and is_another_product(link, self._product_url))


def _reply_beside(block: LexborNode) -> str | None:
    after = block.next
    while after is not None and not after.is_element_node:
        after = after.next
    return reply_in(after) if after and role_of("div", after.attributes) is roles.REPLY else None


def with_ids(found: list[tuple[LexborNode, Comment]]) -> list[Comment]:
    attributes = [block.attributes for block, _ in found]
    review_ids = [ids.declared_id(each) for each in attributes]
    declared = any(review_ids)
    if not declared:
        review_ids = [ids.implied_id(each) for each in attributes]
    for (_, comment), review_id in zip(found, ids.stable(review_ids, declared=declared), strict=True):
        comment.review_id = review_id
    return [comment for _, comment in found]
