"""A text file as a table: an address a line, or cells parted by tabs, semicolons, commas or bars."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedReader, TextIOWrapper
from itertools import chain, islice, takewhile

from w3lib.encoding import read_bom

from crawler.seeds.url_lists.table import SAMPLE, Row, Table, has_content, is_address, names_pages, tidy

_SEPARATORS = "\t;,|"
_LONGEST_LINE = 100_000  # the rest of a longer one is not read
_GAP = re.compile(r"\s{2,}|\t|\s(?=#)")


def table(file: BufferedReader, *, is_named_csv: bool) -> Table:
    encoding = read_bom(file.peek())[0] or "utf-8"
    lines = _lines(TextIOWrapper(file, encoding, errors="replace"))
    sample = list(islice(lines, SAMPLE))
    parted = {mark: list(filter(has_content, _split(sample, mark))) for mark in _SEPARATORS}
    lines = chain(sample, lines)
    if marks := [mark for mark, rows in parted.items() if _is_table(rows, mark)]:
        mark = max(marks, key=lambda mark: _clean_addresses(parted[mark]))
        return Table(_split(lines, mark), "line", mark)
    # Such as "https://shop.example/p,1" on every line, which only the file's name can decide.
    even = [mark for mark, rows in parted.items() if len(rows) > 1 and _even_width(rows) > 1]
    if even and is_named_csv and not any(map(names_pages, sample)):
        found = Table(_split(lines, even[0]), "line", even[0])
        found.notices.append(
            f"reading {even[0]!r} as a separator; if it is part of the addresses, quote them"
        )
        return found
    return Table(((number, _GAP.split(line.strip())) for number, line in enumerate(lines, 1)), "line")


def _lines(text: TextIOWrapper) -> Iterator[str]:
    while line := text.readline(_LONGEST_LINE):
        yield line.lstrip("\ufeff")
        while len(line) == _LONGEST_LINE and not line.endswith("\n"):
            line = text.readline(_LONGEST_LINE)


def _split(lines: Iterable[str], mark: str) -> Iterator[Row]:
    """A quoted cell may span lines, but a stray quote costs only its own."""
    rest, again, taken = iter(lines), deque[str](), list[str]()

    def feed() -> Iterator[str]:
        while (line := again.popleft() if again else next(rest, None)) is not None:
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(feed(), delimiter=mark, skipinitialspace=True, strict=True):
                yield number, cells
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            yield number, [cell.strip('"\n') for cell in taken[0].split(mark)]
            number += 1
            taken.clear()


def _is_table(rows: Sequence[Row], mark: str) -> bool:
    """Whether the mark parts cells, and is not just a character of some addresses."""
    data = [cells for _, cells in rows if any(map(is_address, cells))]
    parted = [cells for cells in data if len(cells) > 1]
    if not parted or (mark != "\t" and len(parted) * 2 < len(data)):
        return False
    width = Counter(map(len, parted)).most_common(1)[0][0]
    above = [cells for _, cells in takewhile(lambda row: not any(map(is_address, row[1])), rows)]
    if mark == "\t" or any(len(cells) == width and "/" not in cells[0] for cells in above):
        return True
    unlike_addresses = sum(
        not is_address(cells[0])
        or not cells[-1]
        or any(" " in cell or is_address(cell) for cell in cells[1:])
        for cells in parted
    )
    return unlike_addresses * 2 > len(parted) or (unlike_addresses > 0 and _even_width(rows) > 1)


def _even_width(rows: Sequence[Row]) -> int:
    """The number of cells, if all rows with an address agree on it."""
    widths = {len(cells) for _, cells in rows if any(map(is_address, cells))}
    return widths.pop() if len(widths) == 1 else 0


def _clean_addresses(rows: Sequence[Row]) -> tuple[int, int]:
    """The right separator leaves addresses with no other cell stuck to them, in rows of one width."""
    addresses = [tidy(cell) for _, cells in rows for cell in cells if is_address(cell)]
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return sum(not re.search(r'[\s"]', address) for address in addresses), max(widths.values())
