"""The folder that holds the default database, the private Redis and the cache."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.errors import CannotRun

if TYPE_CHECKING:  # a script that only reads the store need not load Scrapy
    from scrapy.settings import BaseSettings

_DEFAULT = "crawl-data"
_OWNER_ONLY = 0o700
_OWN_ENTRIES = ("cache", "crawl.db", "crawls", "demo.db", "redis")  # how the names of our own files begin


def user_path(text: str | os.PathLike[str]) -> Path:
    """A path that a user gave. As in a shell, a `~` that names no user, as in `~$list.xlsx`, stays."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path.expanduser raises for that)


def data_folder(settings: "BaseSettings") -> Path:
    return user_path(settings.get("CRAWLER_DATA_DIR") or _DEFAULT).resolve()


def private_folder(settings: "BaseSettings") -> Path:
    """Makes the data folder, for its owner only, since it holds sessions and pages that needed a login.

    One that is there already is closed to others too, unless the user keeps other things in it.
    """
    folder = _made(data_folder(settings))
    with suppress(OSError):  # such as a volume that is somebody else's
        found = folder.stat()
        is_open = found.st_uid == os.getuid() and found.st_mode & 0o077
        if is_open and (
            folder.name == _DEFAULT or all(e.name.startswith(_OWN_ENTRIES) for e in folder.iterdir())
        ):
            folder.chmod(_OWNER_ONLY)
    return folder


def private_subfolder(settings: "BaseSettings", name: str) -> Path:
    return _made(private_folder(settings) / name)


def _made(folder: Path) -> Path:
    try:
        folder.mkdir(mode=_OWNER_ONLY, parents=True, exist_ok=True)
    except OSError as error:
        raise CannotRun(f"cannot create {folder}: {error.strerror}") from None
    return folder
