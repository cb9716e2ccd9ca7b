"""Standard output that can print any text, and that survives its reader leaving, as `head` does."""

import io
import json
import os
import sys
from collections.abc import Iterable
from typing import Any, TextIO

from crawler.store.export.jsonl import as_json
from crawler.wording import printable_json


class _Pipe(io.FileIO):
    stops_the_command = False

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except BrokenPipeError:
            with io.FileIO(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), self.fileno())
            if self.stops_the_command:
                raise
            return len(data)


def prepare_output(*, stop_when_closed: bool) -> None:
    """If the reader leaves, a command that only prints gets BrokenPipeError. A crawl goes on."""
    if sys.stdout is sys.__stdout__:
        sys.stdout = _reopened(sys.stdout, stops=stop_when_closed)
    if sys.stderr is sys.__stderr__:
        sys.stderr = _reopened(sys.stderr, stops=False)


def print_json(data: Any) -> None:
    """An amount becomes text, and crawled text cannot steer the terminal."""
    is_utf8 = sys.stdout.encoding.lower() == "utf-8"
    print(printable_json(json.dumps(data, indent=2, ensure_ascii=not is_utf8, default=str)))


def json_line(row: object) -> str:
    """As in an export, where an amount is a number with exactly its digits."""
    return printable_json(as_json(row))


def print_rows(rows: Iterable[object]) -> None:
    """A JSON list, with a row on each line."""
    print("[", ",\n".join(map(json_line, rows)), "]", sep="\n")


def _reopened(stream: TextIO | None, *, stops: bool) -> TextIO:
    pipe = _Pipe(stream.fileno(), "w", closefd=False) if stream else _Pipe(os.devnull, "w")
    pipe.stops_the_command = stops
    # A file or a program gets UTF-8, as JSON must be. Only a terminal is bound by the locale.
    encoding = stream.encoding if stream and stream.isatty() else "utf-8"
    return io.TextIOWrapper(io.BufferedWriter(pipe), encoding, "backslashreplace", line_buffering=True)
