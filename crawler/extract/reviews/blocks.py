"""The reviews that a page shows, marked up or not."""

from itertools import takewhile

from propcache import cached_property
from selectolax.lexbor import LexborNode

from crawler.extract.document import Document
from crawler.extract.reviews import candidates, ids, roles
from crawler.extract.reviews.belonging import Surroundings, is_another_product
from crawler.extract.reviews.candidates import Group
from crawler.extract.reviews.columns import Read, agree_on_columns
from crawler.extract.reviews.cut_texts import is_cut, link_cut_texts
from crawler.extract.reviews.details import add_votes_and_photos, drop_shared_photos
from crawler.extract.reviews.evidence import Evidence, Setting, is_review, is_small
from crawler.extract.reviews.extent import Found, narrowest, parents, widest
from crawler.extract.reviews.fields import read_block
from crawler.extract.reviews.lines import Line, lines_of, lines_of_run
from crawler.extract.reviews.replies import Threads, reply_after, with_nested_reply
from crawler.extract.reviews.roles import Attributes, names_of
from crawler.extract.reviews.runs import Run, runs_around
from crawler.extract.reviews.sections import review_sections
from crawler.extract.reviews.shapes import read_row
from crawler.extract.values.text import text_of
from crawler.extract.visible.zones import previous_element
from crawler.items import Comment

_MOST_MISSES = 100  # in a row; a page may have thousands of look-alikes that are no reviews
_TRIAL = 4  # a group is given up if none of its first so many blocks is a review
_MOST_UNHEADED_GROUPS = 8
_LEVELS_AROUND_A_PART = 2
_LONGEST_VARIANT = 40
_WITHOUT_A_NAME = (roles.PLAIN, roles.TEXT)


