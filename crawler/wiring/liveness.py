"""A file whose age says whether the event loop still turns. It asks nothing of Redis or the database,
because restarting a process would not mend those."""

import asyncio
from contextlib import suppress
from pathlib import Path

from scrapy.settings import BaseSettings

from crawler.errors import CannotRun

_TOUCH_SECONDS = 2


def keep_touching(settings: BaseSettings) -> None:
    """Touches CRAWLER_LIVENESS_FILE, if that is set, for as long as the running loop lasts."""
    if not (name := settings["CRAWLER_LIVENESS_FILE"]):
        return
    try:
        Path(name).touch()
    except OSError as error:
        raise CannotRun(f"CRAWLER_LIVENESS_FILE: cannot write {name}: {error.strerror}") from None
    _touch_again(Path(name))


def _touch_again(file: Path) -> None:
    with suppress(OSError):  # the probe will tell
        file.touch()
    asyncio.get_running_loop().call_later(_TOUCH_SECONDS, _touch_again, file)
