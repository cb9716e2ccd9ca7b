"""A text file as a table: an address a line, or cells parted by tabs, semicolons, commas or bars."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from io import BufferedReader, TextIOWrapper
from itertools import chain, islice, takewhile

import chardet
from clevercsv import Detector

from crawler.seeds.url_lists.addresses import is_address, is_attempt, tidy
from crawler.seeds.url_lists.table import SAMPLE, Row, Table, has_content, header_by_words, names_pages

_SEPARATORS = "\t;,|"
_SNIFFED = 10_000  # characters; the detector is slow on more
_LONGEST_LINE = 100_000  # the rest of a longer one is not read
_MOST_ROWS = 0.8  # as a share
_GAP = re.compile(r"\s{2,}|\t|\s(?=#)")


def table(file: BufferedReader, *, is_named_csv: bool) -> Table:
    lines = _lines(file)
    sample = list(islice(lines, SAMPLE))
    lines = chain(sample, lines)
    parted = {mark: list(filter(has_content, _split(sample, mark))) for mark in _SEPARATORS}
    if marks := [mark for mark, rows in parted.items() if _parts_cells(rows, mark)]:
        mark = _separator(sample, marks)
        return Table(_split(lines, mark), mark)
    # Such as "https://shop.example/p,1" on every line, which only the file's name can decide.
    marks = [mark for mark, rows in parted.items() if len(rows) > 1 and _is_even(rows)]
    if marks and is_named_csv and not any(map(names_pages, sample)):
        mark = _separator(sample, marks)
        found = Table(_split(lines, mark), mark)
        found.notices.append(f"reading {mark!r} as a separator; if it is part of the addresses, quote them")
        return found
    if any(_has_address(cells) for rows in (*parted.values(), _split_at_gaps(sample)) for _, cells in rows):
        return Table(_split_at_gaps(lines))
    mark = max(_SEPARATORS, key=lambda mark: _rows_like_header(parted[mark]))
    return Table(_split(lines, mark), mark)


def all_rows(file: BufferedReader, separator: str | None) -> Iterator[Row]:
    """With titles, comments and blank ones, as a spreadsheet would show them."""
    return _split(_lines(file), separator) if separator else _split_at_gaps(_lines(file))


def encoding_of(file: BufferedReader) -> str:
    """Only the file's opening is looked at, and what begins as ASCII most likely goes on as UTF-8."""
    encoding = chardet.detect(file.peek())["encoding"]
    return encoding if encoding and encoding != "ascii" else "utf-8"


def _rows_like_header(rows: Sequence[Row]) -> int:
    """How well a mark parts a table with no address. A comma in some of its names gives 0."""
    widths = [len(cells) for _, cells in rows]
    if header := header_by_words(rows):
        return widths.count(len(header[1])) if len(header[1]) > 1 else 0
    most = max((widths.count(width) for width in set(widths) - {1}), default=0)
    return most if most > _MOST_ROWS * len(rows) else 0


def _split_at_gaps(lines: Iterable[str]) -> Iterator[Row]:
    return ((number, _GAP.split(line.strip())) for number, line in enumerate(lines, 1))


def _separator(sample: Sequence[str], marks: Sequence[str]) -> str:
    dialect = Detector().detect("".join(sample)[:_SNIFFED], delimiters=marks)
    return dialect.delimiter if dialect and dialect.delimiter else marks[0]


def _lines(file: BufferedReader) -> Iterator[str]:
    text = TextIOWrapper(file, encoding_of(file), errors="replace")
    while line := text.readline(_LONGEST_LINE):
        yield line.lstrip("\ufeff").replace("\0", "\ufffd")
        while len(line) == _LONGEST_LINE and not line.endswith("\n"):
            line = text.readline(_LONGEST_LINE)


def _split(lines: Iterable[str], mark: str) -> Iterator[Row]:
    """A quoted cell may span lines, but a stray quote spoils only its own line."""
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


def _parts_cells(rows: Sequence[Row], mark: str) -> bool:
    """Whether the mark stands between cells, and is not just a character of some addresses."""
    data = [cells for _, cells in rows if _has_address(cells)]
    parted = [cells for cells in data if len(cells) > 1]
    if not parted or (mark != "\t" and len(parted) * 2 < len(data)):
        return False
    widths = set(map(len, parted))
    above = takewhile(lambda cells: not any(map(is_attempt, cells)), (cells for _, cells in rows))
    if mark == "\t" or any(len(cells) in widths and "/" not in cells[0] for cells in above):
        return True
    unlike_addresses = sum(
        not is_address(cells[0])
        or not cells[-1]
        or any(" " in tidy(cell) or is_attempt(cell) for cell in cells[1:])
        for cells in parted
    )
    return unlike_addresses * 2 > len(parted) or (unlike_addresses > 0 and _is_even(rows))


def _is_even(rows: Sequence[Row]) -> bool:
    """Whether all rows with an address have the same number of cells, and several."""
    widths = {len(cells) for _, cells in rows if _has_address(cells)}
    return len(widths) == 1 and widths != {1}


def _has_address(cells: Sequence[str]) -> bool:
    return any(map(is_address, cells))
