"""`crawler.crawl`: the `crawl shop` command as a function, for scripts and notebooks."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from crawler.api.parent import run_crawl
from crawler.api.settings import project_settings
from crawler.errors import CannotRun, Incomplete, WrongUsage
from crawler.store import Store, open_store
from crawler.store.writer.loop import store_url
from crawler.wiring.profiles import apply_profiles


class IncompleteCrawl(Incomplete):
    """The run ended with failed pages, or found nothing. `store` holds what it did get."""

    def __init__(self, cause: str, store: Store) -> None:
        super().__init__(f"{cause} (what was stored is in this error's `store`)")
        self.store = store


def crawl(
    url: str | None = None,
    *,
    urls: str | os.PathLike[str] | Iterable[str] | None = None,
    quiet: bool = False,
    **arguments: Any,
) -> Store:
    """Crawls a shop to the end, and returns its database, open for reading.

    `urls` is a watch list's file, or the URLs themselves. Other lower-case keywords are the spider's
    arguments, such as `query="kettle"`, and upper-case ones are settings, such as `STORE_URL="shop.db"`.
    Progress goes to standard error, unless `quiet`.

    Raises Incomplete if pages failed or nothing was found, WrongUsage for a wrong argument, and CannotRun
    for anything else. After a KeyboardInterrupt, the same call resumes the run.
    """
    if url is None and urls is None:
        raise WrongUsage("give a URL, or urls=")
    if not isinstance(url, str | None):
        raise WrongUsage(f"url must be one address, not a {type(url).__name__}; several go in urls=")
    settings = {name: _plain(value) for name, value in arguments.items() if name.isupper()}
    given = {name: value for name, value in arguments.items() if not name.isupper()} | {"url": url}
    database = _database(settings)
    with TemporaryDirectory() as folder:
        given["urls"] = _as_file(urls, Path(folder))
        texts = {name: str(value) for name, value in given.items() if value is not None}
        status, cause = run_crawl(texts, settings, quiet=quiet)
    if status not in (0, Incomplete.exit_status):
        raise (WrongUsage if status == WrongUsage.exit_status else CannotRun)(cause)
    store = open_store(database, create=False)
    if status:
        raise IncompleteCrawl(cause, store)
    return store


def _plain(setting: object) -> object:
    return os.fspath(setting) if isinstance(setting, os.PathLike) else setting


def _database(given: Mapping[str, Any]) -> str:
    settings = project_settings(given)
    apply_profiles(settings)
    return store_url(settings)


def _as_file(urls: str | os.PathLike[str] | Iterable[str] | None, folder: Path) -> str | None:
    if urls is None or isinstance(urls, str | os.PathLike):
        return None if urls is None else os.fspath(urls)
    file = folder / "urls.txt"
    with file.open("w", encoding="utf-8") as lines:
        lines.writelines(f"{url}\n" for url in urls)
    return str(file)
