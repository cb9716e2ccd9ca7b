"""Start URLs from a user's file, streamed. A bad line is reported by its number, and the rest goes on."""

import logging
from collections.abc import Iterator
from io import BufferedReader
from pathlib import Path

from crawler.errors import WrongUsage
from crawler.seeds.url_lists import text
from crawler.seeds.url_lists.table import Table
from crawler.urls import start_url, without_secrets

logger = logging.getLogger(__name__)

_BAD_LINES_NAMED = 20
_LONGEST_URL = 8192
_LONGEST_REPORT = 200
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_urls(path: Path) -> Iterator[str]:
    found = bad = 0
    try:
        with path.open("rb") as file:
            for table in _tables(path, file):
                for notice in table.notices:
                    logger.warning("%s: %s", path, notice)
                for number, cells in table.rows():
                    try:
                        url = _checked(table.address(cells))
                    except WrongUsage as error:
                        if (bad := bad + 1) <= _BAD_LINES_NAMED:
                            logger.warning("%s, %s %d: %s", path, table.row_name, number, error)
                    else:
                        found += 1
                        yield url
    except OSError as error:
        raise WrongUsage(f"cannot read {path}: {error.strerror}") from None
    if bad > _BAD_LINES_NAMED:
        logger.warning("%s: %s more bad lines were left out", path, f"{bad - _BAD_LINES_NAMED:,}")
    if not found:
        raise WrongUsage(f"{path} holds no web address that starts with http:// or https://")


def _tables(path: Path, file: BufferedReader) -> Iterator[Table]:
    opening = file.peek()
    if opening.startswith(_OLD_EXCEL):
        raise WrongUsage(f"{path} is an old or encrypted Excel file; save it as .xlsx or .csv")
    if opening.startswith(_ZIP):
        from crawler.seeds.url_lists import workbook

        yield from workbook.sheets(path, file)
    else:
        yield text.table(file, is_named_csv=path.suffix.lower() == ".csv")


def _checked(address: str) -> str:
    if len(address) > _LONGEST_URL:
        raise WrongUsage(f"it is longer than {_LONGEST_URL:,} characters")
    if "\ufffd" in address:
        raise WrongUsage("it has a character that is not UTF-8; save the file as UTF-8")
    if " http://" in address or " https://" in address:
        raise WrongUsage("an address needs a line or a cell of its own")
    try:
        return start_url(address)
    except WrongUsage:
        shown = without_secrets(address)[:_LONGEST_REPORT]
        raise WrongUsage(f"{shown!r} is not a web address such as https://shop.example/p/1") from None
