"""The folder that holds the default database, the private Redis and the cache."""

from pathlib import Path

from scrapy.settings import BaseSettings

from crawler.errors import CannotRun


def data_folder(settings: BaseSettings) -> Path:
    return Path(settings.get("CRAWLER_DATA_DIR") or "crawl-data").expanduser().resolve()


def private_subfolder(settings: BaseSettings, name: str) -> Path:
    """Makes a folder that only this user can read, since queues and cached pages may hold cookies."""
    folder = data_folder(settings) / name
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise CannotRun(f"cannot create {folder}: {error.strerror}") from None
    return folder
