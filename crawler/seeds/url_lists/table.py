"""Finds, from its first rows, where a table's header ends and which columns hold the pages' addresses."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile

from crawler.errors import WrongUsage
from crawler.seeds.url_lists.addresses import (
    PADDING,
    address_in,
    each_address,
    is_attempt,
    is_home_page,
    is_picture,
    tidy,
)
from crawler.seeds.url_lists.headings import role_of

Row = tuple[int, list[str]]  # its number, and its cells as they were written

SAMPLE = 1000  # rows
_TITLE_ROWS = 20  # at most, above the header of a table with no address

_COMMENT = re.compile(r"(?i)#(\s|#|https?:)")
_PAGE_NAME = re.compile(r"(?i)([^\W_]+[ _-]?)?(url|link|add?ress?e?|page|website)s?:?")
# These match little, since a competitor may be called "Photo World" or "Brand Outlet".
_PICTURE_NAME = re.compile(
    r"(?i).*(image|img|thumbnail|picture).*|(produ[ck]t[ _-]?)?(photo|foto|bild|logo|icon|video)s?"
    r"([ _-]?(url|link)s?)?[ _-]?\d*"
)
_OTHER_PAGES_NAME = re.compile(
    r"(?i)(brand|manufacturer|hersteller|seller|category|kategorie|manual|data ?sheet|note|comment)s?"
    r"([ _-]?(url|link|page)s?)?:?"
)


class Hyperlink(str):
    """A cell that leads to an address, and shows some other text."""

    __slots__ = ("shown",)
    shown: str


def names_pages(cell: str) -> bool:
    return bool(_PAGE_NAME.fullmatch(tidy(cell)))


def has_content(row: Row) -> bool:
    """Whether it is neither blank nor a comment. In a table, `#` may head a column of row numbers."""
    cells = row[1]
    if cells and (first := cells[0].lstrip(PADDING)).startswith("#"):
        return len(cells) > 1 and not _COMMENT.match(first)
    return any(cell.strip(PADDING) for cell in cells)


def header_by_words(rows: Sequence[Row]) -> Row | None:
    """Of the first rows, the one with the most headings that we know."""
    known = (row for row in rows[:_TITLE_ROWS] if _known_headings(row))
    return max(known, key=lambda row: (_known_headings(row), sum(map(bool, row[1]))), default=None)


class Table:
    def __init__(
        self, rows: Iterable[Row], separator: str | None = None, *, sheet: str | None = None
    ) -> None:
        """`separator` is what parted a text's cells, and `sheet` is the title of a workbook's."""
        self.sheet = sheet
        self.separator = separator
        self.notices: list[str] = []
        self._rest = filter(has_content, rows)
        self._sample = list(islice(self._rest, SAMPLE))
        found = _addresses_by_column(self._sample)
        self.has_addresses = bool(found)
        fullest = max(found, key=lambda column: len(_inner_pages(found[column])), default=0)
        self.header_number, header = _header(self._sample, found.keys(), fullest)
        self._header = [" ".join(tidy(cell).split()) for cell in header]
        self.names = _distinct(self._header)
        self._body = [row for row in self._sample if row[0] > self.header_number]
        found = _addresses_by_column(self._body)
        self._columns = self._choose(found)
        self._passed_over = found.keys() - self._columns
        self._labelled = {column for column in self._columns if _has_labels(self._body, column)}
        widths = Counter(len(cells) for _, cells in self._sample)
        self._width = len(header) or max(widths, key=widths.__getitem__, default=0)

    def place(self, number: int) -> str:
        return f"line {number}" if self.sheet is None else f"sheet {self.sheet!r}, row {number}"

    def rows(self) -> Iterator[Row]:
        """Those below the header, less its repeats."""
        return (row for row in chain(self._body, self._rest) if list(map(tidy, row[1])) != self._header)

    def read(self, cells: Sequence[str]) -> tuple[list[tuple[str | None, str]], list[tuple[str, str]]]:
        """A row's addresses, even bad ones, and its other cells, each with its column's name."""
        addresses: list[tuple[str | None, str]] = []
        others = []
        for column, cell in enumerate(self._rejoined(cells)):
            text, address = tidy(cell), address_in(cell)
            if self._is_listed(column, text, address):
                name = _cell(self.names, column) or None
                addresses += [(name, each) for each in each_address(text)]
                text = cell.shown if isinstance(cell, Hyperlink) and column in self._labelled else ""
            elif column in self._columns:
                continue  # such as "n/a", where a competitor lacks the product
            else:
                text = (cell.shown if isinstance(cell, Hyperlink) else cell).strip(PADDING) or text
                text = text.replace("\xa0", " ")
            if text or _cell(self.names, column):
                others.append((column, text))
        named = [
            (_cell(self.names, column) or f"Column {column + 1}", text)
            for column, text in others
            if column not in self._columns or column in self._labelled
        ]
        # A note after an address in a plain list is no cell.
        return addresses, named if self._width > 1 or not self._columns else []

    def in_place_of_address(self, cells: Sequence[str]) -> str:
        """What a row with no address has instead, to be reported."""
        if len(self._columns) != 1 and len(cells) > 1:
            raise WrongUsage("it has no address")
        if text := tidy(_cell(cells, self._columns[0]) if len(cells) > 1 else cells[0]):
            return text
        raise WrongUsage(f"it has no address in column {self._columns[0] + 1}")

    def _is_listed(self, column: int, text: str, address: str | None) -> bool:
        if column in self._columns:
            return bool(address) or is_attempt(text)
        # A competitor's column may be empty in the first rows.
        return bool(address and column not in self._passed_over and _inner_pages([address]))

    def _rejoined(self, cells: Sequence[str]) -> Sequence[str]:
        """A row is too long when an address or some other cell holds the separator, and was not quoted."""
        width = self._width
        if not (self.separator and any(cells[width:])):
            return [*cells, *[""] * (width - len(cells))]
        for column, cell in enumerate(cells[:width]):
            if not is_attempt(cell):
                continue
            if column == width - 1 and " " not in (whole := tidy(self.separator.join(cells[column:]))):
                return [*cells[:column], whole]
            if (following := cells[column + 1]) and " " not in following and not is_attempt(following):
                raise WrongUsage("it has more cells than the header; put its address in double quotes")
        return cells

    def _choose(self, found: dict[int, set[str]]) -> list[int]:
        """Every column of pages, less those of pictures, brands or shops' home pages beside better ones."""
        columns = list(found)
        for is_better in (
            lambda column: not all(map(is_picture, found[column])),
            lambda column: not _PICTURE_NAME.fullmatch(_cell(self._header, column)),
            lambda column: bool(_inner_pages(found[column])),
        ):
            columns = list(filter(is_better, columns)) or columns
        chosen = [c for c in columns if not _OTHER_PAGES_NAME.fullmatch(_cell(self._header, c))] or columns
        if left_out := [repr(self._header[column]) for column in columns if column not in chosen]:
            self.notices.append(f"not crawling the addresses under {', '.join(left_out)}")
        return chosen