class VisibleReviews:
    """`lists` holds the reviews of each list on the page, and `found` each review with its element."""

    def __init__(self, document: Document, product_url: str, language: str | None, *, expected: bool) -> None:
        """With `expected`, the page was fetched for its reviews, so it needs no heading to say so."""
        self.lists: list[list[Comment]] = []
        self.found: list[Found] = []
        self.others = 0  # reviews that are another product's
        self._blocks: list[LexborNode] = []
        self._document = document
        self._product_url = product_url
        self.language = language
        self._expected = expected
        self._surroundings = Surroundings()
        self._taken: set[int] = set()
        self._around_taken: set[int] = set()
        self._runs: dict[int, Run] = {}  # by the block that holds the date
        self._threads = Threads()
        self._last_asked = 0, ""
        self._last_answer: bool | None = None
        self._misses = 0
        self._read_group(candidates.marked_group(document), Evidence.MARKED)
        # Markup often covers only the first few reviews, but then the others stand beside them.
        if not self._fills_its_list():
            for group in candidates.named_groups(candidates.named_elements(document)):
                self._read_group(group, Evidence.NAMED)
            if not self._blocks and (body := document.tree.body):
                self._read_unnamed(document, body)
        link_cut_texts(self.found, self._runs, document)

    def _read_unnamed(self, document: Document, body: LexborNode) -> None:
        for section in [body] if self._expected else document.lasting(review_sections):
            groups = candidates.repeated_groups(candidates.cues_within(section), section)
            is_first = not self.found
            for group in (each for each in groups if len(each) > 1):
                runs = runs_around(group)
                self._runs |= runs
                self._read_group([each for each in group if each.mem_id in runs] or group, Evidence.REPEATED)
            for group in reversed([each for each in groups if len(each) == 1]):  # the innermost first
                if not self._blocks:
                    self._read_group(group, Evidence.REPEATED)
            if is_first and len(self.found) == 1:
                self._bound_lone_review(section)
        if not self._blocks and not self._expected:
            groups = candidates.repeated_groups(candidates.plain_cues(document), body)
            for group in groups[:_MOST_UNHEADED_GROUPS]:
                if len(group) > 1:
                    self._read_group(group, Evidence.REPEATED)
            if len(self.found) == 1:
                self._bound_lone_review(body)

    def _bound_lone_review(self, section: LexborNode) -> None:
        self.found[0] = narrowest(self.found[0], self._lines, self.language)
        within = takewhile(lambda each: each.mem_id != section.mem_id, parents(self.found[0][0]))
        self.found[0] = widest(self.found[0], [*within, section], self._lines, self._document, self.language)
        add_votes_and_photos(self.found[0][1], self.found[0][0], self._document)
        self.lists[0] = with_ids(self.found)

    def _read_whole_blocks(self, first: Found, group: Group) -> bool:
        """Returns whether they have taken the group's place."""
        if whole := self._whole_blocks(first, group):
            self._read_group(whole, Evidence.REPEATED)
        return bool(whole) and self._overlaps(first[0])

    def _whole_blocks(self, first: Found, group: Group) -> Group:
        """If a group's names are on a part of each review, the reviews' own elements."""
        block, comment = first
        has_all = comment.author and comment.rating and comment.published and comment.body
        if has_all and not is_cut(comment.body or ""):
            return []
        other = next((each for each in group if each is not block), None)
        shared = {each.mem_id for each in parents(other)} if other else set()
        around = [each for each in parents(block, _LEVELS_AROUND_A_PART) if each.mem_id not in shared]
        whole, _ = widest(first, around, self._lines, self._document, self.language)
        if whole is block or whole.parent is None:
            return []
        level = [each.mem_id for each in around].index(whole.mem_id)
        # Some of its siblings may lack the named part.
        blocks = [each for each in whole.parent.iter() if each.tag == whole.tag]
        blocks += [each for member in group for each in parents(member, level + 1)[level:]]
        return list({each.mem_id: each for each in blocks}.values())

    def _fills_its_list(self) -> bool:
        parent = self._blocks[0].parent if len(self._blocks) > 1 else None
        if parent is None or not self._blocks[0].text().strip():
            return False
        tag = self._blocks[0].tag
        return sum(child.tag == tag for child in parent.iter()) == len(self._blocks)

    def _read_group(self, group: Group, evidence: Evidence) -> None:
        rows: list[Read] = []
        is_promising = False
        for place, block in enumerate(group):
            has_failed_trial = not is_promising and place >= _TRIAL and evidence is not Evidence.MARKED
            if has_failed_trial or self._misses > _MOST_MISSES:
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
            if not (
                row := self._read(block, attributes, Setting(evidence, in_section, alone=len(group) == 1))
            ):
                self._misses += 1
                continue
            if evidence is Evidence.NAMED and not is_promising and self._read_whole_blocks(row[:2], group):
                return
            is_promising, self._misses = True, 0
            self._take(block)
            if self._is_of_another_product(attributes, row[2]):
                self.others += 1
            else:
                rows.append(row)
        self._add_list(rows)

    def _read(self, block: LexborNode, attributes: Attributes, setting: Setting) -> Read | None:
        """A row that was read by its columns has no lines."""
        is_a_row = not setting.alone and block.mem_id not in self._runs
        row = read_row(block, setting, self._product_url, self.language) if is_a_row else None
        if row and not any(map(self._is_product_name, row[1])):
            comment, lines = row[0], []
        else:
            lines = self._lines(block)
            comment = read_block(attributes, lines, self._product_url, self.language)
            if not is_review(comment, lines, setting):
                return None
        # Beside a list that is dated, undated look-alikes are teasers.
        is_teaser = self.found and self.found[0][1].published and not comment.published
        return None if is_teaser else (block, comment, lines)

    def _add_list(self, rows: list[Read]) -> None:
        agree_on_columns([row for row in rows if row[2]], self.language)
        found = [(block, comment) for block, comment, _ in rows]
        for block, comment, lines in rows:
            comment.reply = comment.reply or reply_after(block, self._taken)
            for part in (self._runs.get(block.mem_id) or [block]) if lines else ():
                add_votes_and_photos(comment, part, self._document)
        drop_shared_photos([comment for _, comment in found])
        if found:
            self.found += found
            self.lists.append(with_ids(found))

    def _is_in_section(self, block: LexborNode, attributes: Attributes) -> bool | None:
        """None for a block that is ruled out. One that follows its like shares the answer."""
        before, names = previous_element(block), names_of(attributes)
        if not (before and names and self._last_asked == (before.mem_id, names)):
            topic = self._surroundings.about_reviews(block)
            is_ruled_out = topic is False or self._threads.is_reply(block)
            self._last_answer = None if is_ruled_out else bool(topic) or self._expected
        self._last_asked = block.mem_id, names
        return self._last_answer

    def _lines(self, block: LexborNode) -> list[Line]:
        run = self._runs.get(block.mem_id)
        lines = lines_of_run(run) if run else with_nested_reply(block, lines_of(block))
        return [
            line for line in lines if line.role not in _WITHOUT_A_NAME or not self._is_product_name(line.text)
        ]

    def _is_product_name(self, text: str) -> bool:
        """The line that says which variant was bought: "Blue Kettle | 1.7 l"."""
        rest = text.removeprefix(self.product_name)
        return len(rest) < min(len(text), _LONGEST_VARIANT) and (
            not rest or rest.startswith((" |", " (", " /"))
        )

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
        for each in self._runs.get(block.mem_id) or (block,):
            self._taken.add(each.mem_id)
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


def with_ids(found: list[Found]) -> list[Comment]:
    comments = [comment for _, comment in found]
    ids.assign(comments, [block.attributes for block, _ in found])
    return comments
