"""A table as a file, in the format that its name ends in. The file appears whole or not at all."""

import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from crawler.errors import CannotRun, WrongUsage
from crawler.store.backends.backend import Fields
from crawler.store.backends.location import kind_of, sqlite_path
from crawler.store.tables import Table

# Streams the rows into a file, and returns a line on what the format could not hold, if anything.
Write = Callable[[Table, Iterable[Fields], Path], str | None]

FORMATS = {".csv": "csv", ".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet", ".xlsx": "xlsx"}
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class Exported:
    rows: int = 0
    notice: str | None = None


def check_target(path: Path, store_url: str) -> None:
    if path.suffix.lower() not in FORMATS:
        raise WrongUsage(f"cannot tell the format of {path}; end its name in {', '.join(FORMATS)}")
    if path.suffix.lower() == ".parquet" and not find_spec("pyarrow"):
        raise CannotRun("Parquet needs pyarrow: pip install '.[parquet]'")
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        return
    if not path.is_file():
        raise WrongUsage(f"{path} is not a file")
    if kind_of(store_url) == "sqlite":
        own = (Path(f"{sqlite_path(store_url)}{ending}") for ending in ("", "-wal", "-shm"))
        if any(file.exists() and file.samefile(path) for file in own):
            raise WrongUsage(f"{path} is the database itself; choose another name")


def export(table: Table, rows: Iterable[Fields], path: Path) -> Exported:
    """Call `check_target` first."""
    write: Write = import_module(f"{__name__}.{FORMATS[path.suffix.lower()]}").write
    exported = Exported()

    def counting() -> Iterator[Fields]:
        for row in rows:
            exported.rows += 1
            yield row

    with replacing(path) as unfinished:
        exported.notice = write(table, counting(), unfinished)
    return exported


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary file, which replaces `path` if the block succeeds. Scratch files go beside it."""
    try:
        target = path.resolve()
        with TemporaryDirectory(prefix=".export-", dir=target.parent) as folder:
            unfinished = Path(folder, "unfinished")
            yield unfinished
            with unfinished.open("rb") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, unfinished)
            unfinished.replace(target)
    except OSError as error:
        raise CannotRun(f"cannot write {path}: {error.strerror or error}") from None