def _addresses_by_column(rows: Iterable[Row]) -> dict[int, set[str]]:
    """From the left, the columns that hold addresses."""
    addresses: defaultdict[int, set[str]] = defaultdict(set)
    for _, cells in rows:
        for column, cell in enumerate(cells):
            if address := address_in(cell):
                addresses[column].add(address)
    return dict(sorted(addresses.items()))


def _inner_pages(addresses: Iterable[str]) -> list[str]:
    return [address for address in addresses if not (is_picture(address) or is_home_page(address))]


def _header(rows: Sequence[Row], columns: Collection[int], fullest: int) -> Row:
    """The row most like a header, of those above the first address (which may be a mistyped one)."""
    if not columns:
        first = next((row for row in rows if sum(map(bool, row[1])) > 1), (0, []))
        return header_by_words(rows) or ((0, []) if re.search(r"\d", "".join(first[1])) else first)

    def is_data(cells: Sequence[str], columns: Iterable[int]) -> bool:
        """Not "Source: https://...", nor a header that names each competitor by its home page."""
        addresses = list(filter(None, map(address_in, cells)))
        is_title = tidy(cells[0]).endswith(":") or (len(addresses) > 1 and all(map(is_home_page, addresses)))
        return not is_title and any(is_attempt(_cell(cells, column)) for column in columns)

    above = list(takewhile(lambda row: not is_data(row[1], [fullest]), rows))
    if len(above) == len(rows):  # the list has only shops' bare names
        above = list(takewhile(lambda row: not address_in(_cell(row[1], fullest)), rows))
    candidates = [row for row in above if tidy(_cell(row[1], fullest)) and not is_data(row[1], columns)]
    named = [row for row in candidates if any(map(names_pages, row[1]))]
    wide = [row for row in candidates if sum(map(bool, row[1])) > 1]
    best = max(named or wide, key=lambda row: (_known_headings(row), sum(map(bool, row[1]))), default=None)
    return best or header_by_words([row for row in above if len(row[1]) > 1]) or (0, [])


def _known_headings(row: Row) -> int:
    return sum(role_of(tidy(cell)) is not None for cell in row[1])


def _has_labels(rows: Iterable[Row], column: int) -> bool:
    """Whether a column's hyperlinks show names or codes, and not one word such as "link"."""
    shown = [cell.shown for _, cells in rows if isinstance(cell := _cell(cells, column), Hyperlink)]
    return len(set(shown)) * 2 > max(len(shown), 2)


def _distinct(names: Iterable[str]) -> list[str]:
    """A second column called "Price" is "Price 2"."""
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(f"{name} {seen[name]}" if name and seen[name] > 1 else name)
    return distinct


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""
