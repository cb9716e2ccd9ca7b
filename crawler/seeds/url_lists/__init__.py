"""A user's list of URLs, streamed. A bad line is reported by its number, and the rest goes on."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import cast

from crawler.errors import WrongUsage
from crawler.seeds.url_lists.headings import Role, role_of
from crawler.seeds.url_lists.table import Table
from crawler.urls import start_url, without_secrets

logger = logging.getLogger(__name__)

_BAD_LINES_NAMED = 20
_LONGEST_URL = 8192
_LONGEST_REPORT = 200
_OPENING = 200_000  # bytes, from which a text's encoding is told
_CODES = {Role.GTIN, Role.MPN}
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True, slots=True)
class ListRow:
    urls: list[tuple[str | None, str]]  # each with its column's name
    cells: list[tuple[str, str]]  # the others, each with its column's name


def read_urls(path: Path) -> Iterator[str]:
    return (url for row in read_rows(path) for _, url in row.urls)


def read_rows(path: Path, *, needs_address: bool = False) -> Iterator[ListRow]:
    """Those that have a good address, and under a header also the others, which `compare` accounts for.

    A list of codes alone is of use only beside a shop to crawl. With none, it `needs_address`.
    """
    report, found = _BadLines(path), False
    with opened(path) as file:
        for table in tables(path, file):
            found = found or not (needs_address or _CODES.isdisjoint(map(role_of, table.names)))
            for notice in table.notices:
                logger.warning("%s: %s", path, notice)
            for number, cells in table.rows():
                row = _row(table, cells, partial(report.add, table.place(number)))
                found = found or bool(row.urls)
                if row.urls or (
                    (found or table.has_addresses) and table.names and any(t for _, t in row.cells)
                ):
                    yield row
    report.close()
    if not found:
        raise WrongUsage(
            f"{path} holds no web address such as https://shop.example/p/1;"
            " `match` fills them in for a list of names or codes"
        )


@contextmanager
def opened(path: Path) -> Iterator[BufferedReader]:
    try:
        with cast(BufferedReader, path.open("rb", buffering=_OPENING)) as file:
            yield file
    except OSError as error:
        raise WrongUsage(f"cannot read {path}: {error.strerror}") from None


def _row(table: Table, cells: list[str], report: Callable[[WrongUsage], None]) -> ListRow:
    """A bad address is reported, and the row keeps its others."""
    others: list[tuple[str, str]] = []
    try:
        addresses, others = table.read(cells)
        if not (addresses or _has_code(others)):
            addresses = [(None, table.in_place_of_address(cells))]
    except WrongUsage as error:
        report(error)
        return ListRow([], others)
    urls = []
    for column, address in addresses:
        try:
            urls.append((column, _checked(address)))
        except WrongUsage as error:
            report(error)
    return ListRow(urls, others)


def _has_code(cells: list[tuple[str, str]]) -> bool:
    """By which the row's product can be found with no address."""
    return any(text and role_of(name) in _CODES for name, text in cells)


class _BadLines:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._count = 0

    def add(self, place: str, error: WrongUsage) -> None:
        self._count += 1
        if self._count <= _BAD_LINES_NAMED:
            logger.warning("%s, %s: %s", self._path, place, error)

    def close(self) -> None:
        if (more := self._count - _BAD_LINES_NAMED) > 0:
            logger.warning("%s: %s more bad lines were left out", self._path, f"{more:,}")


def tables(path: Path, file: BufferedReader) -> Iterator[Table]:
    opening = file.peek()
    if opening.startswith(_OLD_EXCEL):
        raise WrongUsage(f"{path} is an old or encrypted Excel file; save it as .xlsx or .csv")
    if opening.startswith(_ZIP):
        from crawler.seeds.url_lists import workbook

        yield from workbook.sheets(path, file)
    else:
        from crawler.seeds.url_lists import text

        yield text.table(file, is_named_csv=path.suffix.lower() == ".csv")


def _checked(address: str) -> str:
    if len(address) > _LONGEST_URL:
        raise WrongUsage(f"it is longer than {_LONGEST_URL:,} characters")
    if "\ufffd" in address:
        raise WrongUsage("it has a character that cannot be read; save the file as UTF-8")
    if " http://" in address or " https://" in address:
        raise WrongUsage("an address needs a line or a cell of its own")
    try:
        return start_url(address)
    except WrongUsage:
        shown = without_secrets(address if "://" in address else address.rpartition("@")[2])
        shown = shown[:_LONGEST_REPORT]
        raise WrongUsage(f"{shown!r} is not a web address such as https://shop.example/p/1") from None
