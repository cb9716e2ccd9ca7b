"""Finds, from its first rows, where a table's header ends and which column has the pages' addresses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile

from crawler.errors import WrongUsage

Row = tuple[int, list[str]]  # its number, and its cells as they were written

SAMPLE = 1000  # rows

_PADDING = " \t\r\n\xa0\u200b\u202f\u3000\ufeff"
_WRAPPERS = ('""', "''", "<>", "“”")
_ADDRESS = re.compile(r"(?i)https?://")
_ATTEMPT = re.compile(r"(?i)\S*(:/|www\.|\w\.[a-z]{2,}/)")
_COMMENT = re.compile(r"(?i)#(\s|#|https?:)")
_PICTURE = re.compile(r"(?i)[^?#]*\.(avif|bmp|gif|jpe?g|png|svg|tiff?|webp)([?#]|$)")
_PICTURE_NAME = re.compile(r"(?i)image|img|[fp]h?oto|thumb|picture|bild|logo|icon|video")
_PAGE_NAME = re.compile(r"(?i)([^\W_]+[ _-]?)?(url|link|add?ress?e?|page|website)s?:?")
_PRODUCT_NAME = re.compile(r"(?i)produ[ck]t|item|(url|link)$")


def tidy(cell: str) -> str:
    cell = cell.strip(_PADDING)
    return cell[1:-1].strip(_PADDING) if cell[:1] + cell[-1:] in _WRAPPERS else cell


def is_address(cell: str) -> bool:
    return bool(_ADDRESS.match(tidy(cell)))


def names_pages(cell: str) -> bool:
    return bool(_PAGE_NAME.fullmatch(tidy(cell)))


def has_content(row: Row) -> bool:
    """Whether it is neither blank nor a comment. In a table, `#` may head a column of row numbers."""
    cells = row[1]
    if cells and (first := cells[0].lstrip(_PADDING)).startswith("#"):
        return len(cells) > 1 and not _COMMENT.match(first)
    return any(cell.strip(_PADDING) for cell in cells)


class Table:
    def __init__(self, rows: Iterable[Row], row_name: str, separator: str | None = None) -> None:
        """`separator` is what parted the cells, if an address may hold it too."""
        self.row_name = row_name
        self.notices: list[str] = []
        self._separator = separator
        self._rest = filter(has_content, rows)
        self._sample = list(islice(self._rest, SAMPLE))
        pages = _pages_by_column(self._sample)
        self.has_addresses = bool(pages)
        fullest = max(pages, key=pages.__getitem__, default=0)
        self._header_number, self._header = _header(self._sample, fullest)
        self._column = self._choose(pages) if any(pages.values()) else fullest
        widths = Counter(len(cells) for _, cells in self._sample)
        self._width = len(self._header) or max(widths, key=widths.__getitem__, default=0)

    def rows(self) -> Iterator[Row]:
        """Those below the header."""
        return chain((row for row in self._sample if row[0] > self._header_number), self._rest)

    def address(self, cells: Sequence[str]) -> str:
        """What a row has in the addresses' column."""
        column, width = self._column, self._width
        if self._separator and column < width and any(cells[width:]) and is_address(cells[column]):
            # Either the address or a later cell holds the separator, and was not quoted.
            if column == width - 1 and " " not in (whole := tidy(self._separator.join(cells[column:]))):
                return whole
            if (following := cells[column + 1]) and " " not in following:
                raise WrongUsage("it has more cells than the header; put its address in double quotes")
        if cell := tidy(_cell(cells, column)):
            return cell
        if len(cells) == 1:
            return tidy(cells[0])
        raise WrongUsage(f"it has no address in column {column + 1}")

    def _choose(self, pages: dict[int, int]) -> int:
        names = {column: tidy(_cell(self._header, column)) for column in pages if pages[column]}
        columns = [column for column, name in names.items() if not _PICTURE_NAME.search(name)] or list(names)
        # A column with an address here and there holds notes, whatever its name.
        most = max(map(pages.__getitem__, columns))
        rivals = [column for column in columns if pages[column] * 4 > most]
        chosen = max(rivals, key=lambda column: (_merit(names[column]), pages[column]))
        if len(rivals) > 1:
            name = f" ({names[chosen][:40]!r})" if names[chosen] else ""
            self.notices.append(f"{len(rivals)} columns hold addresses; reading column {chosen + 1}{name}")
        return chosen


def _pages_by_column(rows: Iterable[Row]) -> dict[int, int]:
    """From the left, the columns that hold addresses, with how many different ones are not of pictures."""
    addresses: defaultdict[int, set[str]] = defaultdict(set)
    for _, cells in rows:
        for column, cell in enumerate(cells):
            if is_address(cell):
                addresses[column].add(tidy(cell))
    return {column: sum(not _PICTURE.match(url) for url in addresses[column]) for column in sorted(addresses)}


def _header(rows: Iterable[Row], column: int) -> Row:
    """Of the rows above the column's first address, right or wrong, the one most like a header."""
    above = takewhile(lambda row: not _ATTEMPT.match(tidy(_cell(row[1], column))), rows)
    candidates = [row for row in above if tidy(_cell(row[1], column))]
    named = [row for row in candidates if any(map(names_pages, row[1]))]
    wide = [row for row in candidates if sum(map(bool, row[1])) > 1]
    return max(named or wide, key=lambda row: sum(map(bool, row[1])), default=(0, []))


def _cell(cells: Sequence[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _merit(name: str) -> int:
    return 2 * bool(_PRODUCT_NAME.match(name)) + names_pages(name)
